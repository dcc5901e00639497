#include "compute/device/fft_planner.h"

#include <algorithm>

namespace halocline {
namespace {

/// The strides, in complex elements, if the two outputs are the parts of one stored array.
std::optional<Shape> storedStrides(const TransformTask& task)
{
    const Kernel& kernel = task.kernel;
    if (kernel.program->code.size() != 2 || kernel.operands.size() != 2 || kernel.program->outputs != std::vector{0, 1})
        return std::nullopt;
    const Operand& real = kernel.operands[0];
    const Operand& imaginary = kernel.operands[1];
    if (real.single != task.single || real.walks != imaginary.walks
        || static_cast<const char*>(real.data) + (real.single ? 4 : 8) != imaginary.data)
        return std::nullopt;
    Shape strides;
    for (const Walk& walk : real.walks) {
        if (walk.runs().size() != 1 || (walk.size() > 1 && walk.isConstant()))
            return std::nullopt;
        strides.push_back(walk.runs()[0].step / 2);
    }
    return strides;
}

/// Libraries take the axes of one transform as a box inside a larger dense array.
bool nests(const FftAxis& outer, const FftAxis& inner)
{
    return outer.inStride % inner.inStride == 0 && outer.inStride >= inner.inStride * inner.size;
}

FftPass passOver(const std::vector<FftAxis>& all, std::size_t begin, std::size_t end, const FftLimits& limits)
{
    FftPass pass{.axes = {all.begin() + begin, all.begin() + end}};
    for (std::size_t axis = 0; axis < all.size(); ++axis) {
        const FftAxis& next = all[axis];
        if ((axis >= begin && axis < end) || next.size == 1)
            continue;
        if (!pass.loops.empty() && pass.loops.back().inStride == next.inStride * next.size
            && pass.loops.back().outStride == next.outStride * next.size)
            pass.loops.back() = {pass.loops.back().size * next.size, next.inStride, next.outStride};
        else
            pass.loops.push_back(next);
    }
    if (!pass.loops.empty()) {
        const auto batch
            = limits.batchAlongMemory ? pass.loops.end() - 1 : std::ranges::max_element(pass.loops, {}, &FftAxis::size);
        pass.batch = *batch;
        pass.loops.erase(batch);
    }
    return pass;
}

std::vector<FftPass> passesOf(const TransformTask& task, const Shape& inStrides, const FftLimits& limits)
{
    const Shape& extents = task.kernel.extents;
    const Shape dense = denseStrides(extents);
    std::vector<FftAxis> all(extents.size());
    for (std::size_t axis = 0; axis < all.size(); ++axis)
        all[axis] = {extents[axis], inStrides[axis], dense[axis]};
    std::vector<FftPass> passes;
    for (std::size_t end = all.size(); end > 0;) {
        std::size_t begin = end - 1;
        if (task.transformed[begin]) {
            while (begin > 0 && task.transformed[begin - 1] && end - begin < limits.rank
                   && nests(all[begin - 1], all[begin]))
                --begin;
            passes.push_back(passOver(all, begin, end, limits));
            for (FftAxis& axis : all)
                axis.inStride = axis.outStride;
        }
        end = begin;
    }
    return passes;
}

} // namespace

std::vector<std::pair<Index, Index>> FftPass::loopOffsets() const
{
    std::vector<std::pair<Index, Index>> offsets{{0, 0}};
    for (const FftAxis& loop : loops)
        for (const auto& [in, out] : std::exchange(offsets, {}))
            for (Index turn = 0; turn < loop.size; ++turn)
                offsets.emplace_back(in + turn * loop.inStride, out + turn * loop.outStride);
    return offsets;
}

FftPlan planFft(const TransformTask& task, const FftLimits& limits)
{
    FftPlan packed{nullptr, passesOf(task, denseStrides(task.kernel.extents), limits)};
    const auto strides = storedStrides(task);
    if (!strides || packed.passes.empty())
        return packed;
    FftPlan direct{task.kernel.operands[0].data, passesOf(task, *strides, limits)};
    const auto turns = [](const FftPlan& plan) { return std::ssize(plan.passes[0].loopOffsets()); };
    return turns(direct) <= std::max(limits.loops, turns(packed)) ? direct : packed;
}

} // namespace halocline
