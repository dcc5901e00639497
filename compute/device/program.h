#pragma once

#include "compute/device/operations.h"

#include <array>
#include <bit>
#include <map>
#include <optional>
#include <vector>

namespace halocline {

/// The position of an instruction, which stands for its result.
using ValueId = int;
constexpr ValueId noValue = -1;

struct Instruction {
    Op op = Op::Constant;
    std::array<ValueId, 3> args{noValue, noValue, noValue};
    int slot = 0; ///< Which operand a Load reads, or which unknown a Symbol is.
    std::uint64_t bits = 0; ///< A Constant, in a form that also orders NaN.

    [[nodiscard]] double constant() const { return std::bit_cast<double>(bits); }
    [[nodiscard]] std::span<const ValueId> operands() const { return std::span(args).first(operation(op).arity); }
    auto operator<=>(const Instruction&) const = default;
};

/// What a device evaluates at each point. Every instruction follows its operands.
struct Program {
    std::vector<Instruction> code;
    std::vector<ValueId> outputs;
    std::vector<int> sources; ///< For each operand slot, the slot that the builder was given.
};

/// Builds instructions, sharing equal ones and folding constants.
class ProgramBuilder {
public:
    ValueId constant(double value);
    ValueId load(int slot) { return intern({.op = Op::Load, .slot = slot}); }
    ValueId symbol(int slot) { return intern({.op = Op::Symbol, .slot = slot}); }
    ValueId apply(Op op, ValueId a, ValueId b = noValue, ValueId c = noValue);

    [[nodiscard]] const Instruction& at(ValueId value) const { return m_code[value]; }
    [[nodiscard]] std::optional<double> constantOf(ValueId value) const;

    /// Marks the instructions that `outputs` depend on.
    [[nodiscard]] std::vector<bool> reachable(const std::vector<ValueId>& outputs) const;

    /// Only what `outputs` need, renumbered.
    [[nodiscard]] Program extract(const std::vector<ValueId>& outputs) const;

private:
    ValueId intern(const Instruction& instruction);

    std::vector<Instruction> m_code;
    std::map<Instruction, ValueId> m_known;
};

} // namespace halocline
