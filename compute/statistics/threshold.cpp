#include "compute/statistics/threshold.h"

#include "compute/core/error.h"
#include "compute/field/derived.h"

#include <algorithm>

namespace halocline {
namespace {

Variable sizeOfMap(const Variable& map)
{
    return derivedVariable(map.name, {map}, [](DerivedInput input) {
        std::ranges::for_each(input.values[0], [](double& value) { value = std::abs(value); });
        return std::move(input.values[0]);
    });
}

} // namespace

std::optional<Threshold> Threshold::parse(const std::string& text, std::span<const Statistic> statistics)
{
    const Names sides = split(text, "<>=");
    const double limit = parseNumber(sides.back()).value_or(gap);
    const bool isAbove = text.find('>') != std::string::npos;
    const bool isBelow = text.find('<') != std::string::npos;
    for (const Statistic tested : std::isnan(limit) ? statistics.first(0) : statistics) {
        const bool isPlain = sides[0] == nameOf(tested);
        if (isPlain && !isAbove && (isProbability(tested) || (isBelow && hasSign(tested))))
            return Threshold{tested, Side::Below, limit, text};
        if (isPlain && !isBelow && !isProbability(tested))
            return Threshold{tested, Side::Above, limit, text};
        if (sides[0] == "|" + nameOf(tested) + "|" && !isBelow && hasSign(tested))
            return Threshold{tested, Side::SizeAbove, limit, text};
    }
    return std::nullopt;
}

bool Threshold::passes(double value) const
{
    if (side == Side::Below)
        return value < limit;
    return (side == Side::SizeAbove ? std::abs(value) : value) > limit;
}

Variable Threshold::passing(const Dataset& maps, Statistic shown) const
{
    const Variable& map = mapNamed(maps, shown);
    return derivedVariable(map.name, {map, mapNamed(maps, tested)}, [test = *this](DerivedInput input) {
        Values& kept = input.values[0];
        std::ranges::transform(kept, input.values[1], kept.begin(),
                               [&](double own, double value) { return test.passes(value) ? own : gap; });
        return std::move(kept);
    });
}

Dataset Threshold::passingRows(const Dataset& table) const
{
    const Values values = mapNamed(table, tested).values();
    Shape rows = indicesIn({0, std::ssize(values)});
    std::erase_if(rows, [&](Index row) { return !passes(values[row]); });
    Dataset kept = table;
    for (Variable& column : kept.variables) {
        const Values all = column.values();
        const Names labels = std::exchange(column.dims[0].labels, {});
        Values own;
        for (const Index row : rows) {
            own.push_back(all[row]);
            if (!labels.empty())
                column.dims[0].labels.push_back(labels[row]);
        }
        column.dims[0].size = std::ssize(rows);
        column.source = memorySource(std::move(own), column.shape());
    }
    return kept;
}

std::string Threshold::summary(const Dataset& maps) const
{
    const Statistic main = mainStatistic(maps);
    const Extremes passed = extremesOf(*sizeOfMap(passing(maps, main)).source);
    const Extremes all = extremesOf(*(side == Side::SizeAbove ? sizeOfMap(maps.at(tested)) : maps.at(tested)).source);
    if (passed.count > 0)
        return fmt::format("{} of {} voxels pass {}, from {} = {:.4g} up.", passed.count, all.count, text,
                           main == Statistic::F ? "F" : "|t|", passed.low);
    return fmt::format("None of {} voxels passes {}; the best has {} = {:.4g}.", all.count, text, nameOf(tested),
                       side == Side::Below ? all.low : all.high);
}

Statistic mainStatistic(const Dataset& maps)
{
    return maps.find(Statistic::T) ? Statistic::T : Statistic::F;
}

const Variable& mapNamed(const Dataset& maps, Statistic statistic)
{
    if (const Variable* map = maps.find(statistic))
        return *map;
    throw UsageError("{} needs {}.", nameOf(statistic), optionsThatGive(statistic));
}

} // namespace halocline
