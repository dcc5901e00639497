#pragma once

#include "compute/device/fourier_tasks.h"
#include "compute/gpu/gpu.h"

namespace halocline {

/// How `BlockFft` lays out a transform of one length.
struct BlockTransform {
    explicit BlockTransform(Index length);

    /// Whether a block of that many threads can transform it.
    [[nodiscard]] bool fits(int threads) const;
    [[nodiscard]] CudaApi::Launch launch(Index transforms, int threads, Index realBytes) const;
    /// Real and imaginary parts.
    [[nodiscard]] std::vector<double> twiddles() const;

    Index length;
    Index points; ///< Of each thread.
    Index team; ///< The threads of one transform.
};

/// What the power kernels share on the host: their common source, their tables, and their sums.
class PowerLaunch {
public:
    PowerLaunch(Gpu& gpu, const PowerTask& task, Job& job);

    /// Keeps memory until the launch is over.
    void* keep(std::shared_ptr<void> memory) { return m_memory.emplace_back(std::move(memory)).get(); }

    /// As Gpu::table, in the task's precision.
    const void* reals(const std::string& key, const std::function<std::vector<double>()>& build);
    const void* window(std::span<const double> values);
    const void* twiddles(const BlockTransform& transform);

    /// The cells and members of a chunk of at most this many lines, which are neighbours in memory.
    [[nodiscard]] Shape chunkOf(Index lines) const;
    /// Says which chunk the next launches take.
    void select(const Box& chunk);

    PowerSums download();

    Gpu& gpu;
    const PowerTask& task;
    Job& job;
    const Shape sizes; ///< Of the transformed axes.
    const Index cells, members, realBytes;
    const int threads; ///< Of a usual block.
    std::size_t lineAxis = 0; ///< The fastest transformed axis.
    bool cellsAdjacent = false; ///< Neighbouring lines in memory belong to different cells.
    KernelSource source;

private:
    Index m_powerCount;
    std::shared_ptr<double> m_sums; ///< The power, and then the totals.
    std::size_t m_chunkPlace = 0;
    std::vector<std::shared_ptr<void>> m_memory;
};

/// A key for Gpu::table that stands for these numbers.
std::string keyOf(std::string_view name, std::span<const double> values);

/// One fused kernel, for the power of one quantity along one axis that a block can transform.
PowerSums fusedPower(PowerLaunch launch);

/// Two kernels, for one quantity over two such axes, the faster of them along memory.
PowerSums planePower(PowerLaunch launch);

/// Any task, through cuFFT.
PowerSums chunkedPower(PowerLaunch launch);

/// Device::power.
PowerSums powerOnGpu(Gpu& gpu, const PowerTask& task, Job& job);

} // namespace halocline
