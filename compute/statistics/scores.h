#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

namespace halocline {

/// The standard normal value whose upper tail has this −log10. It is finite where that tail underflows.
double scoreOfTail(double minusLog10P);

/// Replaces each −log10 by its score, to within 10⁻¹⁴, and several times faster.
void makeScores(std::span<double> minusLog10P);

/// The size of the score of a t whose two tails together have this −log10.
double scoreOfBothTails(double minusLog10P);

/// A smooth score as a function of x ≥ 0, by cubic pieces, in float32. Scores under −2 count as −2.
class ScoreCurve {
public:
    /// Past `reach` it calls the function itself.
    ScoreCurve(std::function<double(double)> exact, double reach);

    [[nodiscard]] float operator()(float x) const
    {
        const float place = x * perUnit;
        if (!(place < m_end))
            return static_cast<float>(m_exact(x));
        const int piece = static_cast<int>(place);
        const float u = place - static_cast<float>(piece);
        const auto& [a, b, c, d] = m_pieces[piece];
        return a + u * (b + u * (c + u * d));
    }

private:
    static constexpr float perUnit = 32;

    std::function<double(double)> m_exact;
    std::vector<std::array<float, 4>> m_pieces; ///< The coefficients of each, from the constant one.
    float m_end = 0; ///< Their number.
};

} // namespace halocline
