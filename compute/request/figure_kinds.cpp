#include "compute/request/figure_kinds.h"

#include <boost/algorithm/string/replace.hpp>
#include <cmath>

namespace halocline {

PanelLimits::Value PanelLimits::parse(const std::string& text)
{
    Value limits;
    for (const std::string& entry : split(text, ";")) {
        const Names ends = split(entry, ":");
        const double first = parseNumber(ends.front()).value_or(gap);
        const double second = parseNumber(ends.back()).value_or(gap);
        if (entry.empty())
            limits.entries.emplace_back();
        else if (ends.size() == 2 && first != second && std::isfinite(second - first))
            limits.entries.emplace_back(Interval{std::min(first, second), std::max(first, second)});
        else
            throw UsageError("is not understood. Write two different numbers, such as -0.5:2.");
    }
    return limits;
}

PanelZooms::Value PanelZooms::parse(const std::string& text)
{
    Value zooms;
    for (const std::string& entry : split(text, ";")) {
        const auto both = PanelLimits::parse(boost::replace_all_copy(entry, ",", ";")).entries;
        if (entry.empty())
            zooms.emplace_back();
        else if (both.size() == 2 && both[0] && both[1])
            zooms.emplace_back(std::array{*both[0], *both[1]});
        else
            throw UsageError("is not understood. Write the limits of both axes, such as 0:10,-40:0.");
    }
    return zooms;
}

std::string NamedValues::of(const std::string& name) const
{
    const auto plain = [](std::string text) {
        for (const auto& [typeset, typed] : {std::pair{"′", "'"}, {"−", "-"}, {" ", ""}})
            boost::replace_all(text, typeset, typed);
        return text;
    };
    for (const std::string& entry : entries)
        for (std::size_t sign = entry.find('='); sign != std::string::npos; sign = entry.find('=', sign + 1))
            if (plain(entry.substr(0, sign)) == plain(name))
                return trimmed(entry.substr(sign + 1));
    return {};
}

NamedValues CurveEntries::parse(const std::string& text)
{
    NamedValues values{split(text, ";")};
    std::erase(values.entries, "");
    if (std::ranges::any_of(values.entries,
                            [](const std::string& entry) { return entry.find('=') == std::string::npos; }))
        throw UsageError("is not understood. Write NAME=VALUE, with ; between several.");
    return values;
}

Coordinates::Value Coordinates::parse(const std::string& text)
{
    Value chosen;
    std::string axis;
    for (const std::string& word : split(text, ",; ")) {
        const Names sides = split(word, "=");
        if (sides.size() == 2)
            axis = sides[0] == "t" ? "time" : sides[0];
        const auto value = parseNumber(sides.back().substr(sides.back().starts_with('@') ? 1 : 0));
        if (!word.empty() && (axis.empty() || !value))
            throw UsageError("is not understood. Write an axis and its coordinates, such as z=-8,-30.");
        if (value)
            chosen[axis].push_back(*value);
    }
    return chosen;
}

Slope::Value Slope::parse(const std::string& text)
{
    if (text == "none")
        return std::nullopt;
    const Names parts = split(boost::replace_all_copy(text, "−", "-"), "/");
    PowerLaw law{parseNumber(parts[0]).value_or(gap), superscript(parts[0])};
    if (parts.size() == 2) {
        law.slope /= parseNumber(parts[1]).value_or(gap);
        law.exponent += "ᐟ" + superscript(parts[1]);
    }
    if (parts.size() > 2 || !(std::abs(law.slope) < 100))
        throw UsageError("is not understood. Write a number or a fraction, such as -3 or -5/3.");
    return law;
}

ThresholdTest::Value ThresholdTest::parse(const std::string& text)
{
    if (text == "none")
        return std::nullopt;
    using enum Statistic;
    constexpr std::array statistics{F, T, Score, Effect, Tfce, Cluster, P, Q, FamilyWiseP, TfceP, ClusterP};
    if (auto threshold = Threshold::parse(text, statistics))
        return threshold;
    throw UsageError(
        "is not understood. Write F>5, |t|>3, p<0.001, q<0.05, p_fwe<0.05, p_cluster<0.05 or p_tfce<0.05.");
}

SliceList::Value SliceList::parse(const std::string& text)
{
    if (text == "none")
        return std::nullopt;
    constexpr std::size_t mostSlices = 48;
    const std::size_t sign = text.find('=');
    Slices slices{trimmed(text.substr(0, sign))};
    for (const std::string& place : sign == std::string::npos ? Names() : split(text.substr(sign + 1), ","))
        slices.places.push_back(parseNumber(place).value_or(gap));
    const auto isFinite = [](double place) { return std::isfinite(place); };
    const bool isName = !slices.axis.empty() && std::isalpha(static_cast<unsigned char>(slices.axis[0])) != 0;
    if (!isName || slices.places.size() > mostSlices || !std::ranges::all_of(slices.places, isFinite))
        throw UsageError("is not understood. Write an axis, or up to {} of its coordinates, such as z=-10,0,10.",
                         mostSlices);
    return slices;
}

FigureSize::Value FigureSize::parse(const std::string& text)
{
    const Names sides = split(lowerCase(text), "x");
    const Value inches{parseNumber(sides.front()).value_or(0), parseNumber(sides.back()).value_or(0)};
    if (sides.size() != 2 || !std::ranges::all_of(inches, [](double side) { return side >= 2 && side <= 40; }))
        throw UsageError("is not understood. Write width and height in inches, from 2 to 40, such as 7x4.");
    return inches;
}

double FontSize::parse(const std::string& text)
{
    const double points = parseNumber(text).value_or(0);
    if (!(points >= 4 && points <= 40))
        throw UsageError("is not understood. Write a number of points from 4 to 40.");
    return points;
}

} // namespace halocline
