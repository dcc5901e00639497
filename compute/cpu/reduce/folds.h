#pragma once

#include "compute/cpu/rows/row_plan.h"

namespace halocline {

inline double combineTotals(Reduction reduction, double total, double next)
{
    switch (reduction) {
    case Reduction::Sum: return total + next;
    case Reduction::Min: return std::min(total, next);
    case Reduction::Max: return std::max(total, next);
    default: return total;
    }
}

/// The calls that turn each evaluated row of a reduction into totals. The last step of a sum is never stored: it is
/// taken as the sum is. One call may also serve several outputs.
class Folds {
public:
    /// `task` must outlive this.
    explicit Folds(const ReduceTask& task);

    /// Its outputs are the calls' arguments.
    [[nodiscard]] const RowPlan& plan() const { return m_plan; }

    struct Call {
        RowFunction function = nullptr;
        Reduction reduction = Reduction::Sum;
        std::size_t firstTotal = 0;
        bool takesRuns = false;
    };

    [[nodiscard]] const std::vector<Call>& calls() const { return m_calls; }
    [[nodiscard]] std::size_t totals() const { return m_totals; }
    [[nodiscard]] std::size_t totalOf(std::size_t output) const { return m_totalOf[output]; }

private:
    enum class Kind { Plain, WhereValid, Moments, ValidMoments, ValidBeside };

    void chooseMoments(const ReduceTask& task);
    std::size_t chooseFor(const ReduceTask& task, std::size_t output);
    std::optional<std::size_t> chooseValidMoments(const ReduceTask& task, ValueId witness, ValueId term);
    std::vector<RowPlan::Reading> choose(const ReduceTask& task);
    std::size_t add(Kind kind, const RowPlan::Reading& reading, Reduction reduction, std::size_t totals);
    [[nodiscard]] RowFunction functionOf(std::size_t call, bool keepRow) const;

    std::vector<bool> m_varies;
    std::vector<Call> m_calls;
    std::vector<Kind> m_kinds;
    std::vector<RowPlan::Reading> m_readings;
    std::map<std::pair<ValueId, ValueId>, std::size_t> m_moments; ///< The total of each term, by its factors.
    std::map<std::pair<Kind, RowPlan::Inputs>, std::size_t> m_validMoments; ///< The first total of each such call.
    std::vector<std::size_t> m_totalOf;
    std::size_t m_totals = 0;
    RowPlan m_plan;
};

} // namespace halocline
