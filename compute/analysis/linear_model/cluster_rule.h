#pragma once

#include "compute/analysis/linear_model/test_design.h"
#include "compute/statistics/component_tree.h"

namespace halocline {

/// How the scores of a map make clusters and TFCE.
struct ClusterRule {
    /// Throws UsageError for a map whose voxels have no neighbours, or that has more than three axes.
    ClusterRule(const Request& request, const TestDesign& design, const std::vector<Dimension>& dims);

    /// An exact fit has an infinite score, which counts as this.
    static constexpr double highestScore = 1000;

    std::vector<Lattice::Axis> axes;
    int connectivity = 26;
    bool tfce = false;
    bool isSigned = false; ///< Otherwise the sign that a device gives its evidence means nothing.
    std::optional<double> forming; ///< The score that the voxels of a cluster pass.
    std::vector<double> signs; ///< Those of the scores that count, each on its own.

    /// No voxel at or under this score matters.
    [[nodiscard]] double floor() const { return tfce ? 0 : *forming; }

    [[nodiscard]] std::string description() const;
};

} // namespace halocline
