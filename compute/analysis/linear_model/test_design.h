#pragma once

#include "compute/analysis/linear_model/sample_model.h"
#include "compute/statistics/model_basis.h"

namespace halocline {

/// All that the test at a voxel and its shuffles need. Vectors follow `samples`.
struct TestDesign {
    std::vector<int> samples; ///< Sorted by group, if one factor is tested.
    std::vector<int> groupStarts; ///< Within them, for a one-way test; and otherwise of one group of all.
    ModelBasis basis;
    Exchangeability scheme;
    Index leastSamples = 0;
    bool welch = false;
    bool isSigned = false;
    Tail tail = Tail::Both;

    /// The F of a factor that is in no interaction, which sums over its groups give fastest.
    [[nodiscard]] bool isOneWay() const { return groupStarts.size() > 2; }

    /// −1 where negative values are the ones that count.
    [[nodiscard]] double direction() const { return tail == Tail::Less ? -1 : 1; }

    /// How many of the basis's rows keep their span in every rearrangement.
    [[nodiscard]] Index fixedRows() const;
};

/// Of a request with at most one grouping. Gives `result` the method, the model, and its remarks on them. Throws Error
/// and UsageError, before any image is read.
TestDesign testDesignOf(const SampleTables& tables, const Request& request, const std::string& quantity,
                        Result& result);

} // namespace halocline
