#include "compute/bench/workloads.h"

#include "compute/bench/column_workloads.h"
#include "compute/bench/fmap_workloads.h"
#include "compute/bench/profile_workloads.h"
#include "compute/bench/spectrum_workloads.h"
#include "compute/bench/tfce_workload.h"

namespace halocline {
namespace {

constexpr auto workloads = std::to_array<BenchWorkload>({
    {"P1", "Horizontal mean of float32 512³", meanProfile},
    {"P2", "17 profiles of seven float64 256³", seventeenProfiles},
    {"P3", "TKE of staggered float32 512³", tkeProfile},
    {"P4", "Squared vorticity of the same", vorticityProfile},
    {"S1", "FFT along the middle of complex64 1024×256×13", middleAxisTransform},
    {"S2x", "Power along x of float32 512³", spectrumAlongX},
    {"S2y", "Power along y of the same", spectrumAlongY},
    {"S3", "Radial spectrum over x and y of the same", radialSpectrum},
    {"F1", "F map of 300 float32 images of 256²", oneFMap},
    {"F2", "Largest F of 5,000 shuffles of the same", permutedFMaps},
    {"F3", "The same, with a signal in a tenth of the voxels", permutedFMapsWithSignal},
    {"V1", "Mean on 64 heights of terrain-following float32 64×512²", meanOnHeights},
    {"V2", "Mean square of a running integral of the same", squaredRunningIntegral},
    {"M1", "Ten modes of 400 float32 snapshots of 512²", leadingModes},
    {"T1", "Largest TFCE of 100 shuffles of 100 images of 232,304 voxels", shuffledTfce},
});

} // namespace

std::span<const BenchWorkload> benchWorkloads()
{
    return workloads;
}

} // namespace halocline
