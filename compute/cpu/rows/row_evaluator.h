#pragma once

#include "compute/cpu/rows/lookahead.h"
#include "compute/cpu/rows/row_plan.h"

#include <hwy/aligned_allocator.h>

namespace halocline {

/// Runs a RowPlan for one thread.
class RowEvaluator {
public:
    /// `nextAxis` is the axis along which the caller moves from row to row; those rows are fetched ahead.
    /// `downColumns` says that it takes the same block of each row, rather than every block of one.
    RowEvaluator(const RowPlan& plan, std::size_t nextAxis, bool downColumns = false);

    /// Moves to the row through `index`, whose entry for the row's own axis is ignored.
    void seek(const Shape& index);

    /// Evaluates at most `plan.block` elements of the row.
    void evaluate(Index begin, Index count);

    /// `count` elements of each of `rows` rows from `index` on, in the first operand that streams. It seeks there.
    [[nodiscard]] Lookahead lookahead(const Shape& index, Index count, Index rows);

    /// The bytes from one row of an output to the next along `axis`, if it is a field read in place and that is even.
    [[nodiscard]] std::optional<Index> evenStride(std::size_t output, std::size_t axis) const;

    /// The same for all of an output's inputs, which may also be values that do not change along `axis`.
    [[nodiscard]] std::optional<RowRun::Strides> evenStrides(std::size_t output, std::size_t axis) const;

    /// The arguments for a function that reads an output of the last evaluation into `target`.
    [[nodiscard]] RowCall call(std::size_t output, double* target) const
    {
        return callFor(m_plan.steps.size() + output, m_plan.outputs[output].in, target);
    }

    /// An output of the last evaluation, held as its slot's kind says.
    [[nodiscard]] const void* output(std::size_t index) const { return m_pointers[m_plan.outputs[index].in[0] + 1]; }

    [[nodiscard]] bool holdsFloats(std::size_t index) const { return m_plan.kindOf(index) == RowKind::Floats; }
    /// Element i of an output, of whatever kind.
    [[nodiscard]] double value(std::size_t index, Index i) const
    {
        const Index place = m_plan.kindOf(index) == RowKind::Uniform ? 0 : i;
        return holdsFloats(index) ? static_cast<const float*>(output(index))[place]
                                  : static_cast<const double*>(output(index))[place];
    }

private:
    /// A block of a row passes in less time than memory takes to answer.
    static constexpr Index rowsAhead = 4;

    /// One call's share of fetching the next block of one operand.
    struct Fetch {
        int operand = -1;
        Index elementBytes = 0;
        Index part = 0;
        Index parts = 1;
    };

    [[nodiscard]] RowCall callFor(std::size_t callIndex, const RowPlan::Inputs& in, double* out) const
    {
        RowCall call{m_pointers[in[0] + 1],
                     m_pointers[in[1] + 1],
                     m_pointers[in[2] + 1],
                     out,
                     m_count,
                     reinterpret_cast<const char*>(out),
                     0,
                     m_pointers[in[3] + 1],
                     m_pointers[in[4] + 1],
                     m_pointers[in[5] + 1]};
        if (const Fetch& fetch = m_fetches[callIndex]; fetch.operand >= 0) {
            call.aheadBytes = fetch.elementBytes * 8 / fetch.parts;
            const Index nextRow = m_nextRow[fetch.operand];
            const bool leavesRow = m_downColumns || (m_begin == 0 && m_lastBlock);
            const Index ahead = leavesRow ? m_begin + rowsAhead * nextRow : m_lastBlock ? nextRow : m_begin + m_count;
            call.ahead
                = m_rows[fetch.operand] + ahead * fetch.elementBytes + fetch.part * call.aheadBytes * (m_count >> 3);
        }
        return call;
    }

    /// A walk of one run, which moves a row by `bytes` for each step along `axis`.
    struct Stride {
        std::size_t operand = 0;
        std::size_t axis = 0;
        Index bytes = 0;
    };

    [[nodiscard]] std::optional<Index> strideOfSlot(int slot, std::size_t axis) const;
    void planSeeks();
    void planFetches(std::size_t nextAxis);
    [[nodiscard]] bool isFetchedByReader(int operand) const;
    void gather(int operand, double* out) const;
    [[nodiscard]] double* registerOf(int slot) const
    {
        return m_registers.get() + m_plan.slots[slot].vectorRegister * m_registerStride;
    }

    const RowPlan& m_plan;
    const Kernel& m_kernel;
    bool m_downColumns;
    Index m_registerStride;
    hwy::AlignedFreeUniquePtr<double[]> m_registers;
    std::vector<double> m_uniforms;
    std::vector<const void*> m_pointers; ///< By slot + 1, so that an absent operand finds null.
    std::vector<const char*> m_origins, m_rows;
    std::vector<Stride> m_strides;
    std::vector<Stride> m_brokenWalks; ///< Those of several runs, with the bytes of an element.
    std::vector<Index> m_nextRow;
    std::vector<Fetch> m_fetches;
    std::array<RowFunction, 2> m_copy; ///< From doubles, and from floats.
    Index m_begin = 0;
    Index m_count = 0;
    bool m_lastBlock = false;
};

} // namespace halocline
