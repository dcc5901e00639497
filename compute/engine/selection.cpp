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
                     "a range of coordinates (time=@0:@3600), dates (time=@2008-01-01:@2008-12-31), a duration "
                     "(time=@24h) or a list (z=@-8,@-20).");
}

Bound parseCoordinate(const std::string& text)
{
    if (const auto value = parseNumber(text); value && std::isfinite(*value))
        return {.value = *value, .isCoordinate = true};
    if (const auto date = Moment::parse(text))
        return {.isCoordinate = true, .date = date};
    const auto unitAt = text.find_last_of("0123456789.") + 1;
    const double seconds
        = parseNumber(text.substr(0, unitAt)).value_or(gap) * secondsIn(text.substr(unitAt)).value_or(gap);
    if (!std::isfinite(seconds))
        refuseForm();
    return {.value = seconds, .isCoordinate = true, .isDuration = true};
}

std::optional<Bound> parseBound(const std::string& bound)
{
    if (bound.empty())
        return std::nullopt;
    if (bound.starts_with('@'))
        return parseCoordinate(bound.substr(1));
    if (!parseInteger(bound))
        refuseForm();
    return Bound{static_cast<double>(*parseInteger(bound))};
}

/// The ends of a range, or the whole text. A colon within a time of day parts nothing.
Names boundsIn(const std::string& part)
{
    Names bounds;
    for (const std::string& piece : split(part, ":")) {
        const bool continuesDate
            = !bounds.empty() && bounds.back().find('@') != std::string::npos && !piece.empty() && piece[0] != '@';
        if (continuesDate)
            bounds.back() += ":" + piece;
        else
            bounds.push_back(piece);
    }
    return bounds;
}

void parsePart(AxisChoice& choice)
{
    const Names bounds = boundsIn(choice.part);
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

/// The coordinates from the start of a bound to its end. They differ for a whole day or month, whose end is not in it.
std::pair<double, double> coordinatesOf(const Bound& bound, const AxisChoice& choice, const Dimension& dim)
{
    if (bound.isDuration) {
        const auto unit = secondsIn(intervalUnits(dim.nodeUnits()));
        if (!unit)
            throw UsageError("--select {} gives a duration, but {} is not in seconds, hours or days.", choice.text(),
                             dim.key());
        return {bound.value / *unit, bound.value / *unit};
    }
    if (!bound.date)
        return {bound.value, bound.value};
    const auto time = TimeUnits::parse(dim.nodeUnits(), dim.calendar);
    if (!time)
        throw UsageError("--select {} gives a date, but {} does not count from one.", choice.text(), dim.key());
    const auto start = bound.date->start(dim.calendar);
    if (!start)
        throw UsageError("--select {} gives a date that the {} calendar lacks.", choice.text(), nameOf(dim.calendar));
    return {time->valueAt(*start), time->valueAt(bound.date->end(dim.calendar))};
}

/// A day or a month stands for its first record, if it has one.
double coordinateOf(const Bound& point, const AxisChoice& choice, const Dimension& dim)
{
    const auto [start, end] = coordinatesOf(point, choice, dim);
    double first = end;
    for (const double node : dim.nodes)
        if (node >= start && node < first)
            first = node;
    return first < end ? first : start;
}

/// The last coordinate that a range takes, with room for the rounding that `liesBetween` allows.
double lastCoordinateOf(const Bound& bound, const AxisChoice& choice, const Dimension& dim)
{
    const auto [start, end] = coordinatesOf(bound, choice, dim);
    return start == end ? end : end - 2 * dim.coordinateNoise() - 1e-9 * (end - start);
}

Index indexOf(const Bound& point, const AxisChoice& choice, const Dimension& dim)
{
    const double value = coordinateOf(point, choice, dim);
    if (point.isCoordinate) {
        const auto distance = [&](Index i) { return dim.distance(i, value); };
        return std::ranges::min(std::views::iota(Index{0}, dim.size), {}, distance);
    }
    const auto size = static_cast<double>(dim.size);
    if (value < -size || value >= size)
        throw UsageError("--select {} is out of range: {} has indices 0 to {}.", choice.text(), dim.key(),
                         dim.size - 1);
    return static_cast<Index>(value < 0 ? value + size : value);
}

/// As a date if the choice gives dates.
std::string inUsersTerms(double coordinate, const AxisChoice& choice, const Dimension& dim)
{
    const auto isDate = [](const std::optional<Bound>& bound) { return bound && bound->date; };
    const bool givesDates = isDate(choice.from) || isDate(choice.to) || std::ranges::any_of(choice.points, isDate);
    return givesDates ? dim.format(coordinate) : fmt::format("{:g}", coordinate);
}

Range between(const AxisChoice& choice, const Dimension& dim)
{
    const auto& given = choice.from ? choice.from : choice.to;
    if (!given || !given->isCoordinate) {
        const auto size = static_cast<double>(dim.size);
        const auto index = [&](double i) { return static_cast<Index>(std::clamp(i < 0 ? i + size : i, 0.0, size)); };
        return {choice.from ? index(choice.from->value) : 0, choice.to ? index(choice.to->value) : dim.size};
    }
    const double from = choice.from ? coordinatesOf(*choice.from, choice, dim).first : -HUGE_VAL;
    const double to = choice.to ? lastCoordinateOf(*choice.to, choice, dim) : HUGE_VAL;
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
    for (const Bound& point : choice.points)
        members.push_back(indexOf(point, choice, interior));
    if (!members.empty())
        return Indices::listing(members);
    const Range range = between(choice, interior);
    if (range.size() <= 0)
        throw UsageError("--select {} leaves nothing: {} has indices 0 to {}, at coordinates {} to {}.", choice.text(),
                         interior.key(), interior.size - 1, inUsersTerms(interior.node(0), choice, interior),
                         inUsersTerms(interior.node(interior.size - 1), choice, interior));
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
    for (const Bound& point : choice.points) {
        const Index index = indexOf(point, choice, interior);
        const double wanted = coordinateOf(point, choice, interior);
        if (point.isCoordinate && interior.distance(index, wanted) > std::abs(interior.width(index)))
            return fmt::format("--select {}=@{} lies outside the axis, which runs from {} to {}; the nearest is {}.",
                               interior.key(), inUsersTerms(wanted, choice, interior),
                               inUsersTerms(interior.node(0), choice, interior),
                               inUsersTerms(interior.node(interior.size - 1), choice, interior),
                               inUsersTerms(interior.node(index), choice, interior));
    }
    return std::nullopt;
}

std::optional<std::string> Selection::note(const Dimension& interior) const
{
    if (!m_choices.contains(interior.key()) || !interior.hasCoordinates() || interior.role == Role::Time)
        return std::nullopt;
    const AxisChoice& choice = m_choices.at(interior.key());
    const auto isAmbiguous = [&](const std::optional<Bound>& bound) {
        return bound && !bound->isCoordinate
               && liesBetween(bound->value, interior.node(0), interior.node(interior.size - 1), interior);
    };
    if (!isAmbiguous(choice.from) || !isAmbiguous(choice.to))
        return std::nullopt;
    const Range range = on(interior).span();
    return fmt::format("--select {} takes indices, from {} to {}. For coordinates, write @ before each number.",
                       choice.text(), interior.format(interior.node(range.begin)),
                       interior.format(interior.node(range.end - 1)));
}

} // namespace halocline
