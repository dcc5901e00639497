#pragma once

#include "compute/statistics/joining.h"

namespace halocline {

/// Vectors with one entry for each sample.
using Vectors = std::vector<std::vector<double>>;

struct Grouping {
    std::string name;
    Names labels;
    std::vector<int> groupOf; ///< -1 for a sample that is left out.

    /// Empty cells, NA, n/a, NaN and the like are missing. Throws Error for labels that differ only in letter case.
    static Grouping of(std::string name, const Names& cells);

    [[nodiscard]] Shape sizes() const;

    /// Such as "a: 10, b: 11".
    [[nodiscard]] std::string summary() const;
};

/// Covariates as columns of a model. A missing value is NaN.
struct Covariates {
    Names names;
    Vectors columns;

    /// A column of numbers enters as it is, and one of labels as an indicator for each label but the first.
    void add(const std::string& name, const Names& cells);
};

/// Orthonormal bases, by Householder QR, for the model intercept + covariates + groups. All vectors are 0 at the
/// samples that are left out, and sum to 0.
struct Model {
    /// Leaves out the samples with no group or with a missing covariate. Columns that depend on earlier ones are
    /// dropped.
    Model(const std::vector<int>& groupOf, const Vectors& covariates);

    std::vector<bool> used;
    Vectors nuisance; ///< The covariates.
    Vectors contrasts; ///< What the groups add to them.
    std::vector<std::size_t> dependentCovariates;
    Index groups = 0; ///< That have samples.
    Index residualFreedom = 0;

    [[nodiscard]] bool isTestable() const { return !contrasts.empty() && residualFreedom > 0; }

    /// What the intercept and the covariates leave of `values`.
    [[nodiscard]] std::vector<double> residuals(std::vector<double> values) const;

    /// The share of the residuals' sum of squares that the groups explain: partial η². NaN if there is none to explain.
    [[nodiscard]] double explained(const std::vector<double>& values) const;
};

/// An orthonormal basis of what `added` adds to the orthonormal `basis`. `dependent` gets those that add nothing.
Vectors extension(const Vectors& basis, const Vectors& added, std::vector<std::size_t>* dependent = nullptr);

double fFromExplained(double explained, double df1, double df2);

} // namespace halocline
