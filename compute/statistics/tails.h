#pragma once

#include "compute/field/values.h"
#include "compute/statistics/polynomial_piece.h"

namespace halocline {

/// Gives `upperTail` and `minusLog10Tail` of the tests of a map, to within their own rounding. Any thread may use one.
///
/// For the degrees of freedom of the voxels that have every sample, which are usually nearly all, it holds the tail's
/// logarithm as a curve. That is a smooth function of √(df1·F), whose nearest singularity lies √df2 off the axis. So
/// pieces of 1/4 reach float64's rounding, in a twentieth of the time of the incomplete beta function.
class UpperTails {
public:
    struct Tests {
        std::span<const double> f, df1, df2;
    };

    explicit UpperTails(Tests tests);

    /// Writes the entries of some of the tests.
    void find(Range tests, double* p, double* minusLog10) const;

private:
    static constexpr double perUnit = 4;

    /// A gap where the curve does not serve.
    [[nodiscard]] double logarithmAt(Index test) const;

    Tests m_tests;
    double m_df1 = 0, m_df2 = 0;
    std::vector<PolynomialPiece> m_pieces;
};

} // namespace halocline
