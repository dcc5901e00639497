#include "compute/cpu/reduce/shared_levels.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace halocline {
namespace {

constexpr std::size_t mostOutputs = 64;

const char* addressAt(const Operand& operand, std::size_t axis, Index position)
{
    return static_cast<const char*>(operand.data) + operand.walks[axis].at(position) * (operand.single ? 4 : 8);
}

/// The operand from one level on, up to another.
Operand between(Operand operand, std::size_t axis, Range levels)
{
    operand.data = addressAt(operand, axis, levels.begin);
    operand.walks[axis] = operand.walks[axis].sliced(levels).mapped(1, -operand.walks[axis].at(levels.begin));
    return operand;
}

/// Whether `ahead` at each level but the last is `behind` at the next.
bool runsAhead(const Kernel& kernel, std::size_t axis, ValueId ahead, ValueId behind)
{
    const Index levels = kernel.extents[axis];
    std::set<std::pair<ValueId, ValueId>> seen;
    for (std::vector pending{std::pair(ahead, behind)}; !pending.empty();) {
        const auto pair = pending.back();
        pending.pop_back();
        const Instruction& a = kernel.program->code[pair.first];
        const Instruction& b = kernel.program->code[pair.second];
        if (a.op != b.op || a.bits != b.bits)
            return false;
        if (!seen.insert(pair).second)
            continue;
        // The operands of a sum or a product stand in the order in which they were made.
        const bool commutes = a.op == Op::Add || a.op == Op::Multiply;
        const bool swapped = commutes && kernel.program->code[a.args[0]].op != kernel.program->code[b.args[0]].op;
        for (std::size_t i = 0; i < a.operands().size(); ++i)
            pending.emplace_back(a.args[i], b.args[swapped ? 1 - i : i]);
        if (a.op != Op::Load)
            continue;
        const Operand early = between(kernel.operands[a.slot], axis, {0, levels - 1});
        const Operand late = between(kernel.operands[b.slot], axis, {1, levels});
        if (early.data != late.data || early.single != late.single || early.walks != late.walks)
            return false;
    }
    return true;
}

/// Some outputs of a task on some of its levels, with only the operands that they need.
std::vector<double> reducePart(const ReduceTask& task, const Shape& outputs, std::size_t axis, Range levels,
                               const PlainReduce& reduce)
{
    ProgramBuilder builder;
    std::vector<ValueId> values;
    for (const Instruction& step : task.kernel.program->code) {
        std::array<ValueId, 3> args{noValue, noValue, noValue};
        std::ranges::transform(step.operands(), args.begin(), [&](ValueId arg) { return values[arg]; });
        values.push_back(step.op == Op::Load       ? builder.load(step.slot)
                         : step.op == Op::Constant ? builder.constant(step.constant())
                                                   : builder.apply(step.op, args[0], args[1], args[2]));
    }
    ReduceTask part{.reduced = task.reduced};
    std::vector<ValueId> wanted;
    for (const Index output : outputs) {
        wanted.push_back(values[task.kernel.program->outputs[output]]);
        part.reductions.push_back(task.reductions[output]);
    }
    const Program program = builder.extract(wanted);
    part.kernel = {&program, {}, task.kernel.extents};
    part.kernel.extents[axis] = levels.size();
    for (const int slot : program.sources)
        part.kernel.operands.push_back(between(task.kernel.operands[slot], axis, levels));
    return reduce(part);
}

} // namespace

std::vector<double> reduceSharingLevels(const ReduceTask& task, const PlainReduce& reduce)
{
    const std::vector<ValueId>& outputs = task.kernel.program->outputs;
    const auto axis = static_cast<std::size_t>(std::find(task.reduced.rbegin(), task.reduced.rend(), false).base()
                                               - task.reduced.begin())
                      - 1;
    if (axis >= task.kernel.rowAxis() || task.kernel.extents[axis] < 2 || outputs.size() > mostOutputs)
        return reduce(task);

    Shape own;
    Shape borrowed;
    Shape lenders;
    for (Index output = 0; output < std::ssize(outputs); ++output) {
        const auto lends = [&](Index other) {
            return task.reductions[other] == task.reductions[output] && outputs[other] != outputs[output]
                   && runsAhead(task.kernel, axis, outputs[output], outputs[other]);
        };
        const auto candidates = std::views::iota(Index{0}, std::ssize(outputs));
        const auto lender = std::ranges::find_if(
            candidates, [&](Index other) { return std::ranges::count(borrowed, other) == 0 && lends(other); });
        const bool borrows = lender != candidates.end() && std::ranges::count(lenders, output) == 0;
        (borrows ? borrowed : own).push_back(output);
        if (borrows)
            lenders.push_back(*lender);
    }
    if (borrowed.empty())
        return reduce(task);

    const Index levels = task.kernel.extents[axis];
    const Index cells = task.count(false);
    const std::vector<double> whole = reducePart(task, own, axis, {0, levels}, reduce);
    const std::vector<double> last = reducePart(task, borrowed, axis, {levels - 1, levels}, reduce);
    std::vector<double> result(outputs.size() * cells);
    for (std::size_t i = 0; i < own.size(); ++i)
        std::copy_n(&whole[i * cells], cells, &result[own[i] * cells]);
    for (std::size_t i = 0; i < borrowed.size(); ++i)
        for (Index cell = 0; cell < cells; ++cell)
            result[borrowed[i] * cells + cell]
                = (cell + 1) % levels == 0 ? last[(i * cells + cell) / levels] : result[lenders[i] * cells + cell + 1];
    return result;
}

} // namespace halocline
