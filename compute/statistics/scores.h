#pragma once

#include <functional>
#include <vector>

namespace halocline {

/// The standard normal value whose upper tail has this −log10. It is finite where that tail underflows.
double scoreOfTail(double minusLog10P);

/// The size of the score of a t whose two tails together have this −log10.
double scoreOfBothTails(double minusLog10P);

/// A smooth score as a function of x ≥ 0, by cubic pieces, to about 1e-7. Scores under −2 count as −2.
class ScoreCurve {
public:
    /// Past `reach` it calls the function itself.
    ScoreCurve(std::function<double(double)> exact, double reach);

    [[nodiscard]] double operator()(double x) const;

private:
    static constexpr double perUnit = 32;

    std::function<double(double)> m_exact;
    std::vector<double> m_nodes;
};

} // namespace halocline
