#include "compute/engine/selection.h"

#include "compute/core/error.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace halocline {
namespace {

[[noreturn]] void refuseForm(const std::string& text)
{
    throw UsageError("--select {} is not understood. Write an index (time=-1), a range of indices (z=2:10), a "
                     "coordinate (z=@-25), a range of coordinates (time=@0:@3600) or a list (z=@-8,@-20).",
                     text);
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

} // namespace

std::vector<std::pair<std::string, std::string>> selectionEntries(const Names& texts)
{
    std::vector<std::pair<std::string, std::string>> entries;
    for (const std::string& list : texts) {
        for (bool first = true; const std::string& text : split(list, ",")) {
            const Names sides = split(text, "=");
            if (sides.back().empty() || sides.size() > 2 || (std::exchange(first, false) && sides.size() == 1))
                refuseForm(list);
            if (sides.size() == 2)
                entries.emplace_back(sides[0], sides[1]);
            else
                entries.back().second += "," + text;
        }
    }
    return entries;
}

Selection::Selection(const Dataset& dataset, const Names& texts)
{
    for (const auto& [axis, part] : selectionEntries(texts))
        if (const Choice choice = parseChoice(part, fmt::format("{}={}", axis, part));
            !m_choices.emplace(dataset.axisKey(axis), choice).second)
            throw UsageError("Axis {} is selected twice.", axis);
}

Selection::Choice Selection::parseChoice(const std::string& part, const std::string& text)
{
    Choice choice{text};
    const Names bounds = split(part, ":");
    if (bounds.size() == 1) {
        for (const std::string& member : split(part, ","))
            choice.points.push_back(*parseBound(member, text));
    } else {
        choice = {text, parseBound(bounds.front(), text), parseBound(bounds.back(), text)};
    }
    const auto isCoordinate = std::ranges::count(choice.points, true, &Bound::isCoordinate);
    if (bounds.size() > 2 || (choice.from && choice.to && choice.from->isCoordinate != choice.to->isCoordinate)
        || (isCoordinate > 0 && isCoordinate < std::ssize(choice.points)))
        refuseForm(text);
    return choice;
}

std::optional<Selection::Bound> Selection::parseBound(const std::string& bound, const std::string& text)
{
    if (bound.empty())
        return std::nullopt;
    const bool isCoordinate = bound.starts_with('@');
    const auto value = parseNumber(bound.substr(isCoordinate ? 1 : 0));
    if (!value || !std::isfinite(*value) || (!isCoordinate && !parseInteger(bound)))
        refuseForm(text);
    return Bound{*value, isCoordinate};
}

Index Selection::indexOf(Bound point, const Choice& choice, const Dimension& dim)
{
    const double value = point.value;
    if (point.isCoordinate) {
        const auto distance = [&](Index i) { return std::abs(dim.node(i) - value); };
        return std::ranges::min(std::views::iota(Index{0}, dim.size), {}, distance);
    }
    const auto size = static_cast<double>(dim.size);
    if (value < -size || value >= size)
        throw UsageError("--select {} is out of range: {} has indices 0 to {}.", choice.text, dim.key(), dim.size - 1);
    return static_cast<Index>(value < 0 ? value + size : value);
}

Range Selection::between(const Choice& choice, const Dimension& dim)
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
                             choice.text, range.end - 1, i);
        range = hull(range, {i, i + 1});
    }
    return range;
}

Range Selection::on(const Dimension& interior) const
{
    const auto found = m_choices.find(interior.key());
    if (found == m_choices.end())
        return {0, interior.size};
    const Choice& choice = found->second;
    Range range = choice.points.empty() ? between(choice, interior) : Range();
    for (const Bound point : choice.points) {
        const Index index = indexOf(point, choice, interior);
        range = hull(range, {index, index + 1});
    }
    if (range.size() <= 0)
        throw UsageError("--select {} leaves nothing: {} has indices 0 to {}, at coordinates {:g} to {:g}.",
                         choice.text, interior.key(), interior.size - 1, interior.node(0),
                         interior.node(interior.size - 1));
    return range;
}

Box Selection::on(const Grid& grid) const
{
    Box box;
    for (const Dimension* dim : grid)
        box.push_back(on(*dim));
    return box;
}

bool Selection::drops(const std::string& key) const
{
    return m_choices.contains(key) && m_choices.at(key).points.size() == 1;
}

std::optional<std::string> Selection::warning(const Dimension& interior) const
{
    const Choice choice = m_choices.contains(interior.key()) ? m_choices.at(interior.key()) : Choice();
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
