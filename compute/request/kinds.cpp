#include "compute/request/kinds.h"

#include <cmath>

namespace halocline {
namespace {

constexpr Index mostBins = 4096;
constexpr std::array extraStatistics{Statistic::Std, Statistic::Min, Statistic::Max, Statistic::Count};

Halo haloIn(const std::string& extents)
{
    const Names sides = split(extents, ":");
    const Halo halo{parseInteger(sides.front()).value_or(-1), parseInteger(sides.back()).value_or(-1)};
    if (sides.size() > 2 || halo.low < 0 || halo.high < 0)
        throw UsageError("is not understood. Write auto, one count such as 3, or counts by axis and side such as "
                         "x=3,y=3,z=1:2.");
    return halo;
}

Interval binRangeIn(const std::string& text)
{
    const Names ends = split(text, ":");
    const Interval range{parseNumber(ends.front()).value_or(gap), parseNumber(ends.back()).value_or(gap)};
    if (ends.size() != 2 || !(range.low < range.high) || !std::isfinite(range.high - range.low))
        throw UsageError("is not understood. Write LOW:HIGH for each quantity, such as --range=-1:1.");
    return range;
}

template <class Entry, class Parse>
PerQuantity<Entry> perQuantity(const std::string& text, Parse parse)
{
    PerQuantity<Entry> all;
    for (const std::string& entry : split(text, ","))
        all.entries.push_back(entry.empty() ? std::nullopt : std::optional(parse(entry)));
    return all;
}

Names namesOf(std::span<const Statistic> statistics)
{
    Names names;
    for (const Statistic statistic : statistics)
        names.push_back(nameOf(statistic));
    return names;
}

} // namespace

std::size_t placeAmong(const Names& choices, const std::string& text)
{
    const auto found = std::ranges::find(choices, lowerCase(text), lowerCase);
    if (found == choices.end())
        throw UsageError("is unknown. The choices are: {}.", join(choices));
    return found - choices.begin();
}

Index wholeNumberIn(const std::string& text, Index least, Index most)
{
    const auto number = parseInteger(text);
    if (number && *number >= least && *number <= most)
        return *number;
    if (most == std::numeric_limits<Index>::max())
        throw UsageError("must be a whole number, at least {}.", least);
    throw UsageError("must be a whole number from {} to {}.", least, most);
}

Names AxisList::parse(const std::string& text)
{
    return trimmed(text) == "none" ? Names() : split(text, ",");
}

Names AxisRoles::parse(const std::string& text)
{
    Names words = split(text, ",");
    for (const std::string& word : words)
        if (word.empty() || std::ranges::count(words, word) > 1)
            throw UsageError("must name each dimension once: x, y, z, time, or a name of your own.");
    return words;
}

std::vector<AxisHalo> AxisHalos::parse(const std::string& text)
{
    std::vector<AxisHalo> halos;
    for (const std::string& entry : split(text, ",")) {
        const auto equals = entry.find('=');
        AxisHalo& parsed = halos.emplace_back();
        if (equals != std::string::npos)
            parsed.axis = trimmed(entry.substr(0, equals));
        if (const std::string extents = trimmed(entry.substr(equals + 1)); extents != "auto")
            parsed.halo = haloIn(extents);
    }
    return halos;
}

Placement FieldPlacement::parse(const std::string& text)
{
    const auto equals = text.rfind('=');
    const std::string code = lowerCase(trimmed(text.substr(equals + 1)));
    if (equals == std::string::npos || code.size() != 3 || code.find_first_not_of("cf-") != std::string::npos)
        throw UsageError("is not understood. Write a field and c or f for each of x, y and z, such as w=ccf.");
    Placement placement{trimmed(text.substr(0, equals))};
    for (std::size_t axis = 0; axis < code.size(); ++axis)
        if (code[axis] != '-')
            placement.along[axis] = code[axis] == 'f' ? Location::Face : Location::Centre;
    return placement;
}

Shape RawShape::parse(const std::string& text)
{
    Shape shape;
    for (const std::string& word : split(lowerCase(text), ",x"))
        if (shape.emplace_back(parseInteger(word).value_or(0)) < 1)
            throw UsageError("is not understood. Write the length of each axis, such as 64,256,256.");
    return shape;
}

ElementType RawType::parse(const std::string& text)
{
    try {
        return ElementType::parse(text);
    } catch (const Error& error) {
        throw UsageError("is not understood. {} Write >f4 or >f8 for big-endian floats.", error.what());
    }
}

Names ExtraStatistics::choices()
{
    return namesOf(extraStatistics);
}

std::vector<Statistic> ExtraStatistics::parse(const std::string& text)
{
    std::vector<Statistic> wanted;
    for (const std::string& name : split(text, ","))
        wanted.push_back(extraStatistics[name.empty() ? 0 : placeAmong(choices(), name)]);
    return wanted;
}

Taper TaperName::parse(const std::string& text)
{
    const std::string name = lowerCase(text);
    const Names usual = split(usualOnes, "|");
    if (contains(usual, name))
        return {.form = static_cast<Taper::Form>(placeAmong(usual, name)), .name = name};
    const double alpha = name.starts_with("tukey:") ? parseNumber(name.substr(6)).value_or(gap) : gap;
    if (!(alpha >= 0 && alpha <= 1))
        throw UsageError("is unknown. The choices are: {}, and tukey:ALPHA with ALPHA from 0 to 1.", join(usual));
    return {Taper::Form::Tukey, alpha, name};
}

Overlap OverlapAmount::parse(const std::string& text)
{
    const bool percent = text.ends_with('%');
    const double number = parseNumber(text.substr(0, text.size() - (percent ? 1 : 0))).value_or(gap);
    if (!(number >= 0))
        throw UsageError("is not understood. Write points (32), a fraction (0.5) or a percentage (50%).");
    return percent ? Overlap{number / 100} : Overlap{number, number < 1};
}

PerQuantity<Index> BinCounts::parse(const std::string& text)
{
    return perQuantity<Index>(text, [](const std::string& entry) { return wholeNumberIn(entry, 1, mostBins); });
}

PerQuantity<Interval> BinRanges::parse(const std::string& text)
{
    return perQuantity<Interval>(text, binRangeIn);
}

std::string DeviceName::parse(const std::string& text)
{
    if (!contains({"auto", "cpu", "cuda"}, text) && !(text.starts_with("cuda:") && parseInteger(text.substr(5))))
        throw UsageError("is unknown. The choices are: auto, cpu, cuda, cuda:N.");
    return text;
}

Index MemorySize::parse(const std::string& text)
{
    const Index bytes = parseBytes(text).value_or(0);
    if (bytes < 1024)
        throw UsageError("is not understood. Write a size of at least 1K, such as 512M or 2G.");
    return bytes;
}

} // namespace halocline
