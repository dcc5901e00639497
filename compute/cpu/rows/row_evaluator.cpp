#include "compute/cpu/rows/row_evaluator.h"

#include <algorithm>
#include <bit>

namespace halocline {
namespace {

Index elementBytes(const Operand& operand)
{
    return operand.single ? 4 : 8;
}

double valueAt(const char* address, bool single)
{
    return single ? *reinterpret_cast<const float*>(address) : *reinterpret_cast<const double*>(address);
}

void evaluateEach(const Operation& function, const RowCall& call)
{
    const auto* a = static_cast<const double*>(call.a);
    const auto* b = static_cast<const double*>(call.b ? call.b : call.a);
    for (Index i = 0; i < call.count; ++i)
        call.out[i] = function.evaluate(a[i], b[i], 0);
}

} // namespace

RowEvaluator::RowEvaluator(const RowPlan& plan, std::size_t nextAxis, bool downColumns)
    : m_plan(plan)
    , m_kernel(plan.kernel)
    , m_downColumns(downColumns)
    // The extra cache line keeps registers from falling into the same cache sets.
    , m_registerStride(ceilDiv(plan.block, 8) * 8 + 8)
    , m_registers(hwy::AllocateAligned<double>(m_registerStride * std::max(plan.registers, 1)))
    , m_uniforms(plan.slots.size() + 1)
    , m_pointers(plan.slots.size() + 1)
    , m_rows(m_kernel.operands.size())
    , m_copy{mapFunction(Op::Load, RowKind::Doubles, {}), mapFunction(Op::Load, RowKind::Floats, {})}
{
    for (int slot = 0; slot < std::ssize(plan.slots); ++slot) {
        if (plan.slots[slot].vectorRegister >= 0) {
            m_pointers[slot + 1] = registerOf(slot);
        } else if (plan.slots[slot].kind == RowKind::Uniform) {
            m_uniforms[slot + 1] = m_kernel.program->code[slot].constant();
            m_pointers[slot + 1] = &m_uniforms[slot + 1];
        }
    }
    planSeeks();
    planFetches(nextAxis);
}

void RowEvaluator::planSeeks()
{
    for (const Operand& operand : m_kernel.operands) {
        for (std::size_t axis = 0; axis < operand.walks.size(); ++axis) {
            const std::vector<Walk::Run>& runs = operand.walks[axis].runs();
            if (axis != m_plan.axis && runs.size() > 1)
                m_brokenWalks.push_back({m_origins.size(), axis, elementBytes(operand)});
            else if (axis != m_plan.axis && runs[0].step != 0)
                m_strides.push_back({m_origins.size(), axis, runs[0].step * elementBytes(operand)});
        }
        m_origins.push_back(static_cast<const char*>(operand.data));
    }
}

bool RowEvaluator::isFetchedByReader(int operand) const
{
    const auto loadsIt = [&](int slot) {
        return std::ranges::count(m_plan.inPlace, slot) > 0 && m_kernel.program->code[slot].slot == operand;
    };
    return std::ranges::any_of(m_plan.outputs, [&](const RowPlan::Reading& output) {
        return output.fetchesItself && std::ranges::any_of(output.in, loadsIt);
    });
}

void RowEvaluator::planFetches(std::size_t nextAxis)
{
    std::vector<int> streams;
    for (int index = 0; index < std::ssize(m_kernel.operands); ++index) {
        const Operand& operand = m_kernel.operands[index];
        const auto longest = [](const Walk& walk) { return std::ranges::max(walk.runs(), {}, &Walk::Run::count); };
        m_nextRow.push_back(longest(operand.walks[nextAxis]).step);
        if (longest(operand.walks[m_plan.axis]).step == 1 && m_nextRow.back() != 0 && !isFetchedByReader(index))
            streams.push_back(index);
    }
    m_fetches.resize(m_plan.steps.size() + m_plan.outputs.size());
    // Only calls that run along the whole row can fetch.
    std::vector<std::size_t> calls;
    for (std::size_t step = 0; step < m_plan.steps.size(); ++step)
        if (m_plan.steps[step].function)
            calls.push_back(step);
    for (std::size_t output = 0; output < m_plan.outputs.size(); ++output)
        if (const RowPlan::Reading& reading = m_plan.outputs[output];
            !reading.fetchesItself && (reading.in[1] >= 0 || m_plan.kindOf(output) != RowKind::Uniform))
            calls.push_back(m_plan.steps.size() + output);
    if (streams.empty())
        return;
    const Index spread = std::max<Index>(std::ssize(calls) / std::ssize(streams), 1);
    const auto parts = std::min<Index>(static_cast<Index>(std::bit_floor(static_cast<std::size_t>(spread))), 4);
    const Index shares = std::min(parts * std::ssize(streams), std::ssize(calls));
    for (Index share = 0; share < shares; ++share) {
        const int operand = streams[share / parts];
        m_fetches[calls[share * std::ssize(calls) / shares]]
            = {operand, elementBytes(m_kernel.operands[operand]), share % parts, parts};
    }
}

void RowEvaluator::seek(const Shape& index)
{
    for (std::size_t operand = 0; operand < m_rows.size(); ++operand)
        m_rows[operand] = m_origins[operand];
    for (const auto& [operand, axis, bytes] : m_strides)
        m_rows[operand] += index[axis] * bytes;
    for (const auto& [operand, axis, bytes] : m_brokenWalks)
        m_rows[operand] += m_kernel.operands[operand].walks[axis].at(index[axis]) * bytes;
    for (const ValueId value : m_plan.uniforms) {
        const auto& [op, args, slot, bits] = m_kernel.program->code[value];
        m_uniforms[value + 1]
            = op == Op::Load
                  ? valueAt(m_rows[slot], m_kernel.operands[slot].single)
                  : operation(op).evaluate(m_uniforms[args[0] + 1], m_uniforms[args[1] + 1], m_uniforms[args[2] + 1]);
    }
}

Lookahead RowEvaluator::lookahead(const Shape& index, Index count, Index rows)
{
    const auto fetch = std::ranges::find_if(m_fetches, [](const Fetch& each) { return each.operand >= 0; });
    if (fetch == m_fetches.end())
        return {};
    seek(index);
    const Index bytes = fetch->elementBytes;
    const Index first = m_kernel.operands[fetch->operand].walks[m_plan.axis].at(index[m_plan.axis]);
    return {m_rows[fetch->operand] + first * bytes, count * bytes, m_nextRow[fetch->operand] * bytes, rows};
}

std::optional<Index> RowEvaluator::evenStride(std::size_t output, std::size_t axis) const
{
    return strideOfSlot(m_plan.outputs[output].in[0], axis);
}

std::optional<RowRun::Strides> RowEvaluator::evenStrides(std::size_t output, std::size_t axis) const
{
    const std::vector<bool> varies = m_kernel.variesAlong(axis);
    RowRun::Strides strides{};
    for (std::size_t i = 0; i < strides.size(); ++i) {
        const int slot = m_plan.outputs[output].in[i];
        if (slot < 0 || (slot < std::ssize(varies) && !varies[slot]))
            continue;
        const std::optional<Index> stride = strideOfSlot(slot, axis);
        if (!stride)
            return std::nullopt;
        strides[i] = *stride;
    }
    return strides;
}

std::optional<Index> RowEvaluator::strideOfSlot(int slot, std::size_t axis) const
{
    if (std::ranges::count(m_plan.inPlace, slot) == 0)
        return std::nullopt;
    const Operand& operand = m_kernel.operands[m_kernel.program->code[slot].slot];
    const std::vector<Walk::Run>& runs = operand.walks[axis].runs();
    return runs.size() == 1 ? std::optional(runs[0].step * elementBytes(operand)) : std::nullopt;
}

void RowEvaluator::evaluate(Index begin, Index count)
{
    m_begin = begin;
    m_count = count;
    m_lastBlock = begin + count == m_kernel.extents[m_plan.axis];
    for (const ValueId value : m_plan.inPlace) {
        const int slot = m_kernel.program->code[value].slot;
        m_pointers[value + 1] = m_rows[slot] + begin * elementBytes(m_kernel.operands[slot]);
    }
    for (std::size_t index = 0; index < m_plan.steps.size(); ++index) {
        const RowPlan::Step& step = m_plan.steps[index];
        if (step.function)
            step.function(callFor(index, step.in, registerOf(step.out)));
        else if (step.gathered >= 0)
            gather(step.gathered, registerOf(step.out));
        else
            evaluateEach(operation(step.op), callFor(index, step.in, registerOf(step.out)));
    }
}

void RowEvaluator::gather(int operand, double* out) const
{
    const Operand& source = m_kernel.operands[operand];
    const Index bytes = elementBytes(source);
    Index position = 0;
    for (const Walk::Run& run : source.walks[m_plan.axis].runs()) {
        const Index from = std::max(position, m_begin);
        const Index count = std::min(position + run.count, m_begin + m_count) - from;
        const Index skipped = from - std::exchange(position, position + run.count);
        if (count <= 0)
            continue;
        const char* first = m_rows[operand] + (run.start + skipped * run.step) * bytes;
        double* target = out + (from - m_begin);
        if (run.step == 1)
            m_copy[source.single ? 1 : 0](
                {first, nullptr, nullptr, target, count, first + m_nextRow[operand] * bytes, 8 * bytes});
        else
            for (Index i = 0; i < count; ++i)
                target[i] = valueAt(first + i * run.step * bytes, source.single);
    }
}

} // namespace halocline
