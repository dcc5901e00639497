#include "compute/bench/column_workloads.h"

#include "compute/bench/random_field.h"

#include <fmt/ranges.h>
#include <numeric>

namespace halocline {
namespace {

constexpr Index columnLevels = 64;
constexpr Index snapshots = 400;
constexpr Index plantedModes = 30;

Variable noiseIn(const std::string& name, const Shape& shape)
{
    return makeVariable(name, memorySource(randomValues<float>(product(shape), name[0]), shape));
}

/// From a random floor of up to 2 km to a lid at 20 km.
std::vector<float> terrainHeights(Index columns)
{
    Random random(1);
    std::vector<float> heights = largeVector<float>(columnLevels * columns);
    for (Index i = 0; i < columns; ++i) {
        const double floor = 2000 * random.uniform();
        for (Index k = 0; k < columnLevels; ++k)
            heights[k * columns + i]
                = static_cast<float>(std::lerp(floor, 20000, static_cast<double>(k) / (columnLevels - 1)));
    }
    return heights;
}

double plainMeanAt(double target, const Values& field, const Values& heights)
{
    const Index columns = std::ssize(field) / columnLevels;
    double sum = 0;
    double count = 0;
    for (Index i = columns; i < std::ssize(field); ++i) {
        if (heights[i - columns] <= target && target < heights[i]) {
            sum += std::lerp(field[i - columns], field[i],
                             (target - heights[i - columns]) / (heights[i] - heights[i - columns]));
            ++count;
        }
    }
    return sum / count;
}

/// Planted modes whose amplitudes fall by a fifth each, under a little noise.
std::vector<float> plantedSnapshots(Index points)
{
    const std::vector<float> patterns = randomValues<float>(plantedModes * points, 2);
    const std::vector<float> amplitudes = randomValues<float>(snapshots * plantedModes, 3);
    std::vector<float> values = randomValues<float>(snapshots * points, 4);
    tbb::parallel_for(Index{0}, snapshots, [&](Index sample) {
        const std::span row(&values[sample * points], points);
        std::ranges::transform(row, row.begin(), [](float noise) { return 20 + 0.01F * (noise - 20); });
        for (Index mode = 0; mode < plantedModes; ++mode) {
            const auto amplitude
                = static_cast<float>((amplitudes[sample * plantedModes + mode] - 20) * std::pow(0.8, mode));
            for (Index i = 0; i < points; ++i)
                row[i] += amplitude * (patterns[mode * points + i] - 20);
        }
    });
    return values;
}

/// A pattern's projection on each snapshot must give back its coefficients, and those its variance.
double errorOfLastMode(const Variable& field, const Result& result)
{
    const Index last = result.at("variance").dims[0].size - 1;
    const Box plane{{0, field.dims[1].size}, {0, field.dims[2].size}};
    const Values pattern = result.at(Statistic::Pattern).source->readDoubles({{last, last + 1}, plane[0], plane[1]});
    const Values coefficients = result.at("coefficient").source->readDoubles({{last, last + 1}, {0, snapshots}});
    Values projections;
    for (Index sample = 0; sample < snapshots; ++sample) {
        const Values snapshot = field.source->readDoubles({{sample, sample + 1}, plane[0], plane[1]});
        projections.push_back(std::transform_reduce(pattern.begin(), pattern.end(), snapshot.begin(), 0.0)
                              / static_cast<double>(pattern.size()));
    }
    const double mean = std::reduce(projections.begin(), projections.end()) / snapshots;
    double misfit = 0;
    double variance = 0;
    for (Index sample = 0; sample < snapshots; ++sample) {
        misfit += std::pow(projections[sample] - mean - coefficients[sample], 2) / snapshots;
        variance += std::pow(projections[sample] - mean, 2) / snapshots;
    }
    return std::sqrt(misfit / variance) + std::abs(std::sqrt(result.at("variance").values()[last] / variance) - 1);
}

} // namespace

Trial meanOnHeights(Index shrink)
{
    const Shape shape{columnLevels, 512 / shrink, 512 / shrink};
    const Variable field = noiseIn("T", shape);
    const Variable heights = makeVariable("h", memorySource(terrainHeights(shape[1] * shape[2]), shape));
    Values targets;
    for (Index k = 0; k < columnLevels; ++k)
        targets.push_back(std::lerp(100, 19900, static_cast<double>(k) / (columnLevels - 1)));
    return {{.variables = {field, heights}, .facts = {{GridQuantity::Height, Provenance::Stated, "h", "h"}}},
            {.quantities = {"T"}, .levels = fmt::format("height={}", fmt::join(targets, ","))},
            8 * static_cast<double>(product(shape)),
            [=](const Result& result) {
                return std::abs(
                    result.variables[0].values()[3] / plainMeanAt(targets[3], field.values(), heights.values()) - 1);
            }};
}

Trial squaredRunningIntegral(Index shrink)
{
    Variable field = noiseIn("T", {columnLevels, 512 / shrink, 512 / shrink});
    Dimension& z = field.dims[0];
    z.edges = {0};
    for (Index k = 0; k < columnLevels; ++k) {
        z.edges.push_back(z.edges.back() + std::lerp(1, 9, static_cast<double>(k) / (columnLevels - 1)));
        z.nodes.push_back(std::midpoint(z.edges[k], z.edges[k + 1]));
    }
    const auto error = [field](const Result& result) {
        const Values values = field.values();
        Values sums(values.size() / columnLevels);
        for (std::size_t i = 0; i < values.size(); ++i)
            sums[i % sums.size()] += values[i] * field.dims[0].width(static_cast<Index>(i / sums.size()));
        const double squares = std::transform_reduce(sums.begin(), sums.end(), sums.begin(), 0.0);
        return std::abs(result.variables[0].values().back() * static_cast<double>(sums.size()) / squares - 1);
    };
    return {
        {.variables = {field}}, {.quantities = {"cumint(T, z)^2"}}, static_cast<double>(field.source->bytes()), error};
}

Trial leadingModes(Index shrink)
{
    const Shape shape{snapshots, 512 / shrink, 512 / shrink};
    Variable field = makeVariable("T", memorySource(plantedSnapshots(shape[1] * shape[2]), shape));
    field.dims[0].role = Role::Time;
    return {{.variables = {field}},
            {.analysis = Analysis::Modes},
            static_cast<double>(field.source->bytes()),
            [field](const Result& result) { return errorOfLastMode(field, result); },
            1e-6};
}

} // namespace halocline
