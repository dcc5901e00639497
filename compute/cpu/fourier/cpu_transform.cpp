#include "compute/cpu/fourier/bundle_fft.h"
#include "compute/cpu/fourier/bundle_ops.h"
#include "compute/cpu/fourier/cpu_fourier.h"
#include "compute/cpu/fourier/line_ops.h"
#include "compute/cpu/parallel.h"
#include "compute/cpu/rows/row_evaluator.h"
#include "compute/device/fft_planner.h"

#include <hwy/cache_control.h>

namespace halocline {
namespace {

/// A quarter of an L2 cache, through which the rows that are read and written pass too.
constexpr Index tileBytes = Index{128} << 10;
constexpr Index rowsAhead = 6;

/// An output of this size would leave the cache before it is read.
constexpr Index streamedBytes = Index{16} << 20;

template <class Complex>
void fetchAhead(const Complex* row, Index count)
{
    for (Index i = 0; i < count; i += 64 / sizeof(Complex))
        __builtin_prefetch(row + i, 0, 2);
}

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

/// Calls `work(state, from, to, lines)` for each tile of a pass's batch.
template <class Complex, class MakeState, class Work>
void forEachTile(const FftPass& pass, Index tile, const Complex* in, Complex* out, const Job& job, MakeState makeState,
                 Work work)
{
    const Index tiles = ceilDiv(pass.batch.size, tile);
    const auto offsets = pass.loopOffsets();
    forEachItem(std::ssize(offsets) * tiles, job, makeState, [&](auto& state, Index item) {
        const Index first = item % tiles * tile;
        const auto [from, to] = offsets[item / tiles];
        work(state, in + from + first * pass.batch.inStride, out + to + first * pass.batch.outStride,
             std::min(tile, pass.batch.size - first));
    });
}

/// For lines that lie side by side.
template <class Real>
void runInBundles(const FftPass& pass, bool inverse, const std::complex<Real>* in, std::complex<Real>* out,
                  const Job& job)
{
    constexpr Index lanes = laneCount<Real>;
    const FftAxis& axis = pass.axes[0];
    const BundleFft<Real> fft(axis.size);
    const BundleOps<Real> ops = BundleOps<Real>::best();
    // An odd number of cache lines apart, lines fall into different cache sets.
    const Index stride = axis.size | 1;
    const Index bundles
        = std::clamp<Index>(tileBytes / (axis.size * Index{sizeof(Bundle<Real>)}), 1, ceilDiv(pass.batch.size, lanes));
    const bool large
        = in != out
          && std::ssize(pass.loopOffsets()) * pass.batch.size * axis.size * Index{sizeof *out} >= streamedBytes;
    const auto makeTile = [&] { return std::vector<Bundle<Real>>(bundles * stride + fft.scratchSize()); };
    forEachTile(pass, bundles * lanes, in, out, job, makeTile,
                [&](auto& tile, const auto* from, auto* to, Index lines) {
                    for (Index point = 0; point < axis.size; ++point) {
                        if (point + rowsAhead < axis.size)
                            fetchAhead(from + (point + rowsAhead) * axis.inStride, lines);
                        ops.unzip(from + point * axis.inStride, lines, inverse, &tile[point], stride);
                    }
                    Lookahead nothing;
                    for (Index bundle = 0; bundle * lanes < lines; ++bundle)
                        fft.run(&tile[bundle * stride], tile.data() + bundles * stride, nothing);
                    for (Index bin = 0; bin < axis.size; ++bin) {
                        auto* const row = to + bin * axis.outStride;
                        const bool streamed = large && reinterpret_cast<std::uintptr_t>(row) % 16 == 0;
                        if (!streamed && bin + rowsAhead < axis.size)
                            fetchAhead(row + rowsAhead * axis.outStride, lines);

                        ops.zip[streamed ? 1 : 0](&tile[fft.places()[bin]], stride, lines, inverse, row);
                    }
                    hwy::FlushStream();
                });
}

template <class Complex>
void copyLines(const Complex* from, const FftAxis& points, const FftAxis& lines, Complex* to)
{
    for (Index line = 0; line < lines.size; ++line, from += lines.inStride, to += lines.outStride)
        for (Index i = 0; i < points.size; ++i)
            to[i * points.outStride] = from[i * points.inStride];
}

/// For lines that do not lie side by side. Those that are not dense go through a buffer.
template <class Real>
void runTransposed(const FftPass& pass, bool inverse, const std::complex<Real>* in, std::complex<Real>* out,
                   const Job& job)
{
    using Complex = std::complex<Real>;
    constexpr Index lanes = laneCount<Real>;
    const FftAxis& axis = pass.axes[0];
    const BundleFft<Real> fft(axis.size);
    const BundleOps<Real> ops = BundleOps<Real>::best();
    const LineOps<Real> lineOps = LineOps<Real>::best();
    // An inverse transform is a forward one read backwards.
    std::vector<int> places(fft.places().begin(), fft.places().end());
    if (inverse)
        std::reverse(places.begin() + 1, places.end());
    const Index inStride = axis.inStride == 1 ? pass.batch.inStride : axis.size;
    const Index outStride = axis.outStride == 1 ? pass.batch.outStride : axis.size;
    const auto makeState
        = [&] { return std::pair(std::vector<Bundle<Real>>(fft.room()), std::vector<Complex>(lanes * axis.size)); };
    const Index tile = lanes * std::max<Index>(tileBytes / (axis.size * Index{sizeof(Bundle<Real>)}), 1);
    forEachTile(pass, tile, in, out, job, makeState, [&](auto& state, const Complex* from, Complex* to, Index left) {
        auto& [line, dense] = state;
        for (; left > 0; left -= lanes, from += lanes * pass.batch.inStride, to += lanes * pass.batch.outStride) {
            const Index lines = std::min(lanes, left);
            if (axis.inStride != 1)
                copyLines(from, {axis.size, axis.inStride, 1}, {lines, pass.batch.inStride, axis.size}, dense.data());
            lineOps.transpose(reinterpret_cast<const Real*>(axis.inStride == 1 ? from : dense.data()), lines,
                              2 * axis.size, 2 * inStride, line[0].reals(), lanes);
            fft.run(line.data());
            ops.spread(line.data(), places, lines, axis.outStride == 1 ? to : dense.data(), outStride);
            if (axis.outStride != 1)
                copyLines(dense.data(), {axis.size, 1, axis.outStride}, {lines, axis.size, pass.batch.outStride}, to);
        }
    });
}

/// For lines that are very long or very few.
template <class Real>
void runLineByLine(const FftPass& pass, const LineFft<Real>& fft, bool inverse, const std::complex<Real>* in,
                   std::complex<Real>* out, const Job& job)
{
    using Complex = std::complex<Real>;
    const FftAxis& axis = pass.axes[0];
    const auto makeState
        = [&] { return std::pair(typename LineFft<Real>::Work(), std::vector<Complex>(2 * axis.size)); };
    forEachTile(pass, 1, in, out, job, makeState, [&](auto& state, const Complex* from, Complex* to, Index) {
        auto& [work, dense] = state;
        Complex* const bins = &dense[axis.size];
        copyLines(from, {axis.size, axis.inStride, 1}, {}, dense.data());
        fft.run(dense.data(), bins, work);
        if (inverse)
            std::reverse(bins + 1, bins + axis.size);
        copyLines(bins, {axis.size, 1, axis.outStride}, {}, to);
    });
}

template <class Real>
void transform(const TransformTask& task, std::complex<Real>* out, LastLineFft& plans, const Job& job)
{
    const FftPlan plan
        = planFft(task, {.rank = 1, .loops = std::numeric_limits<Index>::max(), .batchAlongMemory = true});
    if (!plan.input)
        pack(task.kernel, out, job);
    const auto* in = plan.input ? static_cast<const std::complex<Real>*>(plan.input) : out;
    for (const FftPass& pass : plan.passes) {
        const Index length = pass.axes[0].size;
        if (pass.batch.inStride == 1 && pass.batch.outStride == 1 && length <= BundleFft<Real>::longest)
            runInBundles(pass, task.inverse, std::exchange(in, out), out, job);
        else if (suitsBundles<Real>(length, pass.batch.size))
            runTransposed(pass, task.inverse, std::exchange(in, out), out, job);
        else
            runLineByLine(pass, plans.plan<Real>(length), task.inverse, std::exchange(in, out), out, job);
    }
}

} // namespace

void transformOnCpu(const TransformTask& task, void* out, LastLineFft& plans, const Job& job)
{
    if (task.single)
        transform(task, static_cast<std::complex<float>*>(out), plans, job);
    else
        transform(task, static_cast<std::complex<double>*>(out), plans, job);
}

} // namespace halocline
