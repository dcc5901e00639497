#include "compute/bench/tfce_workload.h"

#include "compute/bench/random_field.h"

#include <queue>

namespace halocline {
namespace {

constexpr Index brainImages = 100;

/// By a Gaussian of 1.5 voxels. It runs on from one row into the next, which matters only outside the mask.
void blur(std::span<float> image, const Shape& shape)
{
    constexpr Index reach = 6;
    std::vector<float> padded;
    for (const Index stride : denseStrides(shape)) {
        padded.assign(image.size() + 2 * reach * stride, 0);
        std::ranges::transform(image, padded.begin() + reach * stride, [](float value) { return value - 20; });
        std::ranges::fill(image, 20);
        for (Index tap = 0; tap <= 2 * reach; ++tap) {
            const auto weight = static_cast<float>(std::exp(-std::pow(tap - reach, 2) / 4.5) / 2);
            std::transform(image.begin(), image.end(), &padded[tap * stride], image.begin(),
                           [weight](float sum, float value) { return sum + weight * value; });
        }
    }
}

std::vector<float> ellipsoid(const Shape& shape, Index shrink)
{
    std::vector<float> inside;
    forEachIndex(shape, [&](const Shape& index) {
        double squares = 0;
        for (std::size_t axis = 0; const double radius : {36, 44, 35}) {
            const double offset = static_cast<double>(index[axis]) - static_cast<double>(shape[axis]) / 2;
            squares += std::pow(offset * static_cast<double>(shrink) / radius, 2);
            ++axis;
        }
        inside.push_back(squares < 1 ? 1 : 0);
    });
    return inside;
}

/// Floods from one voxel, always into the highest neighbour. The level is the lowest score that it has crossed.
double plainTfce(Values scores, const Shape& shape, Index start)
{
    double level = std::exchange(scores[start], 0);
    std::priority_queue<std::pair<double, Index>> shore;
    const Shape strides = denseStrides(shape);
    double integral = 0;
    double extent = 0;
    for (shore.emplace(level, start); !shore.empty(); ++extent) {
        const auto [score, voxel] = shore.top();
        shore.pop();
        integral += std::sqrt(extent) * (std::pow(level, 3) - std::pow(std::min(level, score), 3)) / 3;
        level = std::min(level, score);
        forEachIndex({3, 3, 3}, [&](const Shape& step) {
            const Index next = voxel + offsetOf(step, strides) - offsetOf({1, 1, 1}, strides);
            if (next >= 0 && next < std::ssize(scores) && scores[next] > 0)
                shore.emplace(std::exchange(scores[next], 0), next);
        });
    }
    return integral + std::sqrt(extent) * std::pow(level, 3) / 3;
}

} // namespace

Trial shuffledTfce(Index shrink)
{
    const Shape shape{91 / shrink, 109 / shrink, 91 / shrink};
    const Index voxels = product(shape);
    std::vector<float> values = randomValues<float>(brainImages * voxels, 1);
    tbb::parallel_for(Index{0}, brainImages,
                      [&](Index image) { blur(std::span(values).subspan(image * voxels, voxels), shape); });
    const Variable stack = makeVariable("image", memorySource(std::move(values), inFrontOf(brainImages, shape)));
    Values labels(brainImages);
    std::fill(labels.begin() + brainImages / 2, labels.end(), 1);
    Variable groups = makeVariable("group", memorySource(labels, {brainImages}));
    groups.dims = {stack.dims[0]};
    const auto error = [shape](const Result& result) {
        const Values scores = result.at("score").values();
        const auto peak = std::ranges::max_element(scores, {}, [](double score) { return std::fmax(score, 0); });
        const Index voxel = peak - scores.begin();
        return std::abs(result.at("tfce").values()[voxel] / plainTfce(scores, shape, voxel) - 1);
    };
    return {{.variables = {stack, groups, makeVariable("brain", memorySource(ellipsoid(shape, shrink), shape))}},
            {.analysis = Analysis::Fmap,
             .quantities = {"image"},
             .mask = "brain",
             .contrast = "1 - 0",
             .permutations = "100",
             .tfce = true},
            4 * static_cast<double>(brainImages * voxels),
            error,
            1e-9};
}

} // namespace halocline
