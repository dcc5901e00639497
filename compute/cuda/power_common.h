#pragma once

#include "compute/cuda/gpu.h"
#include "compute/device/fourier_tasks.h"

namespace halocline {

/// What the fused and the chunked power kernels share on the host: their common source, and their sums.
class PowerLaunch {
public:
    PowerLaunch(Gpu& gpu, const PowerTask& task, Job& job);

    /// Whether a block can transform this length.
    [[nodiscard]] static bool fitsBlock(Index length, bool single);

    /// For kernels that use BlockFft.
    [[nodiscard]] CudaApi::Launch blockLaunch(Index transforms, Index length, int threads) const;

    /// Uploads numbers in the task's precision, and keeps them until the launch is over.
    const void* uploadReals(std::span<const double> values);
    const void* uploadTwiddles(Index length);

    PowerSums download();

    Gpu& gpu;
    const PowerTask& task;
    Job& job;
    const Index cells, members, realBytes;
    std::size_t lineAxis = 0; ///< The fastest transformed axis.
    bool cellsAdjacent = false; ///< Neighbouring lines in memory belong to different cells.
    KernelSource source;

private:
    Index m_powerCount;
    std::shared_ptr<double> m_power;
    std::shared_ptr<double> m_totals;
    std::vector<std::shared_ptr<void>> m_tables;
};

/// One fused kernel, for the power of one quantity along one axis whose length `fitsBlock`.
PowerSums fusedPower(PowerLaunch launch);

/// Any task, in chunks that stay in the L2 cache.
PowerSums chunkedPower(PowerLaunch launch);

/// Device::power.
PowerSums powerOnGpu(Gpu& gpu, const PowerTask& task, Job& job);

} // namespace halocline
