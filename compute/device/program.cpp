#include "compute/device/program.h"

#include "compute/core/error.h"

#include <algorithm>

namespace halocline {
namespace {

constexpr std::size_t maxInstructions = 50000;

} // namespace

ValueId ProgramBuilder::constant(double value)
{
    return intern({.op = Op::Constant, .bits = std::bit_cast<std::uint64_t>(value)});
}

std::optional<double> ProgramBuilder::constantOf(ValueId value) const
{
    return value != noValue && at(value).op == Op::Constant ? std::optional(at(value).constant()) : std::nullopt;
}

ValueId ProgramBuilder::apply(Op op, ValueId a, ValueId b, ValueId c)
{
    if ((op == Op::Add || op == Op::Multiply) && a > b)
        std::swap(a, b);
    // Keep tests for non-zero itself.
    const auto isNegation
        = [&](ValueId value) { return at(value).op == Op::Equal && constantOf(at(value).args[1]) == 0.0; };
    if (op == Op::Keep && isNegation(b) && isNegation(at(b).args[0]))
        b = at(at(b).args[0]).args[0];
    const Instruction instruction{.op = op, .args = {a, b, c}};
    if (std::ranges::all_of(instruction.operands(), [&](ValueId value) { return constantOf(value).has_value(); }))
        return constant(operation(op).evaluate(*constantOf(a), constantOf(b).value_or(0), constantOf(c).value_or(0)));
    if (op == Op::Multiply && (constantOf(a) == 1.0 || constantOf(b) == 1.0))
        return constantOf(a) ? b : a;
    return intern(instruction);
}

ValueId ProgramBuilder::intern(const Instruction& instruction)
{
    const auto [entry, isNew] = m_known.try_emplace(instruction, static_cast<ValueId>(m_code.size()));
    if (isNew)
        m_code.push_back(instruction);
    if (m_code.size() > maxInstructions)
        throw UsageError("The quantities expand to more than {} operations at each point. Ask for fewer at once, or "
                         "nest fewer derivatives.",
                         maxInstructions);
    return entry->second;
}

std::vector<bool> ProgramBuilder::reachable(const std::vector<ValueId>& outputs) const
{
    std::vector<bool> needed(m_code.size());
    for (const ValueId output : outputs)
        needed[output] = true;
    for (auto value = m_code.size(); value-- > 0;)
        if (needed[value])
            for (const ValueId operand : m_code[value].operands())
                needed[operand] = true;
    return needed;
}

Program ProgramBuilder::extract(const std::vector<ValueId>& outputs) const
{
    const std::vector<bool> needed = reachable(outputs);
    std::vector<ValueId> renumbered(m_code.size(), noValue);
    Program program;
    for (std::size_t value = 0; value < m_code.size(); ++value) {
        if (!needed[value])
            continue;
        renumbered[value] = static_cast<ValueId>(program.code.size());
        Instruction& instruction = program.code.emplace_back(m_code[value]);
        for (ValueId& operand : instruction.args)
            operand = operand == noValue ? noValue : renumbered[operand];
        if (instruction.op == Op::Load)
            program.sources.push_back(std::exchange(instruction.slot, static_cast<int>(program.sources.size())));
    }
    for (const ValueId output : outputs)
        program.outputs.push_back(renumbered[output]);
    return program;
}

} // namespace halocline
