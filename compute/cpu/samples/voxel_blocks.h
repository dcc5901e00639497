#pragma once

#include "compute/cpu/parallel.h"
#include "compute/cpu/rows/row_evaluator.h"
#include "compute/device/sample_tasks.h"

namespace halocline {

/// Cuts the voxels of a task into blocks along memory, and evaluates any sample of one.
class VoxelBlocks {
public:
    VoxelBlocks(const SampleKernel& task, Index longest)
        : m_task(task)
        , m_plan(task.kernel, axisOf(task),
                 {task.kernel.variesAlong(axisOf(task))[task.kernel.program->outputs[0]] ? RowPlan::Form::AnyKind
                                                                                         : RowPlan::Form::Doubles})
        , m_rows(task.kernel.extents, [&](std::size_t axis) { return axis != m_plan.axis && axis != task.sampleAxis; })
        , m_extent(task.kernel.extents[m_plan.axis])
        , m_length(std::min({longest, m_plan.block, areScattered(task) ? longestScattered : longest}))
    {
    }

    [[nodiscard]] Index count() const { return m_rows.count() * ceilDiv(m_extent, m_length); }
    [[nodiscard]] Index length() const { return m_length; }
    [[nodiscard]] bool holdsFloats() const { return m_plan.kindOf(0) == RowKind::Floats; }

    /// For one thread. A row stays valid until its next call.
    class Reader {
    public:
        explicit Reader(const VoxelBlocks& blocks)
            : m_blocks(blocks)
            , m_evaluator(blocks.m_plan, blocks.m_task.sampleAxis, true)
            , m_index(blocks.m_task.kernel.extents.size())
        {
        }

        /// Returns the block's voxels.
        Range open(Index block)
        {
            const auto [row, part] = std::div(block, ceilDiv(m_blocks.m_extent, m_blocks.m_length));
            m_blocks.m_rows.set(m_index, row);
            m_range = {part * m_blocks.m_length, std::min((part + 1) * m_blocks.m_length, m_blocks.m_extent)};
            return {row * m_blocks.m_extent + m_range.begin, row * m_blocks.m_extent + m_range.end};
        }

        const void* row(Index position)
        {
            m_index[m_blocks.m_task.sampleAxis] = m_blocks.m_task.samples[position];
            m_evaluator.seek(m_index);
            m_evaluator.evaluate(m_range.begin, m_range.size());
            return m_evaluator.output(0);
        }

        void copyRow(Index position, double* out)
        {
            if (const void* values = row(position); m_blocks.holdsFloats())
                std::copy_n(static_cast<const float*>(values), m_range.size(), out);
            else
                std::copy_n(static_cast<const double*>(values), m_range.size(), out);
        }

    private:
        const VoxelBlocks& m_blocks;
        RowEvaluator m_evaluator;
        Shape m_index;
        Range m_range;
    };

private:
    /// In Fortran order each voxel has a cache line of its own, which must last until the next samples are read.
    static constexpr Index longestScattered = 240;

    static bool areScattered(const SampleKernel& task)
    {
        return std::ranges::any_of(task.kernel.operands, [&](const Operand& operand) {
            return std::abs(operand.walks[axisOf(task)].runs()[0].step) > 1;
        });
    }

    static std::size_t axisOf(const SampleKernel& task)
    {
        const std::size_t last = task.kernel.extents.size() - 1;
        return last == task.sampleAxis ? last - 1 : last;
    }

    const SampleKernel& m_task;
    RowPlan m_plan;
    AxisCounter m_rows;
    Index m_extent;
    Index m_length;
};

} // namespace halocline
