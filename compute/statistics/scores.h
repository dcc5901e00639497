#pragma once

#include <algorithm>
#include <functional>
#include <vector>

namespace halocline {

/// The standard normal value whose upper tail has this −log10. It is finite where that tail underflows.
double scoreOfTail(double minusLog10P);

/// The same, and faster, where the tail itself is known too.
double scoreOfKnownTail(double p, double minusLog10P);

/// The size of the score of a t whose two tails together have this −log10.
double scoreOfBothTails(double minusLog10P);

/// A smooth score as a function of x ≥ 0, by cubic pieces, to about 1e-7. Scores under −2 count as −2.
class ScoreCurve {
public:
    /// Past `reach` it calls the function itself.
    ScoreCurve(std::function<double(double)> exact, double reach);

    [[nodiscard]] double operator()(double x) const
    {
        const double place = x * perUnit;
        if (!(place < static_cast<double>(m_nodes.size() - 3)))
            return m_exact(x);
        const int first = std::max(static_cast<int>(place) - 1, 0);
        const double* const y = &m_nodes[first];
        const double u = place - first;
        // Newton's form, from the forward differences.
        const double second = y[2] - 2 * y[1] + y[0];
        const double third = y[3] - 3 * (y[2] - y[1]) - y[0];
        return y[0] + u * (y[1] - y[0] + (u - 1) * 0.5 * (second + (u - 2) * (1.0 / 3) * third));
    }

private:
    static constexpr double perUnit = 32;

    std::function<double(double)> m_exact;
    std::vector<double> m_nodes;
};

} // namespace halocline
