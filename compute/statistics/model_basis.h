#pragma once

#include "compute/field/box.h"
#include "compute/statistics/vectors.h"

namespace halocline {

/// An orthonormal basis of what `added` adds to `basis`, by Householder QR. `dependent` gets those that add nothing.
Vectors extension(const Vectors& basis, const Vectors& added, std::vector<std::size_t>* dependent = nullptr);

/// A design's columns, recombined so that a hypothesis holds where the coefficients of `tested` are 0.
struct Partition {
    /// Each row of `weights` is one combination of the columns' coefficients. Rows that follow from others are dropped.
    Partition(Vectors columns, Vectors weights);

    Vectors nuisance;
    Vectors tested; ///< Each one's coefficient is the value of its row of weights.
};

/// Orthonormal rows that span a model: first its nuisance, and then what is tested.
struct ModelBasis {
    ModelBasis() = default;

    /// Nuisance columns that are constant within each of `blocks` come first. With no blocks, only the mean does.
    explicit ModelBasis(const Partition& partition, const std::vector<int>& blocks = {});

    Vectors rows;
    Index nuisance = 0;
    Index constantInBlocks = 0; ///< The first rows, whose span no shuffle inside the blocks changes.
    bool meanIsNuisance = false; ///< It is then the first row.
    bool isEstimable = false;
    double effectScale = 1; ///< Turns the coefficient of the last row into the value of a contrast.

    [[nodiscard]] Index samples() const { return std::ssize(rows[0]); }
    [[nodiscard]] Index df1() const { return std::ssize(rows) - nuisance; }
    [[nodiscard]] Index df2() const { return samples() - std::ssize(rows); }
    [[nodiscard]] std::vector<double> flatRows(Range which) const;
};

bool isConstantInBlocks(const std::vector<double>& column, const std::vector<int>& blocks);

/// F from the share of the nuisance's residuals that the tested rows explain.
double fFromExplained(double explained, double df1, double df2);

} // namespace halocline
