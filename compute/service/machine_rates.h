#pragma once

#include "compute/engine/rates.h"

#include <filesystem>

namespace halocline {

/// The rates of this machine's CPU, on all its threads, and of its first GPU.
struct MachineRates {
    std::string cpuName, gpuName;
    Rates cpu, gpu;

    /// In the user's cache. It is named after the machine, as a cluster's nodes share a home folder.
    static std::filesystem::path usualFile();

    /// Nothing for a file that is absent, damaged or a month old. That bounds the harm of a measurement taken while
    /// other programs were at work.
    static std::optional<MachineRates> load(const std::filesystem::path& file);
    /// A file that cannot be written costs only another measurement.
    void store(const std::filesystem::path& file) const;

    /// `cpuShare` is the part of the CPU's threads that the work may use.
    [[nodiscard]] bool favourGpu(const Workload& workload, double cpuShare) const
    {
        return gpu.secondsFor(workload) < cpu.secondsFor(workload) / cpuShare;
    }
};

} // namespace halocline
