#pragma once

#include "compute/gpu/cuda/cuda_api.h"

#include <filesystem>

namespace halocline::test {

using Gpus = std::vector<std::unique_ptr<CudaApi>>;

/// Whether the machine has an NVIDIA card, whatever the state of its driver. `root` is that of the file system.
bool hasNvidiaCard(const std::filesystem::path& root = "/");

/// The real GPUs on a machine with a card, so that a broken driver fails the tests. The stand-in on any other, and
/// where HALOCLINE_TEST_GPU is "stand-in".
Gpus testGpus();

/// A sentence that says which of the two `testGpus` gives.
std::string describeTestGpu();

} // namespace halocline::test
