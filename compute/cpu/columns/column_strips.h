#pragma once

#include "compute/cpu/columns/column_ops.h"
#include "compute/cpu/parallel.h"
#include "compute/cpu/rows/row_evaluator.h"

namespace halocline {

/// Cuts the columns of a kernel into strips of neighbours, which go down their axis together, one in each lane.
class ColumnStrips {
public:
    /// A kernel whose only axis is that of its column gains one of a single point.
    ColumnStrips(Kernel kernel, std::size_t axis, Index widest, bool takesSingles)
        : m_kernel(withSecondAxis(std::move(kernel)))
        , m_axis(axis)
        , m_plan(m_kernel, acrossOf(m_kernel, axis), formsOf(m_kernel, acrossOf(m_kernel, axis), takesSingles))
        , m_rows(m_kernel.extents, [&](std::size_t other) { return other != axis && other != m_plan.axis; })
        , m_perRow(ceilDiv(m_kernel.extents[m_plan.axis], std::min(widest, m_plan.block)))
        , m_width(std::min(ceilDiv(m_kernel.extents[m_plan.axis], 8 * m_perRow) * 8, m_plan.block))
    {
        m_perRow = ceilDiv(m_kernel.extents[m_plan.axis], m_width);
    }

    [[nodiscard]] Index count() const { return m_rows.count() * m_perRow; }
    [[nodiscard]] Index widest() const { return m_width; }

    /// From one column of a strip to the next.
    [[nodiscard]] Index stride(const Shape& strides) const
    {
        return m_plan.axis < strides.size() ? strides[m_plan.axis] : 1;
    }

    /// Evaluates strips for one thread.
    class Reader {
    public:
        explicit Reader(const ColumnStrips& strips)
            : m_strips(strips)
            , m_evaluator(strips.m_plan, strips.m_axis, true)
            , m_index(strips.m_kernel.extents.size())
        {
        }

        void open(Index strip)
        {
            m_strips.m_rows.set(m_index, strip / m_strips.m_perRow);
            m_begin = m_index[m_strips.m_plan.axis] = strip % m_strips.m_perRow * m_strips.m_width;
            m_width = std::min(m_strips.m_width, m_strips.m_kernel.extents[m_strips.m_plan.axis] - m_begin);
        }

        [[nodiscard]] Index width() const { return m_width; }

        /// Where the top of the strip's first column lies in an array.
        [[nodiscard]] Index start(const Shape& strides) const
        {
            Index offset = 0;
            for (std::size_t axis = 0; axis < strides.size(); ++axis)
                offset += axis == m_strips.m_axis ? 0 : m_index[axis] * strides[axis];
            return offset;
        }

        /// Puts the first two outputs into `step`.
        void evaluate(Index level, ColumnStep& step)
        {
            m_index[m_strips.m_axis] = level;
            m_evaluator.seek(m_index);
            m_evaluator.evaluate(m_begin, m_width);
            const std::size_t second = std::min<std::size_t>(m_strips.m_plan.outputs.size() - 1, 1);
            step.calls = {m_evaluator.call(0, step.out), m_evaluator.call(second, step.out)};
            step.a = output(0);
            step.b = output(second);
            step.singles = {singlesOf(0), singlesOf(second)};
        }

        [[nodiscard]] const double* output(std::size_t index) const
        {
            return static_cast<const double*>(m_evaluator.output(index));
        }

        void copyFirstOutput(double* out) const
        {
            for (Index i = 0; i < m_width; ++i)
                out[i] = m_evaluator.value(0, i);
        }

    private:
        [[nodiscard]] const float* singlesOf(std::size_t index) const
        {
            return m_evaluator.holdsFloats(index) ? static_cast<const float*>(m_evaluator.output(index)) : nullptr;
        }

        const ColumnStrips& m_strips;
        RowEvaluator m_evaluator;
        Shape m_index;
        Index m_begin = 0;
        Index m_width = 0;
    };

private:
    static Kernel withSecondAxis(Kernel kernel)
    {
        if (kernel.extents.size() > 1)
            return kernel;
        kernel.extents.push_back(1);
        for (Operand& operand : kernel.operands)
            operand.walks.emplace_back(1, 0, 0);
        return kernel;
    }

    static std::vector<RowPlan::Form> formsOf(const Kernel& kernel, std::size_t across, bool takesSingles)
    {
        const std::vector<bool> varies = kernel.variesAlong(across);
        std::vector<RowPlan::Form> forms;
        for (const ValueId output : kernel.program->outputs)
            forms.push_back(takesSingles && varies[output] ? RowPlan::Form::AnyKind : RowPlan::Form::Doubles);
        return forms;
    }

    /// The fastest other axis, but a long one before one of a single point.
    static std::size_t acrossOf(const Kernel& kernel, std::size_t axis)
    {
        std::size_t across = axis == 0 ? 1 : 0;
        for (std::size_t other = 0; other < kernel.extents.size(); ++other)
            across = other != axis && kernel.extents[other] > 1 ? other : across;
        return across;
    }

    Kernel m_kernel;
    std::size_t m_axis;
    RowPlan m_plan;
    AxisCounter m_rows;
    Index m_perRow;
    Index m_width;
};

} // namespace halocline
