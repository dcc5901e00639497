#pragma once

#include "compute/analysis/modes/covariance.h"
#include "compute/analysis/study.h"

namespace halocline {

/// What modes are sought in.
struct ModeProblem {
    struct Part {
        Patch patch; ///< With gaps where the masks fail.
        NodeId weight = noNode;
        Shape shape; ///< Of a pattern.
    };

    Study& study;
    std::string sampleAxis;
    Index samples = 0;
    Index modes = 0;
    std::vector<Part> parts; ///< One for each quantity.
};

/// Modes whose signs are still arbitrary.
struct Decomposition {
    Eigenpairs pairs; ///< Its values are the variances times the number of samples.
    Eigen::MatrixXd coefficients; ///< A column for each mode.
    std::vector<std::vector<SourcePtr>> patterns; ///< By quantity and mode.
    Values extremes; ///< The largest value of each mode's patterns, and then the largest of their negatives.

    void noteExtremes(Index mode, std::span<const double> pattern);
};

/// Calls `gather` with the coarsest factoring that it may use, and again if the whole shows that too coarse. Throws
/// Error if nothing varies.
Eigenpairs leadingPairs(const ModeProblem& problem, const std::function<Covariance(Factoring)>& gather);

/// Throws Error unless it is above 0.
double requireWeight(double weight);

/// The tall matrix has a row for each point, and a column for each sample.
Decomposition decomposeFewSamples(const ModeProblem& problem);

/// The tall matrix has a row for each sample, and a column for each point.
Decomposition decomposeManySamples(const ModeProblem& problem);

} // namespace halocline
