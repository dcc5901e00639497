#include "compute/bench/workloads.h"

#include "compute/bench/profile_workloads.h"

namespace halocline {
namespace {

constexpr auto workloads = std::to_array<BenchWorkload>({
    {"P1", "Horizontal mean of float32 512³", meanProfile},
    {"P2", "17 profiles of seven float64 256³", seventeenProfiles},
    {"P3", "TKE of staggered float32 512³", tkeProfile},
    {"P4", "Squared vorticity of the same", vorticityProfile},
});

} // namespace

std::span<const BenchWorkload> benchWorkloads()
{
    return workloads;
}

} // namespace halocline
