#include "compute/bench/fmap_workloads.h"

#include "compute/bench/random_field.h"
#include "compute/statistics/shuffles.h"

namespace halocline {
namespace {

constexpr Index images = 300;

/// Sample i is in group `groupOf(i)`; there are three of 100.
template <class GroupOf>
double plainF(const std::vector<double>& values, GroupOf groupOf)
{
    std::array<double, 3> sums{};
    double squares = 0;
    for (Index i = 0; i < images; ++i) {
        sums[groupOf(i)] += values[i] - 20;
        squares += (values[i] - 20) * (values[i] - 20);
    }
    const double explained = (sums[0] * sums[0] + sums[1] * sums[1] + sums[2] * sums[2]) / 100;
    return (explained - std::pow(sums[0] + sums[1] + sums[2], 2) / images) / 2 / ((squares - explained) / (images - 3));
}

/// In every tenth voxel the groups' means are 0, d/2 and d apart, where d rises to `effect` across the image.
std::vector<float> imagesWith(double effect, Index voxels)
{
    std::vector<float> values = randomValues<float>(images * voxels, 1);
    for (Index image = 0; image < images && effect > 0; ++image)
        for (Index voxel = 0; voxel < voxels; voxel += 10)
            values[image * voxels + voxel] += static_cast<float>(effect * static_cast<double>(image % 3 * (voxel + 10))
                                                                 / static_cast<double>(2 * voxels));
    return values;
}

Trial fMapOf(double effect, Index shrink)
{
    const Shape shape{images, 256 / shrink, 256 / shrink};
    const Variable stack = makeVariable("image", memorySource(imagesWith(effect, shape[1] * shape[2]), shape));
    std::vector<double> labels(images);
    for (Index i = 0; i < images; ++i)
        labels[i] = static_cast<double>(i % 3);
    Variable groups = makeVariable("group", memorySource(labels, {images}));
    groups.dims = {stack.dims[0]};
    const double expected
        = plainF(stack.source->readDoubles({{0, images}, {0, 1}, {5, 6}}), [](Index i) { return i % 3; });
    return {{.variables = {stack, groups}},
            {.analysis = Analysis::Fmap, .quantities = {"image"}},
            4 * static_cast<double>(product(shape)),
            [expected](const Result& result) { return std::abs(result.variables[0].values()[5] / expected - 1); },
            1e-9};
}

/// The check is that the maxima of the shuffles follow the law of the largest of that many independent F values, at
/// the voxel where that law is nearest one half. The tests hold the counts to a plain enumeration.
Trial withShuffles(Trial trial, Index shrink)
{
    trial.request.permutations = std::to_string(5000 / shrink);
    trial.error = [plain = trial.error](const Result& result) {
        const Values p = result.at("p").values();
        const auto lawOf = [&](double own) { return -std::expm1(static_cast<double>(p.size()) * std::log1p(-own)); };
        const auto voxel
            = std::ranges::min_element(p, {}, [&](double own) { return std::abs(lawOf(own) - 0.5); }) - p.begin();
        return std::abs(result.at("p_fwe").values()[voxel] - lawOf(p[voxel])) < 0.1 ? plain(result) : 1;
    };
    return trial;
}

} // namespace

Trial oneFMap(Index shrink)
{
    return fMapOf(0, shrink);
}

Trial permutedFMaps(Index shrink)
{
    return withShuffles(fMapOf(0, shrink), shrink);
}

Trial permutedFMapsWithSignal(Index shrink)
{
    return withShuffles(fMapOf(0.8, shrink), shrink);
}

} // namespace halocline
