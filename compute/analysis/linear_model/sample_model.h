#pragma once

#include "compute/analysis/linear_model/sample_tables.h"
#include "compute/statistics/design_matrix.h"
#include "compute/statistics/rearrangements.h"

namespace halocline {

/// Below this, both tests reject far too often unless the noise is exactly normal and equal.
constexpr Index smallGroup = 5;

/// A request's model, on the samples that have all of its columns.
struct SampleModel {
    std::vector<int> samples;
    DesignMatrix matrix;
    int subjects = -1; ///< The predictor that makes the blocks, if it is in the model.
};

/// --model, or else `grouping` if there is one, and then the covariates and the subjects. Says in `remarks` how each
/// column was taken, and who is left out. Throws Error and UsageError.
SampleModel sampleModelOf(const SampleTables& tables, const Request& request, std::optional<Predictor> grouping,
                          Result& remarks);

/// The blocks of some samples, and how the request wants them moved. It has no kinds yet. Throws Error.
Exchangeability exchangeabilityOf(const SampleTables& tables, const Request& request, std::span<const int> samples);

/// Throws Error if shuffles would move whole blocks that differ in size.
void requireEqualBlocks(const Exchangeability& scheme, const Request& request);

} // namespace halocline
