#pragma once

#include "compute/field/values.h"
#include "compute/statistics/vectors.h"

namespace halocline::test {

// Linear models, clusters and TFCE by their definitions, in long double where it matters.

struct PlainTest {
    double share = gap; ///< Of what the nuisance leaves, the part that the tested columns explain.
    double df1 = 0, df2 = 0;
    double sign = 1; ///< Of the last tested column's coefficient.

    [[nodiscard]] double f() const { return share / (1 - share) * df2 / df1; }
    [[nodiscard]] double score(bool isSigned) const;
};

struct PlainModel {
    Vectors nuisance, tested;

    static PlainModel ofGroups(const std::vector<int>& groupOf, const Vectors& covariates);

    /// By two regressions for each voxel, on the samples that it has. With an `order` or `signs`, as Freedman and Lane
    /// do: the nuisance's residuals meet a design whose rows are moved or flipped.
    [[nodiscard]] std::vector<PlainTest> tests(const Vectors& voxels, const std::vector<int>& order = {},
                                               const std::vector<double>& signs = {}) const;
};

/// The samples of each voxel, from an array of samples by voxels.
Vectors byVoxel(const std::vector<double>& values, Index voxels);

struct PlainLattice {
    Shape shape;
    std::vector<bool> wraps;
    int connectivity = 26;

    /// For each voxel whose score passes `level` in size, the size of its cluster. Others get 0, and gaps stay.
    [[nodiscard]] Values clusterSizes(const Values& scores, double level) const;

    /// Finds the clusters anew between each two scores.
    [[nodiscard]] Values tfce(const Values& scores) const;

private:
    [[nodiscard]] std::vector<Shape> neighbours() const;
    static Values sizesAbove(const Values& scores, double level, const std::vector<Shape>& neighbours);
};

} // namespace halocline::test
