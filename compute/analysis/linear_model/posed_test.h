#pragma once

#include "compute/analysis/linear_model/sample_tables.h"

namespace halocline {

/// A design matrix and what is tested of it, with the samples in their own order.
struct PosedTest {
    ModelReport report;
    Vectors weights; ///< Of the report's columns, as in Hypothesis.
    bool isSigned = false;
    bool hasOneFactor = false; ///< It concerns the levels of one factor, which are the report's groups.
    bool isOneWay = false; ///< It is that factor's F, and the factor is in no interaction.
    std::string method; ///< What follows "F of the quantity".
    std::string ifNotEstimable; ///< The message for that case.
};

// Both add their notes and warnings to `remarks`, and throw Error and UsageError.

/// From --model or --column, with --test or --contrast.
PosedTest posedByModel(const SampleTables& tables, const Request& request, Result& remarks);

/// From --design and --contrasts.
PosedTest posedByFsl(const SampleTables& tables, const Request& request, Result& remarks);

} // namespace halocline
