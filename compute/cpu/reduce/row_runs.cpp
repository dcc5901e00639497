#include "compute/cpu/reduce/row_runs.h"

#include <algorithm>

namespace halocline {
namespace {

/// Of one field. The runs of several stay in the L2 cache for the calls that share them.
constexpr Index pointsPerRun = 8192;
/// A call that goes down the columns of a run reads each row as a stream of its own.
constexpr Index rowsInRegisters = 8;
constexpr Index bytesAhead = 2048;

} // namespace

RowRuns::RowRuns(const Folds& folds, const RowEvaluator& rows, std::size_t axis, bool allowed)
    : m_folds(folds)
{
    if (!allowed || !folds.plan().steps.empty())
        return;
    for (std::size_t call = 0; call < folds.calls().size(); ++call) {
        const auto strides = rows.evenStrides(call, axis);
        if (!strides)
            return;
        m_strides.push_back(*strides);
    }
    const bool inRegisters = std::ranges::any_of(folds.calls(), &Folds::Call::takesRuns);
    m_longest = inRegisters ? rowsInRegisters : std::max<Index>(pointsPerRun / folds.plan().block, 1);
}

void RowRuns::foldSeveral(const RowEvaluator& rows, std::size_t call, Index count, double* totals,
                          Index totalsStride) const
{
    const Folds::Call& fold = m_folds.calls()[call];
    const RowRun run{count, m_strides[call]};
    RowCall row = rows.call(call, totals);
    row.run = &run;
    if (fold.takesRuns)
        return fold.function(row);
    row.aheadBytes = run.strides[0] == 0 ? 0 : rows.holdsFloats(call) ? 32 : 64;
    const Index rowBytes = row.count * row.aheadBytes / 8;
    const Index ahead = run.strides[0] * ceilDiv(bytesAhead, std::max<Index>(rowBytes, 1));
    for (; count > 0; --count, row.out += totalsStride) {
        row.ahead = static_cast<const char*>(row.a) + ahead;
        fold.function(row);
        for (std::size_t i = 0; const void** input : {&row.a, &row.b, &row.c, &row.d, &row.s, &row.t})
            *input = static_cast<const char*>(*input) + run.strides[i++];
    }
}

} // namespace halocline
