#include "compute/request/kinds.h"

#include <cmath>

namespace halocline {
namespace {

constexpr double mostLevels = 10000;

double finiteNumberIn(const std::string& text, const char* form)
{
    const auto number = parseNumber(text);
    return number && std::isfinite(*number) ? *number : throw UsageError("is not understood. Write {}.", form);
}

/// A number, or FIRST:LAST:STEP with both ends. The step's sign follows from them.
void appendLevels(Values& values, const std::string& text)
{
    constexpr auto form = "a quantity and its values, such as height=100:5000:100 or depth=5,20";
    const Names parts = split(text, ":");
    const double first = finiteNumberIn(parts[0], form);
    if (parts.size() == 1)
        return values.push_back(first);
    const double step = parts.size() == 3 ? std::abs(finiteNumberIn(parts[2], form)) : finiteNumberIn("", form);
    const double span = finiteNumberIn(parts[1], form) - first;
    const double steps = std::floor(std::abs(span) / step * (1 + 1e-9));
    if (!(steps + static_cast<double>(values.size()) < mostLevels))
        throw UsageError("gives more than the limit of {} levels.", mostLevels);
    // Through text, so that 0.1 steps give 0.3 and not 0.30000000000000004.
    for (int i = 0; i <= static_cast<int>(steps); ++i) {
        const double value = first + std::copysign(i * step, span);
        values.push_back(std::abs(value) < 1e-9 * step ? 0 : finiteNumberIn(fmt::format("{:.14g}", value), form));
    }
}

} // namespace

NewLevels LevelList::parse(const std::string& text)
{
    const auto equals = text.rfind('=');
    NewLevels levels{trimmed(text.substr(0, equals))};
    if (levels.quantity.empty())
        throw UsageError("names no quantity. Write it as in height=100:5000:100.");
    for (const std::string& part : equals == std::string::npos ? Names() : split(text.substr(equals + 1), ","))
        appendLevels(levels.values, part);
    if (std::ranges::adjacent_find(levels.values, std::less_equal{}) != levels.values.end()
        && std::ranges::adjacent_find(levels.values, std::greater_equal{}) != levels.values.end())
        throw UsageError("must rise or fall throughout, with no value twice.");
    return levels;
}

std::vector<PathCorner> PathCorners::parse(const std::string& text)
{
    constexpr auto form = "two or more points, such as -70,26:-15,26";
    constexpr std::size_t mostCorners = 1000;
    std::vector<PathCorner> corners;
    for (const std::string& point : split(text, ":")) {
        const Names both = split(point, ",");
        corners.push_back({finiteNumberIn(both[0], form), finiteNumberIn(both.size() == 2 ? both[1] : "", form)});
    }
    if (corners.size() < 2 || corners.size() > mostCorners)
        throw UsageError("must have from 2 to {} points, as in -70,26:-15,26.", mostCorners);
    return corners;
}

NamedFiles RunFiles::parse(const std::string& text)
{
    const auto equals = text.find('=');
    NamedFiles run{trimmed(text.substr(0, equals)),
                   equals == std::string::npos ? "" : trimmed(text.substr(equals + 1))};
    if (run.name.empty() || run.path.empty())
        throw UsageError("must have the form NAME=FILE, such as calm=les.nc.");
    return run;
}

Names VectorParts::parse(const std::string& text)
{
    Names parts(1);
    for (int depth = 0; const char letter : text) {
        depth += (letter == '(' ? 1 : 0) - (letter == ')' ? 1 : 0);
        if (letter == ',' && depth == 0)
            parts.emplace_back();
        else
            parts.back() += letter;
    }
    std::ranges::transform(parts, parts.begin(), trimmed);
    if (parts.size() != 2 || contains(parts, ""))
        throw UsageError("is not understood. Write two quantities with a comma between them, such as u,v.");
    return parts;
}

} // namespace halocline
