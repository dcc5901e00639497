#include "compute/statistics/scores.h"

#include "compute/statistics/polynomial_piece.h"

#include <boost/math/special_functions/erf.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace halocline {
namespace {

/// Of a lower tail. It is the same, with the other sign, for an upper one.
double normalQuantile(double tail)
{
    using namespace boost::math::policies;
    return tail > 0 ? -std::numbers::sqrt2 * boost::math::erfc_inv(2 * tail, policy<promote_double<false>>())
                    : -HUGE_VAL;
}

/// Solves −ln Q(z) = z²/2 + ln(z √2π) − ln(1 − 1/z² + 3/z⁴ − …) by iteration. Each step gains three digits here.
double scoreOfFarTail(double surprise)
{
    double z = std::sqrt(2 * surprise);
    for (int step = 0; step < 6 && std::isfinite(z); ++step) {
        const double u = 1 / (z * z);
        const double series = std::log1p(-u * (1 - 3 * u * (1 - 5 * u * (1 - 7 * u))));
        z = std::sqrt(2 * (surprise - std::log(z) + series) - std::log(2 * std::numbers::pi));
    }
    return z;
}

/// The score is a smooth function of −log10 p but at 0. So its pieces grow as a double's steps do, four to an octave,
/// and the leading bits of a number are its piece.
class ScoresByOctave {
public:
    ScoresByOctave()
    {
        for (std::uint64_t piece = first; piece < end; ++piece) {
            const auto low = std::bit_cast<double>(piece << placeBits);
            const auto high = std::bit_cast<double>((piece + 1) << placeBits);
            m_pieces.emplace_back([&](double x) { return scoreOfTail(std::lerp(low, high, (1 + x) / 2)); });
        }
    }

    [[nodiscard]] double operator()(double minusLog10P) const
    {
        const auto bits = std::bit_cast<std::uint64_t>(minusLog10P);
        const std::uint64_t piece = bits >> placeBits;
        if (piece < first || piece >= end)
            return scoreOfTail(minusLog10P);
        const auto place = static_cast<std::int64_t>(bits - (piece << placeBits));
        return m_pieces[piece - first](static_cast<double>(place) / (1ULL << (placeBits - 1)) - 1);
    }

private:
    static constexpr unsigned placeBits = 50;
    static constexpr std::uint64_t first = std::bit_cast<std::uint64_t>(0x1p-12) >> placeBits;
    static constexpr std::uint64_t end = std::bit_cast<std::uint64_t>(0x1p6) >> placeBits;

    std::vector<PolynomialPiece> m_pieces;
};

} // namespace

double scoreOfTail(double minusLog10P)
{
    const double surprise = minusLog10P * std::numbers::ln10;
    if (std::isnan(surprise))
        return surprise;
    if (surprise > 600)
        return scoreOfFarTail(surprise);
    return surprise > std::numbers::ln2 ? 0 - normalQuantile(std::exp(-surprise))
                                        : normalQuantile(-std::expm1(-surprise));
}

void makeScores(std::span<double> minusLog10P)
{
    static const ScoresByOctave curve;
    std::ranges::transform(minusLog10P, minusLog10P.begin(), std::cref(curve));
}

double scoreOfBothTails(double minusLog10P)
{
    return std::abs(scoreOfTail(minusLog10P + std::log10(2.0)));
}

ScoreCurve::ScoreCurve(std::function<double(double)> exact, double reach)
    : m_exact(std::move(exact))
    , m_pieces(static_cast<std::size_t>(reach * perUnit) + 2)
    , m_end(static_cast<float>(m_pieces.size()))
{
    std::vector<double> nodes(m_pieces.size() + 2);
    for (std::size_t node = 0; node < nodes.size(); ++node)
        nodes[node] = std::max(m_exact(static_cast<double>(node) / perUnit), -2.0);
    // Each goes through the four nodes around it. The first has none before it, and takes the next one's cubic.
    for (std::size_t piece = 0; piece < m_pieces.size(); ++piece) {
        const double* const y = &nodes[std::max<std::size_t>(piece, 1) - 1];
        const double start = piece == 0 ? 0 : 1;
        const double second = (y[2] - 2 * y[1] + y[0]) / 2;
        const double cubic = (y[3] - 3 * (y[2] - y[1]) - y[0]) / 6;
        const double square = second - 3 * cubic;
        const double slope = y[1] - y[0] - second + 2 * cubic;
        std::ranges::transform(
            std::array{nodes[piece], slope + start * (2 * square + 3 * cubic), square + start * 3 * cubic, cubic},
            m_pieces[piece].begin(), [](double value) { return static_cast<float>(value); });
    }
}

} // namespace halocline
