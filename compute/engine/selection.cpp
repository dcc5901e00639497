#include "compute/engine/selection.h"

#include "compute/core/error.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace halocline {
namespace {

using Bound = AxisChoice::Bound;

[[noreturn]] void refuseForm()
{
    throw UsageError("is not understood. Write an index (time=-1), a range of indices (z=2:10), a coordinate (z=@-25), "
                     "a range of coordinates (time=@0:@3600) or a list (z=@-8,@-20).");
}

std::optional<Bound> parseBound(const std::string& bound)
{
    if (bound.empty())
        return std::nullopt;
    const bool isCoordinate = bound.starts_with('@');
    const auto value = parseNumber(bound.substr(isCoordinate ? 1 : 0));
    if (!value || !std::isfinite(*value) || (!isCoordinate && !parseInteger(bound)))
        refuseForm();
    return Bound{*value, isCoordinate};
}

void parsePart(AxisChoice& choice)
{
    const Names bounds = split(choice.part, ":");
    if (bounds.size() == 1) {
        for (const std::string& member : split(choice.part, ","))
            choice.points.push_back(*parseBound(member));
    } else {
        choice.from = parseBound(bounds.front());
        choice.to = parseBound(bounds.back());
    }
    const auto coordinates = std::ranges::count(choice.points, true, &Bound::isCoordinate);
    if (bounds.size() > 2 || (choice.from && choice.to && choice.from->isCoordinate != choice.to->isCoordinate)
        || (coordinates > 0 && coordinates < std::ssize(choice.points)))
        refuseForm();
}

/// A range of longitudes runs eastward, on whichever turn the file counts them. Others may be given either way round.
bool liesBetween(double node, double from, double to, const Dimension& dim)
{
    const double noise = dim.coordinateNoise();
    if (dim.metric != Metric::Longitude || !std::isfinite(to - from))
        return node >= std::min(from, to) - noise && node <= std::max(from, to) + noise;
    const auto eastward = [](double degrees) { return degrees - 360 * std::floor(degrees / 360); };
    return eastward(node - from + noise) <= (to >= from ? to - from : eastward(to - from)) + 2 * noise;
}

Index indexOf(Bound point, const AxisChoice& choice, const Dimension& dim)
{
    const double value = point.value;
    if (point.isCoordinate) {
        const auto distance = [&](Index i) { return std::abs(dim.node(i) - value); };
        return std::ranges::min(std::views::iota(Index{0}, dim.size), {}, distance);
    }
    const auto size = static_cast<double>(dim.size);
    if (value < -size || value >= size)
        throw UsageError("--select {} is out of range: {} has indices 0 to {}.", choice.text(), dim.key(),
                         dim.size - 1);
    return static_cast<Index>(value < 0 ? value + size : value);
}

Range between(const AxisChoice& choice, const Dimension& dim)
{
    const auto& given = choice.from ? choice.from : choice.to;
    if (!given || !given->isCoordinate) {
        const auto size = static_cast<double>(dim.size);
        const auto index = [&](double i) { return static_cast<Index>(std::clamp(i < 0 ? i + size : i, 0.0, size)); };
        return {choice.from ? index(choice.from->value) : 0, choice.to ? index(choice.to->value) : dim.size};
    }
    const double from = choice.from ? choice.from->value : -HUGE_VAL;
    const double to = choice.to ? choice.to->value : HUGE_VAL;
    Range range;
    for (Index i = 0; i < dim.size; ++i) {
        if (!liesBetween(dim.node(i), from, to, dim))
            continue;
        if (range.size() > 0 && range.end < i)
            throw UsageError("--select {} is not one run of the axis: it holds indices {} and {}, but not those "
                             "between. Select by index.",
                             choice.text(), range.end - 1, i);
        range = hull(range, {i, i + 1});
    }
    return range;
}

} // namespace

std::vector<AxisChoice> parseAxisChoices(const std::string& text)
{
    std::vector<AxisChoice> choices;
    for (const std::string& entry : split(text, ",")) {
        const Names sides = split(entry, "=");
        if (sides.back().empty() || sides.size() > 2 || (choices.empty() && sides.size() == 1))
            refuseForm();
        if (sides.size() == 2)
            choices.push_back({sides[0], sides[1]});
        else
            choices.back().part += "," + entry;
    }
    std::ranges::for_each(choices, parsePart);
    return choices;
}

Selection::Selection(const Dataset& dataset, const std::vector<AxisChoice>& choices)
{
    for (const AxisChoice& choice : choices)
        if (!m_choices.emplace(dataset.axisKey(choice.axis), choice).second)
            throw UsageError("Axis {} is selected twice.", choice.axis);
}

Indices Selection::on(const Dimension& interior) const
{
    const auto found = m_choices.find(interior.key());
    if (found == m_choices.end())
        return Range{0, interior.size};
    const AxisChoice& choice = found->second;
    Shape members;
    for (const Bound point : choice.points)
        members.push_back(indexOf(point, choice, interior));
    if (!members.empty())
        return Indices::listing(members);
    const Range range = between(choice, interior);
    if (range.size() <= 0)
        throw UsageError("--select {} leaves nothing: {} has indices 0 to {}, at coordinates {:g} to {:g}.",
                         choice.text(), interior.key(), interior.size - 1, interior.node(0),
                         interior.node(interior.size - 1));
    return range;
}

Region Selection::on(const Grid& grid) const
{
    Region region;
    for (const Dimension* dim : grid)
        region.push_back(on(*dim));
    return region;
}

void Selection::requireDistinct(const Dimension& interior) const
{
    if (!lists(interior.key()))
        return;
    Shape members = on(interior).members();
    std::ranges::sort(members);
    if (const auto twice = std::ranges::adjacent_find(members); twice != members.end())
        throw UsageError("--select {} takes index {} twice, so that point would count twice.",
                         m_choices.at(interior.key()).text(), *twice);
}

bool Selection::drops(const std::string& key) const
{
    return m_choices.contains(key) && m_choices.at(key).points.size() == 1;
}

std::optional<std::string> Selection::warning(const Dimension& interior) const
{
    const AxisChoice choice = m_choices.contains(interior.key()) ? m_choices.at(interior.key()) : AxisChoice();
    for (const Bound point : choice.points) {
        const Index index = indexOf(point, choice, interior);
        if (point.isCoordinate && std::abs(interior.node(index) - point.value) > std::abs(interior.width(index)))
            return fmt::format(
                "--select {}=@{} lies outside the axis, which runs from {:g} to {:g}; the nearest is {:g}.",
                interior.key(), point.value, interior.node(0), interior.node(interior.size - 1), interior.node(index));
    }
    return std::nullopt;
}

} // namespace halocline
