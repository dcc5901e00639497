#pragma once

#include "compute/core/text.h"
#include "compute/gpu/cuda/cuda_libraries.h"

namespace halocline {

/// What every kernel is compiled with, beside its architecture.
Names kernelFlags();

/// Machine code for a card of compute capability `architecture` (90 for 9.0), or PTX for one newer than the compiler.
/// Comes from the libraries' cache if it can, and then does not load the compiler. Needs no GPU. Throws DeviceError.
std::string compileKernels(const CudaLibraries& cuda, const std::string& source, int architecture,
                           const Names& flags = kernelFlags());

/// Machine code if the options name a real architecture (`sm_90`), and PTX for a virtual one (`compute_90`).
std::string runNvrtc(const CudaLibraries& cuda, const std::string& source, const Names& options);

} // namespace halocline
