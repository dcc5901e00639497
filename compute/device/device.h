#pragma once

#include "compute/core/job.h"
#include "compute/device/bin_task.h"
#include "compute/device/fourier_tasks.h"
#include "compute/device/sample_tasks.h"
#include "compute/device/slab_cache.h"

#include <string>

namespace halocline {

struct DeviceInfo {
    std::string id; ///< As `--device` takes it: "cpu" or "cuda:0".
    std::string name;
    std::string precision;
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

    /// Makes host memory readable by kernels.
    virtual Buffer upload(Buffer host, Index bytes, Job& job) = 0;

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

    /// All voxels of each AnovaOutput in turn.
    virtual std::vector<double> groupStatistics(const GroupTask& task, Job& job) = 0;

    virtual ScanResult scan(const ScanTask& task, Job& job) = 0;

    /// By cell, bin and value: the high and the low integer of the sum.
    virtual std::vector<std::int64_t> bin(const BinTask& task, Job& job) = 0;

    /// Bytes per second of a plain read of a buffer far larger than any cache.
    virtual double measureBandwidth(Job& job) = 0;

    /// Evicts field data from the processor's caches, for honest timings.
    virtual void flushProcessorCache() = 0;

    SlabCache& cache() { return m_cache; }

private:
    SlabCache m_cache;
};

} // namespace halocline
