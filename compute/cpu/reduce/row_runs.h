#pragma once

#include "compute/cpu/reduce/folds.h"
#include "compute/cpu/rows/row_evaluator.h"

namespace halocline {

/// Where every fold reads its fields in place, each can take a run of rows before the next fold begins. Memory then
/// serves a few long streams at a time, which is faster than many short ones.
class RowRuns {
public:
    /// The runs go along `axis`. Without `allowed`, each is a single row.
    RowRuns(const Folds& folds, const RowEvaluator& rows, std::size_t axis, bool allowed);

    [[nodiscard]] Index longest() const { return m_longest; }

    /// Adds `count` rows, from the one that `rows` has just evaluated, to the totals of one call.
    void fold(const RowEvaluator& rows, std::size_t call, Index count, double* totals) const
    {
        if (count == 1)
            m_folds.calls()[call].function(rows.call(call, totals));
        else
            foldSeveral(rows, call, count, totals, 0);
    }

    /// Likewise, and the totals of each row lie `totalsStride` after those of the one before.
    void foldSeveral(const RowEvaluator& rows, std::size_t call, Index count, double* totals, Index totalsStride) const;

private:
    const Folds& m_folds;
    std::vector<RowRun::Strides> m_strides;
    Index m_longest = 1;
};

} // namespace halocline
