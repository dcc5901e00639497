#pragma once

#include "compute/core/block_pool.h"
#include "compute/core/job.h"
#include "compute/core/text.h"
#include "compute/device/bin_task.h"
#include "compute/device/column_task.h"
#include "compute/device/fit_tasks.h"
#include "compute/device/fourier_tasks.h"
#include "compute/device/sample_tasks.h"
#include "compute/device/slab_cache.h"

#include <string>

namespace halocline {

struct DeviceInfo {
    std::string id; ///< As `--device` takes it: "cpu" or "cuda:0".
    std::string name;
    std::string precision;
    std::string details; ///< For a report: the model, or the compute capability and the driver.
    Index memory = 0;
    Index slabBytes = 0; ///< The amount of input per call at which it works best.
    bool isHost = false; ///< Kernels read host memory in place.
};

/// The few primitives that every analysis is made of. One thread at a time may use a device. Each call adds to the
/// job's timings, and gives the same bits for the same task. Calls throw DeviceError and Cancelled.
class Device {
public:
    Device() = default;
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    virtual ~Device() = default;

    [[nodiscard]] virtual const DeviceInfo& info() const = 0;

    /// Readies the device if it is not yet. Returns the bytes that a job's slabs and work areas may take of it.
    virtual Index start() { return info().memory; }

    /// Gives back the memory that it keeps between requests. The next `start` looks again at what is free.
    virtual void release() { cache().clear(); }

    /// Loads the libraries that some primitives need. Gives a sentence for each that cannot be loaded.
    virtual Names missingLibraries() { return {}; }

    /// Host memory that the device copies to and from at full speed. It may outlive the device.
    virtual BlockPool::Block hostBlock(Index bytes) { return alignedBlock(bytes); }

    /// Makes host memory readable by kernels.
    virtual Buffer upload(Buffer host, Index bytes) = 0;
    /// Likewise, while the device works on. Any thread may call this once the device has started, and the host memory
    /// must not change while anything holds it.
    virtual Delivery send(Buffer host, Index /*bytes*/)
    {
        return [host = std::move(host)] { return host; };
    }
    /// Room on the device, for `uploadAgain` to fill.
    virtual Buffer reserve(Index /*bytes*/) { throw Error("{} has no memory of its own.", info().name); }

    /// All cells of the first output, last kept axis fastest, then those of the next.
    virtual std::vector<double> reduce(const ReduceTask& task, Job& job) = 0;

    /// Runs one reduction again on the memory that it was bound to, and allocates nothing.
    using Replay = std::function<void(std::span<double> out, Job& job)>;
    /// The task's program and this device must outlive the replay.
    virtual Replay prepare(const ReduceTask& /*task*/, Job& /*job*/)
    {
        throw Error("{} cannot replay a reduction.", info().name);
    }
    /// Brings an uploaded buffer up to date with the host memory that it came from.
    virtual void uploadAgain(const Buffer& /*uploaded*/, const void* /*host*/, Index /*bytes*/) { }

    virtual PowerSums power(const PowerTask& task, Job& job) = 0;

    /// Fills host memory with dense complex numbers of the task's precision.
    virtual void transform(const TransformTask& task, void* out, Job& job) = 0;

    /// Fills host memory with all voxels of each AnovaOutput in turn.
    virtual void groupStatistics(const GroupTask& task, double* out, Job& job) = 0;

    virtual ScanResult scan(const ScanTask& task, Job& job) = 0;
    virtual std::vector<double> largestShares(const ShuffleTask& task, Job& job) = 0;

    /// Fills host memory with all listed voxels of each FitOutput in turn, except under Welch's test.
    virtual VoxelColumns fitVoxels(const FitTask& task, double* out, Job& job) = 0;

    /// The largest evidence of each shuffle, or −∞. Unless `maps` is null, it fills that host memory with the evidence
    /// by shuffle and voxel.
    virtual std::vector<double> refit(const RefitTask& task, float* maps, Job& job) = 0;

    /// By cell, bin and value: the high and the low integer of the sum.
    virtual std::vector<std::int64_t> bin(const BinTask& task, Job& job) = 0;

    virtual void columns(const ColumnTask& task, Job& job) = 0;
    virtual MatrixFactor factor(const MatrixTask& task, Factoring how, Job& job) = 0;

    /// Copies memory of the device to the host, once the work before it is done.
    virtual void download(const void* device, void* host, Index bytes, Job& job) = 0;

    /// Bytes per second of a plain read of a buffer far larger than any cache.
    virtual double measureBandwidth(Job& job) = 0;

    /// Evicts field data from the processor's caches, for honest timings.
    virtual void flushProcessorCache() = 0;

    SlabCache& cache() { return m_cache; }

private:
    SlabCache m_cache;
};

} // namespace halocline
