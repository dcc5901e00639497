#include "compute/cpu/rows/row_plan.h"

#include <algorithm>

namespace halocline {
namespace {

constexpr Index cacheBytes = Index{32} << 10;
constexpr Index shortestBlock = 256;
constexpr Index longestBlock = 2048;
constexpr Index blockMultiple = 4 * maxLanes;

std::vector<RowPlan::Reading> readingsOf(const Program& program, const std::vector<RowPlan::Form>& forms)
{
    std::vector<RowPlan::Reading> readings;
    for (const ValueId output : program.outputs)
        readings.push_back({{output, -1, -1, -1, -1, -1}, forms[readings.size()] == RowPlan::Form::Doubles});
    return readings;
}

class Planner {
public:
    explicit Planner(RowPlan& plan)
        : m_plan(plan)
        , m_code(plan.kernel.program->code)
        , m_varies(plan.kernel.variesAlong(plan.axis))
        , m_needed(m_code.size())
    {
        plan.slots.resize(m_code.size());
    }

    void plan()
    {
        markNeeded();
        for (ValueId value = 0; value < std::ssize(m_code); ++value)
            if (m_needed[value])
                place(value);
        for (RowPlan::Reading& output : m_plan.outputs)
            if (output.asDoubles)
                output.in[0] = asDoubles(output.in[0]);
        assignRegisters();
    }

private:
    void markNeeded()
    {
        for (const RowPlan::Reading& output : m_plan.outputs)
            for (const ValueId value : output.in)
                if (value != noValue)
                    m_needed[value] = true;
        for (auto value = static_cast<ValueId>(m_code.size()); value-- > 0;) {
            const auto curl = curlAt(value);
            for (const ValueId arg : curl ? std::span<const ValueId>(*curl) : m_code[value].operands())
                m_needed[arg] = m_needed[arg] || m_needed[value];
        }
    }

    /// The a, b and s of (a − b)·s, where only s is uniform.
    [[nodiscard]] std::optional<std::array<ValueId, 3>> slopeAt(ValueId value) const
    {
        if (m_code[value].op != Op::Multiply)
            return std::nullopt;
        auto [difference, scale, unused] = m_code[value].args;
        if (m_varies[scale])
            std::swap(difference, scale);
        const auto [a, b, none] = m_code[difference].args;
        const bool fits = !m_varies[scale] && m_code[difference].op == Op::Subtract && m_varies[a] && m_varies[b];
        return fits ? std::optional(std::array{a, b, scale}) : std::nullopt;
    }

    /// The inputs of `curlFunction`, if the value is the sum or the difference of two slopes. One call then does the
    /// work of five.
    [[nodiscard]] std::optional<RowPlan::Inputs> curlAt(ValueId value) const
    {
        const Instruction& instruction = m_code[value];
        if (instruction.op != Op::Add && instruction.op != Op::Subtract)
            return std::nullopt;
        const auto first = slopeAt(instruction.args[0]);
        auto second = slopeAt(instruction.args[1]);
        if (!first || !second)
            return std::nullopt;
        if (instruction.op == Op::Add)
            std::swap((*second)[0], (*second)[1]);
        return RowPlan::Inputs{(*first)[0], (*first)[1], (*second)[0], (*second)[1], (*first)[2], (*second)[2]};
    }

    void place(ValueId value)
    {
        const Instruction& instruction = m_code[value];
        if (!m_varies[value]) {
            m_plan.slots[value].kind = RowKind::Uniform;
            if (instruction.op != Op::Constant)
                m_plan.uniforms.push_back(value);
        } else if (instruction.op == Op::Load) {
            placeLoad(value);
        } else if (const auto in = curlAt(value)) {
            const std::array kinds{kindOf((*in)[0]), kindOf((*in)[1]), kindOf((*in)[2]), kindOf((*in)[3])};
            m_plan.steps.push_back({.op = instruction.op, .function = curlFunction(kinds), .in = *in, .out = value});
        } else {
            RowPlan::Step step{.op = instruction.op, .out = value};
            for (std::size_t i = 0; i < instruction.operands().size(); ++i)
                step.in[i] = takesAnyKind(step.op) ? instruction.args[i] : asDoubles(instruction.args[i]);
            step.function = mapFunction(step.op, kindOf(step.in[0]), kindOf(step.in[1]));
            m_plan.steps.push_back(step);
        }
    }

    void placeLoad(ValueId value)
    {
        const Operand& operand = m_plan.kernel.operands[m_code[value].slot];
        const auto& runs = operand.walks[m_plan.axis].runs();
        if (runs.size() == 1 && runs[0].step == 1) {
            m_plan.slots[value].kind = operand.single ? RowKind::Floats : RowKind::Doubles;
            m_plan.inPlace.push_back(value);
        } else {
            m_plan.steps.push_back({.out = value, .gathered = m_code[value].slot});
        }
    }

    int asDoubles(int slot)
    {
        if (kindOf(slot) == RowKind::Doubles)
            return slot;
        const auto [copy, isNew] = m_copies.try_emplace(slot, static_cast<int>(m_plan.slots.size()));
        if (isNew) {
            m_plan.slots.emplace_back();
            m_plan.steps.push_back({.function = mapFunction(Op::Load, kindOf(slot), {}),
                                    .in = {slot, -1, -1, -1, -1, -1},
                                    .out = copy->second});
        }
        return copy->second;
    }

    /// A register is free again after the last step that reads it.
    void assignRegisters()
    {
        const std::size_t end = m_plan.steps.size();
        std::map<int, std::size_t> lastUse;
        for (std::size_t index = 0; index < end; ++index)
            for (const int slot : m_plan.steps[index].in)
                lastUse[slot] = index;
        for (const RowPlan::Reading& output : m_plan.outputs)
            for (const int slot : output.in)
                lastUse[slot] = end;
        std::vector<int> idle;
        for (std::size_t index = 0; index < end; ++index) {
            for (const int slot : m_plan.steps[index].in)
                if (slot >= 0 && m_plan.slots[slot].vectorRegister >= 0 && lastUse[slot] == index) {
                    idle.push_back(m_plan.slots[slot].vectorRegister);
                    lastUse[slot] = end;
                }
            if (idle.empty())
                idle.push_back(m_plan.registers++);
            m_plan.slots[m_plan.steps[index].out].vectorRegister = idle.back();
            idle.pop_back();
        }
    }

    [[nodiscard]] RowKind kindOf(int slot) const { return slot < 0 ? RowKind::Doubles : m_plan.slots[slot].kind; }

    RowPlan& m_plan;
    const std::vector<Instruction>& m_code;
    std::vector<bool> m_varies;
    std::vector<bool> m_needed;
    std::map<int, int> m_copies;
};

} // namespace

RowPlan::RowPlan(const Kernel& kernel, std::size_t axis, const std::vector<Form>& forms)
    : RowPlan(kernel, axis, readingsOf(*kernel.program, forms))
{
}

RowPlan::RowPlan(const Kernel& kernel, std::size_t axis, std::vector<Reading> readings)
    : kernel(kernel)
    , axis(axis)
    , outputs(std::move(readings))
{
    Planner(*this).plan();
    const Index fitting = cacheBytes / (8 * std::max<Index>(registers + std::ssize(inPlace), 1));
    const Index extent = kernel.extents[axis];
    // Equal blocks, which may run a little over rather than leave a short last one.
    const Index blocks
        = std::max<Index>((extent + shortestBlock / 2) / std::clamp(fitting, shortestBlock, longestBlock), 1);
    block = std::min(extent, ceilDiv(ceilDiv(extent, blocks), blockMultiple) * blockMultiple);
}

} // namespace halocline
