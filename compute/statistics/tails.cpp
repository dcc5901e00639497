#include "compute/statistics/tails.h"

#include "compute/statistics/distributions.h"

#include <algorithm>

namespace halocline {
namespace {

/// With fewer voxels, the curve costs more than it saves.
constexpr Index leastVoxelsForCurve = 4096;

} // namespace

UpperTails::UpperTails(Tests tests)
    : m_tests(tests)
{
    constexpr Index tried = 997;
    const Index count = std::ssize(tests.f);
    for (Index voxel = 0; voxel < count; voxel += count / tried + 1)
        if (tests.df2[voxel] > m_df2)
            std::tie(m_df1, m_df2) = std::pair(tests.df1[voxel], tests.df2[voxel]);
    if (count < leastVoxelsForCurve || m_df2 < 1 || m_df1 > 1000)
        return;
    for (int piece = 0; piece + 1 <= perUnit * (std::sqrt(m_df1) + 8); ++piece) {
        m_pieces.emplace_back([&](double x) {
            const double root = (piece + (1 + x) / 2) / perUnit;
            return std::log(upperTail(root * root / m_df1, m_df1, m_df2));
        });
    }
}

inline double UpperTails::logarithmAt(Index test) const
{
    const double place = perUnit * std::sqrt(m_df1 * m_tests.f[test]);
    const bool isUsual = m_tests.df1[test] == m_df1 && m_tests.df2[test] == m_df2;
    if (!isUsual || !(place > 0 && place < static_cast<double>(std::ssize(m_pieces))))
        return gap;
    const auto piece = static_cast<Index>(place);
    return std::min(m_pieces[piece](2 * (place - static_cast<double>(piece)) - 1), 0.0);
}

void UpperTails::find(Range tests, double* p, double* minusLog10) const
{
    for (Index i = tests.begin; i < tests.end; ++i)
        p[i] = logarithmAt(i);
    const auto& [f, df1, df2] = m_tests;
    for (Index i = tests.begin; i < tests.end; ++i) {
        if (const double logarithm = p[i]; !std::isnan(logarithm)) {
            p[i] = std::exp(logarithm);
            minusLog10[i] = 0 - logarithm * std::numbers::log10e;
        } else {
            p[i] = upperTail(f[i], df1[i], df2[i]);
            minusLog10[i] = p[i] < 1e-280 ? minusLog10Tail(f[i], df1[i], df2[i]) : 0 - std::log10(p[i]);
        }
    }
}

} // namespace halocline
