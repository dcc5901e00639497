#include "compute/statistics/tails.h"

#include "compute/core/parallel.h"
#include "compute/statistics/distributions.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace halocline {
namespace {

/// With fewer voxels, the curve costs more than it saves.
constexpr Index leastVoxelsForCurve = 4096;

/// The logarithm of the upper tail for one pair of degrees of freedom, as polynomials through Chebyshev nodes. It is a
/// smooth function of √(df1·F), whose nearest singularity lies √df2 off the axis. So 12 terms on pieces of 1/4 reach
/// float64's rounding, in a twentieth of the time of the incomplete beta function.
class TailCurve {
public:
    TailCurve(double df1, double df2)
        : m_df1(df1)
        , m_df2(df2)
        , m_pieces(static_cast<std::size_t>(perUnit * (std::sqrt(df1) + 8)))
    {
        Series nodes{};
        for (int node = 0; node < terms; ++node)
            nodes[node] = std::cos(std::numbers::pi * (node + 0.5) / terms);
        for (std::size_t piece = 0; piece < m_pieces.size(); ++piece) {
            std::ranges::transform(nodes, m_pieces[piece].begin(), [&](double x) {
                const double root = (static_cast<double>(piece) + (1 + x) / 2) / perUnit;
                return std::log(upperTail(root * root / df1, df1, df2));
            });
            interpolate(nodes, m_pieces[piece]);
        }
    }

    /// A gap where the curve does not serve.
    [[nodiscard]] double logarithmAt(double f, double df1, double df2) const
    {
        const double place = perUnit * std::sqrt(df1 * f);
        if (df1 != m_df1 || df2 != m_df2 || !(place > 0 && place < static_cast<double>(m_pieces.size())))
            return gap;
        const auto piece = static_cast<Index>(place);
        const Series& series = m_pieces[piece];
        const double x = 2 * (place - static_cast<double>(piece)) - 1;
        // Estrin's scheme, whose chains of dependent operations are a third as long as Horner's.
        const double square = x * x;
        const auto cubic = [&](int first) {
            return (series[first] + series[first + 1] * x) + (series[first + 2] + series[first + 3] * x) * square;
        };
        const double fourth = square * square;
        return std::min(cubic(0) + cubic(4) * fourth + cubic(8) * (fourth * fourth), 0.0);
    }

private:
    static constexpr int terms = 12;
    static constexpr double perUnit = 4;
    using Series = std::array<double, terms>;

    /// Turns values at the nodes into the coefficients of the powers, as Björck and Pereyra do.
    static void interpolate(const Series& nodes, Series& series)
    {
        for (int order = 1; order < terms; ++order)
            for (int i = terms - 1; i >= order; --i)
                series[i] = (series[i] - series[i - 1]) / (nodes[i] - nodes[i - order]);
        for (int order = terms - 2; order >= 0; --order)
            for (int i = order; i < terms - 1; ++i)
                series[i] -= nodes[order] * series[i + 1];
    }

    double m_df1, m_df2;
    std::vector<Series> m_pieces;
};

/// For the voxels that have every sample, which are usually nearly all.
std::optional<TailCurve> usualCurve(std::span<const double> df1, std::span<const double> df2)
{
    constexpr Index tried = 997;
    std::pair<double, double> fullest{0, 0};
    for (Index voxel = 0; voxel < std::ssize(df1); voxel += std::ssize(df1) / tried + 1)
        if (df2[voxel] > fullest.second)
            fullest = {df1[voxel], df2[voxel]};
    if (std::ssize(df1) < leastVoxelsForCurve || fullest.second < 1 || fullest.first > 1000)
        return std::nullopt;
    return TailCurve(fullest.first, fullest.second);
}

} // namespace

Tails upperTails(std::span<const double> f, std::span<const double> df1, std::span<const double> df2, const Job& job)
{
    Tails tails{Values(f.size()), Values(f.size())};
    const std::optional<TailCurve> curve = usualCurve(df1, df2);
    inParallel(job, std::ssize(f), 2048, [&](Index first, Index end) {
        job.throwIfStopped();
        for (Index i = first; i < end; ++i)
            tails.p[i] = curve ? curve->logarithmAt(f[i], df1[i], df2[i]) : gap;
        for (Index i = first; i < end; ++i) {
            if (const double logarithm = tails.p[i]; !std::isnan(logarithm)) {
                tails.p[i] = std::exp(logarithm);
                tails.minusLog10[i] = 0 - logarithm * std::numbers::log10e;
                continue;
            }
            const double p = tails.p[i] = upperTail(f[i], df1[i], df2[i]);
            tails.minusLog10[i] = p < 1e-280 ? minusLog10Tail(f[i], df1[i], df2[i]) : 0 - std::log10(p);
        }
    });
    return tails;
}

} // namespace halocline
