#pragma once

#include "compute/core/text.h"
#include "compute/field/box.h"
#include "compute/statistics/vectors.h"

namespace halocline {

struct Grouping {
    std::string name;
    Names labels;
    std::vector<int> groupOf; ///< -1 for a sample that is left out.

    /// Throws Error for labels that differ only in letter case.
    static Grouping of(std::string name, const Names& cells);

    /// Of the listed samples, without the labels that none of them has.
    [[nodiscard]] Grouping groupsAt(std::span<const int> samples) const;

    [[nodiscard]] Shape sizes() const;

    /// Such as "a: 10, b: 11".
    [[nodiscard]] std::string summary() const;

    /// Whether the labels look like measurements: many numbers, with few samples each.
    [[nodiscard]] bool looksMeasured() const;
};

/// A column of a table as a model takes it: a factor or a slope.
struct Predictor : Grouping {
    std::vector<double> numbers; ///< Of a slope, with NaN where one is missing. Empty for a factor.

    static Predictor factor(std::string name, const Names& cells) { return {Grouping::of(std::move(name), cells)}; }

    /// Numbers are a slope, and text is a factor. Throws Error, as `numbersIn` does.
    static Predictor of(std::string name, const Names& cells, Names& warnings);

    [[nodiscard]] bool isFactor() const { return numbers.empty(); }
    [[nodiscard]] bool has(Index sample) const;
    [[nodiscard]] Predictor at(std::span<const int> samples) const;

    // These need a predictor that every sample has.

    [[nodiscard]] double mean() const;

    /// The entries of its columns for one level. Over the levels, they sum to zero.
    [[nodiscard]] std::vector<double> codeOf(int level) const;

    /// Its columns in a design: a slope less its mean, or one for each level but the last.
    [[nodiscard]] Vectors coded() const;

    /// Whether a slope holds whole numbers that more likely name things than measure them.
    [[nodiscard]] bool looksCoded() const;

    /// Such as "site is a factor of 3 levels".
    [[nodiscard]] std::string description() const;
};

} // namespace halocline
