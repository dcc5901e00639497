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

} // namespace

Trial oneFMap(Index shrink)
{
    const Shape shape{images, 256 / shrink, 256 / shrink};
    const Variable stack = makeVariable("image", memorySource(randomValues<float>(product(shape), 1), shape));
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
            [expected](const Result& result) { return std::abs(result.columns[0].values[5] / expected - 1); },
            1e-9};
}

/// The check is that under the null hypothesis, the maxima of the shuffles follow the law of the largest of that
/// many independent F values. The tests hold the counts to a plain enumeration.
Trial permutedFMaps(Index shrink)
{
    Trial trial = oneFMap(shrink);
    trial.request.permutations = std::to_string(5000 / shrink);
    trial.error = [plain = trial.error](const Result& result) {
        const Values& p = result.column("p").values;
        const auto peak = std::ranges::min_element(p) - p.begin();
        const double expected = -std::expm1(static_cast<double>(p.size()) * std::log1p(-p[peak]));
        return std::abs(result.column("p_fwe").values[peak] - expected) < 0.1 ? plain(result) : 1;
    };
    return trial;
}

} // namespace halocline
