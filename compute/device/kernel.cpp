#include "compute/device/kernel.h"

#include <algorithm>

namespace halocline {
namespace {

bool continues(const Walk& outer, const Walk& inner)
{
    return outer.runs().size() == 1 && inner.runs().size() == 1
           && outer.runs()[0].step == inner.runs()[0].step * inner.size();
}

void removeAxis(ReduceTask& task, std::size_t axis)
{
    task.kernel.extents.erase(task.kernel.extents.begin() + axis);
    task.reduced.erase(task.reduced.begin() + axis);
    for (Operand& operand : task.kernel.operands)
        operand.walks.erase(operand.walks.begin() + axis);
}

} // namespace

std::vector<bool> Kernel::variesAlong(std::size_t axis) const
{
    std::vector<bool> varies;
    for (const Instruction& instruction : program->code)
        varies.push_back(
            instruction.op == Op::Load
                ? !operands[instruction.slot].walks[axis].isConstant()
                : std::ranges::any_of(instruction.operands(), [&](ValueId arg) -> bool { return varies[arg]; }));
    return varies;
}

ReduceTask ReduceTask::simplified() const
{
    ReduceTask task = *this;
    Kernel& merged = task.kernel;
    for (std::size_t axis = merged.extents.size(); axis-- > 0;)
        if (merged.extents[axis] == 1 && merged.extents.size() > 1)
            removeAxis(task, axis);
    for (std::size_t axis = merged.extents.size() - 1; axis > 0; --axis) {
        const auto joins
            = [&](const Operand& operand) { return continues(operand.walks[axis - 1], operand.walks[axis]); };
        if (task.reduced[axis] != task.reduced[axis - 1] || !std::ranges::all_of(merged.operands, joins))
            continue;
        merged.extents[axis] *= merged.extents[axis - 1];
        for (Operand& operand : merged.operands)
            operand.walks[axis] = Walk(merged.extents[axis], 0, operand.walks[axis].runs()[0].step);
        removeAxis(task, axis - 1);
    }
    return task;
}

} // namespace halocline
