#pragma once

#include "compute/statistics/design_matrix.h"

namespace halocline {

/// What a test holds to be zero.
struct Hypothesis {
    std::string name;
    Vectors weights; ///< Of the design's columns. A contrast has one row.
    ModelTerm involved; ///< The predictors that it names.
    bool isSigned = false;
};

Hypothesis hypothesisOfTerm(const DesignMatrix& design, const ModelTerm& term);

/// Reads "group", "group:sex" or "mean". Throws UsageError, which lists the terms.
Hypothesis parseTest(const DesignMatrix& design, const std::string& text);

/// Reads "patient - control", "age", "mean", "0.5*a + 0.5*b - c" or "patient:age - control:age". A level that several
/// factors have is written as "group[patient]". Throws UsageError.
Hypothesis parseContrast(const DesignMatrix& design, const std::string& text);

} // namespace halocline
