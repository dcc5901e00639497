#include "compute/gpu/cuda_bin.h"

#include "embedded/bin.h"

namespace halocline {

std::vector<std::int64_t> binOnGpu(Gpu& gpu, const BinTask& task, Job& job)
{
    constexpr Index pointsPerBlock = 32768;
    const Index points = product(task.kernel.extents) / task.cells();
    const Index splits = ceilDiv(points, pointsPerBlock);
    const Index sharedBytes
        = 8 * task.wordsPerCell() <= gpu.properties().sharedBytes && points > task.bins ? 8 * task.wordsPerCell() : 0;
    const auto sums = gpu.zeros<std::int64_t>(task.cells() * task.wordsPerCell());

    KernelSource source;
    source.evaluate(task.kernel, task.kernel.rowAxis());
    source.axisSet("reducedAxes", task.reduced);
    source.constant("inShared", sharedBytes > 0);
    for (const auto& [name, value] : {std::pair{"points", points},
                                      {"pointsPerBlock", pointsPerBlock},
                                      {"splits", splits},
                                      {"words", task.wordsPerCell()}})
        source.integer(name, value);
    source.pointer("unsigned long long", "sums", sums.get());
    CudaApi::Module& module = gpu.module(source.text({embedded::bin}), job);
    gpu.compute(job, [&] { module.launch("bin", {task.cells() * splits, 256, sharedBytes}, source.params()); });
    return gpu.download(sums.get(), task.cells() * task.wordsPerCell(), job);
}

} // namespace halocline
