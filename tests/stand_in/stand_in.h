#pragma once

#include "compute/core/text.h"
#include "compute/service/device_pool.h"

#include <map>
#include <set>

namespace halocline {
struct CudaLibraries;
}

namespace halocline::test {

struct Card {
    std::string name;
    int architecture = 0;
    Index memory = 0;
    Index sharedBytes = 0;
    Index cacheBytes = 0;
    bool hasPools = true;

    static Card h100() { return {"Stand-in H100", 90, 85'017'755'648, 232'448, Index{50} << 20}; }
    /// With a cache small enough for tests to overflow.
    static Card hopper() { return {"Stand-in GPU", 90, Index{8} << 30, 232'448, Index{256} << 10}; }
    /// The least that CUDA 13 serves.
    static Card turing() { return {"Stand-in Turing", 75, Index{4} << 30, Index{64} << 10, Index{256} << 10}; }
};

/// What a stand-in for NVIDIA's libraries is to be, the faults that it is to show, and what it has seen.
struct StandIn {
    std::vector<Card> cards{Card::hopper()};
    bool executes = true; ///< Otherwise it only records: nothing is compiled, run or copied.

    bool busy = false;
    bool lacksNvrtc = false;
    bool lacksCufft = false;
    bool cannotPin = false;
    Index allocationLimit = Index{1} << 40; ///< Unknown to `cudaMemGetInfo`, as if another program took the rest.
    std::optional<std::string> failingKernel; ///< An empty name means all of them.

    Names sources;
    Names launches; ///< cuFFT's calls and whole graphs count as one each.
    std::map<std::string, std::set<std::string>>
        launchedFrom; ///< The kernels of each binary; of its source if recording.
    Index waits = 0;
    Index allocations = 0;
    Index pinnings = 0; ///< Those of the allocations that are of pinned memory.
    Index uploadedBytes = 0;
    Index downloadedBytes = 0;
    Index pageableBytes = 0; ///< Copied to or from memory that is not pinned.
    Index overlappedBytes = 0; ///< Uploaded on a stream that runs no kernels.
    Index plans = 0;
    Index allocatedBytes = 0;
    Index mostBytes = 0;
    double seconds = 0; ///< Spent in the stand-in itself.
};

using StandInPtr = std::shared_ptr<StandIn>;

/// A CUDA runtime and cuFFT that run on the CPU, with the real NVRTC. Kernels are interpreted from their PTX. Work on a
/// stream waits until the host waits for it, so a missing wait gives a wrong result.
std::shared_ptr<const CudaLibraries> standInLibraries(const StandInPtr& standIn);

/// Finds its cards through the product's own runtime code.
DevicePool::GpuFinder standInGpus(const StandInPtr& standIn = std::make_shared<StandIn>());

} // namespace halocline::test
