#include "compute/cpu/cpu_fourier.h"
#include "compute/cpu/parallel.h"
#include "compute/cpu/row_evaluator.h"
#include "compute/device/fft_planner.h"

#include <cstring>

namespace halocline {
namespace {

/// Half of an L2 cache. Smaller tiles read memory in runs too short for the hardware's prefetcher.
constexpr Index tileBytes = Index{256} << 10;

template <class Real>
void pack(const Kernel& kernel, std::complex<Real>* out, const Job& job)
{
    const RowPlan plan(kernel, kernel.rowAxis(), {RowPlan::Form::Doubles, RowPlan::Form::Doubles});
    const AxisCounter rows(kernel.extents, [&](std::size_t axis) { return axis != plan.axis; });
    const Index width = kernel.extents[plan.axis];
    const auto makeState
        = [&] { return std::pair(RowEvaluator(plan, rows.fastestOr(plan.axis)), Shape(kernel.extents.size())); };
    forEachItem(rows.count(), job, makeState, [&](auto& state, Index row) {
        auto& [evaluator, index] = state;
        rows.set(index, row);
        evaluator.seek(index);
        for (Index begin = 0; begin < width; begin += plan.block) {
            const Index count = std::min(plan.block, width - begin);
            evaluator.evaluate(begin, count);
            const auto* real = static_cast<const double*>(evaluator.output(0));
            const auto* imaginary = static_cast<const double*>(evaluator.output(1));
            for (Index i = 0; i < count; ++i)
                out[row * width + begin + i] = {static_cast<Real>(real[i]), static_cast<Real>(imaginary[i])};
        }
    });
}

/// Copies a block of points by lines. Two points of two lines move together, which halves the scattered accesses.
template <class Complex>
void copyBlock(const Complex* from, Index fromOuter, Index fromInner, Complex* to, Index toOuter, Index toInner,
               Index outers, Index inners)
{
    Index outer = 0;
    for (; fromInner == 1 && toOuter == 1 && inners % 2 == 0 && outer + 1 < outers; outer += 2) {
        const Complex* const first = from + outer * fromOuter;
        for (Index inner = 0; inner < inners; inner += 2) {
            using Two __attribute__((vector_size(2 * sizeof(Complex)))) = typename Complex::value_type;
            Two upper;
            Two lower;
            std::memcpy(&upper, first + inner, sizeof upper);
            std::memcpy(&lower, first + fromOuter + inner, sizeof lower);
            const Two left = __builtin_shufflevector(upper, lower, 0, 1, 4, 5);
            const Two right = __builtin_shufflevector(upper, lower, 2, 3, 6, 7);
            std::memcpy(static_cast<void*>(to + outer + inner * toInner), &left, sizeof left);
            std::memcpy(static_cast<void*>(to + outer + (inner + 1) * toInner), &right, sizeof right);
        }
    }
    for (; outer < outers; ++outer)
        for (Index inner = 0; inner < inners; ++inner)
            to[outer * toOuter + inner * toInner] = from[outer * fromOuter + inner * fromInner];
}

/// FFTW is twice as fast on dense, aligned lines as on strided ones, so tiles of lines go through a buffer in cache.
template <class Real>
void runPass(const FftPass& pass, const FftwPlan<Real>& plan, const std::complex<Real>* in, std::complex<Real>* out,
             const Job& job)
{
    using Complex = std::complex<Real>;
    const FftAxis& axis = pass.axes[0];
    const FftAxis& batch = pass.batch;
    const Index stride = paddedLength(axis.size);
    const Index tile = std::min(batch.size, std::clamp<Index>(tileBytes / (axis.size * Index{sizeof(Complex)}) / 4 * 4,
                                                              axis.inStride == 1 ? 1 : 4, 256));
    const Index tiles = ceilDiv(batch.size, tile);
    const auto offsets = pass.loopOffsets();
    forEachItem(
        std::ssize(offsets) * tiles, job, [&] { return AlignedVector<Complex>((tile + 1) * stride); },
        [&](auto& buffer, Index item) {
            const Index first = item % tiles * tile;
            const Index lines = std::min(tile, batch.size - first);
            const Complex* const from = in + offsets[item / tiles].first + first * batch.inStride;
            Complex* const to = out + offsets[item / tiles].second + first * batch.outStride;
            // Each line's spectrum goes to the place before its own, which is free by then.
            const Index step = axis.inStride == 1 ? axis.size : 8;
            for (Index point = 0; point < axis.size; point += step)
                copyBlock(from + point * axis.inStride, axis.inStride, batch.inStride, &buffer[stride + point], 1,
                          stride, std::min(step, axis.size - point), lines);
            for (Index line = 0; line < lines; ++line)
                plan.run(&buffer[(line + 1) * stride], &buffer[line * stride]);
            for (Index point = 0; point < axis.size; point += step)
                copyBlock(&buffer[point], stride, 1, to + point * axis.outStride, batch.outStride, axis.outStride,
                          lines, std::min(step, axis.size - point));
        });
}

template <class Real>
void transform(const TransformTask& task, std::complex<Real>* out, FftwCache& plans, const Job& job)
{
    const FftPlan plan
        = planFft(task, {.rank = 1, .loops = std::numeric_limits<Index>::max(), .batchAlongMemory = true});
    if (!plan.input)
        pack(task.kernel, out, job);
    const auto* in = plan.input ? static_cast<const std::complex<Real>*>(plan.input) : out;
    for (const FftPass& pass : plan.passes)
        runPass(pass, plans.plan<Real>({pass.axes[0].size}, task.inverse), std::exchange(in, out), out, job);
}

} // namespace

void transformOnCpu(const TransformTask& task, void* out, FftwCache& plans, const Job& job)
{
    if (task.single)
        transform(task, static_cast<std::complex<float>*>(out), plans, job);
    else
        transform(task, static_cast<std::complex<double>*>(out), plans, job);
}

} // namespace halocline
