#include "embedded/power_fused.h"
#include "compute/gpu/power_common.h"
#include "embedded/block_fft.h"
#include "embedded/line_trend.h"
#include "embedded/power_lines.h"

namespace halocline {
namespace {

/// A thread sums this many pairs in the transform's precision, before float64 takes over.
constexpr Index mostRounds = 32;

/// A wider block reads whole cache lines of neighbouring columns, where the card has the shared memory for it.
int threadsFor(const PowerLaunch& launch, const BlockTransform& transform, bool across)
{
    const int wide = 2 * launch.threads;
    const bool fits = transform.launch(1, wide, launch.realBytes).sharedBytes <= launch.gpu.properties().sharedBytes;
    return across && fits ? wide : launch.threads;
}

} // namespace

PowerSums fusedPower(PowerLaunch launch)
{
    const Index length = launch.task.kernel.extents[launch.lineAxis];
    const bool across = launch.lineAxis != launch.task.kernel.rowAxis();
    const BlockTransform transform(length);
    const int threads = threadsFor(launch, transform, across);
    // The slots of a block take neighbouring lines, so that they share cache lines.
    const Index slots = launch.cellsAdjacent ? 1 : std::min(threads / transform.team, ceilDiv(launch.members, 2));
    const Index splits = ceilDiv(launch.members, 2 * mostRounds * slots) * slots;
    const auto partials = launch.gpu.allocate<char>(launch.cells * splits * length * launch.realBytes);
    const auto partialTotals = launch.gpu.allocate<double>(launch.cells * splits * 3);

    KernelSource& source = launch.source;
    source.constant("length", length);
    source.constant("threads", threads);
    source.constant("across", across);
    source.integer("cells", launch.cells);
    source.integer("members", launch.members);
    source.integer("splits", splits);
    source.integer("rounds", ceilDiv(launch.members, 2 * splits));
    source.pointer("const void", "window", launch.window(launch.task.windows[0]));
    source.pointer("const void", "twiddles", launch.twiddles(transform));
    source.pointer("void", "partials", partials.get());
    source.pointer("double", "partialTotals", partialTotals.get());
    CudaApi::Module& module = launch.gpu.module(
        source.text({embedded::block_fft, embedded::power_lines, embedded::line_trend, embedded::power_fused}),
        launch.job);
    launch.gpu.compute(launch.job, [&] {
        module.launch("power", transform.launch(launch.cells * splits, threads, launch.realBytes), source.params());
        module.launch("fold", {launch.cells * ceilDiv(launch.task.bins() + PowerSums::TotalCount, 32)},
                      source.params());
    });
    return launch.download();
}

} // namespace halocline
