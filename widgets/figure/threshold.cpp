#include "widgets/figure/threshold.h"

#include "compute/core/error.h"
#include "widgets/figure/span.h"

#include <algorithm>

namespace halocline {
namespace {

/// With infinite values, which a Span leaves out.
std::pair<Span, Index> extremesAndCount(const Values& values)
{
    Span span;
    for (const double value : values)
        span = {std::fmin(span.low, value), std::fmax(span.high, value)};
    return {span, std::ranges::count_if(values, [](double value) { return !std::isnan(value); })};
}

} // namespace

Threshold::Threshold(const Result& result, const FigureSettings& settings)
    : m_result(result)
    , m_typed(setting(settings, "threshold") == "none" ? "" : setting(settings, "threshold"))
{
    if (!isSet())
        return;
    const Names sides = split(m_typed, "<>=");
    m_column = sides[0];
    m_limit = parseNumber(sides.back()).value_or(gap);
    if (std::isnan(m_limit) || !contains({"F", "p", "q", "p_fwe"}, m_column)
        || m_typed.find(m_column == "F" ? '<' : '>') != std::string::npos)
        throw UsageError("--threshold {} is not understood. Write F>5, p<0.001, q<0.05 or p_fwe<0.05.", m_typed);
    if (m_column == "p_fwe" && std::ranges::count(result.columns, "p_fwe", &Column::name) == 0)
        throw UsageError("A family-wise threshold needs --permutations.");
}

Column Threshold::passing() const
{
    Column map = m_result.column("F");
    std::ranges::transform(map.values, m_result.column(m_column).values, map.values.begin(),
                           [&, above = m_column == "F"](double f, double value) {
                               return (above ? value > m_limit : value < m_limit) ? f : gap;
                           });
    return map;
}

std::string Threshold::summary() const
{
    const auto [passed, count] = extremesAndCount(passing().values);
    const auto [all, tested] = extremesAndCount(m_result.column(m_column).values);
    if (count > 0)
        return fmt::format("{} of {} voxels pass {}, from F = {:.4g} up.", count, tested, m_typed, passed.low);
    return fmt::format("None of {} voxels passes {}; the best has {} = {:.4g}.", tested, m_typed, m_column,
                       m_column == "F" ? all.high : all.low);
}

} // namespace halocline
