#pragma once

#include "compute/statistics/model_formula.h"
#include "compute/statistics/predictor.h"

namespace halocline {

/// The columns of a linear model, over samples that have every predictor.
struct DesignMatrix {
    /// `predictors` follow the formula's columns. Throws Error if the model has more columns than there are samples.
    DesignMatrix(ModelFormula formula, std::vector<Predictor> predictors, Index samples);

    ModelFormula formula;
    std::vector<Predictor> predictors;
    Vectors columns; ///< The first is the mean.
    Names names;
    std::vector<ModelTerm> termOf;

    /// Weights of the columns that together say "this term is zero".
    [[nodiscard]] Vectors weightsOfTerm(const ModelTerm& term) const;

    /// The weights that give the fitted value where some factors are at given levels, averaged over the levels of the
    /// others and with slopes at their centres. If slopes are among them, it is the rate of change along those.
    [[nodiscard]] std::vector<double> weightsAt(const std::vector<std::pair<int, int>>& levelOfPredictor) const;
};

} // namespace halocline
