#pragma once

#include "compute/gpu/cuda/binary_cache.h"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <cufft.h>
#include <nvrtc.h>

#include <memory>

namespace halocline {

// clang-format off
#define HALOCLINE_RUNTIME_CALLS(EACH) \
    EACH(cudaDriverGetVersion) EACH(cudaGetDeviceCount) EACH(cudaGetDeviceProperties) EACH(cudaSetDevice) \
    EACH(cudaMemGetInfo) EACH(cudaMalloc) EACH(cudaFree) EACH(cudaMallocHost) EACH(cudaFreeHost) \
    EACH(cudaMemPoolCreate) EACH(cudaMemPoolDestroy) EACH(cudaMemPoolSetAttribute) EACH(cudaMemPoolTrimTo) \
    EACH(cudaMallocFromPoolAsync) EACH(cudaFreeAsync) EACH(cudaMemcpyAsync) EACH(cudaMemsetAsync) \
    EACH(cudaStreamCreateWithFlags) EACH(cudaStreamDestroy) EACH(cudaStreamSynchronize) EACH(cudaStreamWaitEvent) \
    EACH(cudaEventCreateWithFlags) EACH(cudaEventDestroy) EACH(cudaEventRecord) EACH(cudaEventSynchronize) \
    EACH(cudaEventElapsedTime) EACH(cudaLibraryLoadData) EACH(cudaLibraryUnload) EACH(cudaLibraryGetKernel) \
    EACH(cudaKernelSetAttributeForDevice) EACH(cudaLaunchKernel) EACH(cudaStreamBeginCapture) \
    EACH(cudaStreamEndCapture) EACH(cudaGraphCreate) EACH(cudaGraphDestroy) EACH(cudaGraphAddChildGraphNode) \
    EACH(cudaGraphInstantiate) EACH(cudaGraphExecDestroy) EACH(cudaGraphLaunch)
#define HALOCLINE_ERROR_CALLS(EACH) EACH(cudaGetErrorString) EACH(cudaGetLastError)
#define HALOCLINE_DRIVER_CALLS(EACH) EACH(cuCtxGetCurrent) EACH(cuCtxSetCurrent)
#define HALOCLINE_CUFFT_CALLS(EACH) \
    EACH(cufftGetVersion) EACH(cufftCreate) EACH(cufftDestroy) EACH(cufftSetAutoAllocation) EACH(cufftMakePlanMany64) \
    EACH(cufftSetWorkArea) EACH(cufftSetStream) EACH(cufftExecR2C) EACH(cufftExecD2Z) EACH(cufftExecC2C) \
    EACH(cufftExecZ2Z)
#define HALOCLINE_NVRTC_CALLS(EACH) \
    EACH(nvrtcGetErrorString) EACH(nvrtcGetNumSupportedArchs) EACH(nvrtcGetSupportedArchs) EACH(nvrtcCreateProgram) \
    EACH(nvrtcDestroyProgram) EACH(nvrtcCompileProgram) EACH(nvrtcGetProgramLogSize) EACH(nvrtcGetProgramLog) \
    EACH(nvrtcGetCUBINSize) EACH(nvrtcGetCUBIN) EACH(nvrtcGetPTXSize) EACH(nvrtcGetPTX)
// clang-format on

/// Every call that Halocline makes to NVIDIA's libraries. The tests put a stand-in here, and so run all of the code
/// above it without a card.
struct CudaLibraries {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define HALOCLINE_MEMBER(name) std::function<decltype(::name)> name;
    HALOCLINE_RUNTIME_CALLS(HALOCLINE_MEMBER)
    HALOCLINE_ERROR_CALLS(HALOCLINE_MEMBER)
    HALOCLINE_DRIVER_CALLS(HALOCLINE_MEMBER)
    HALOCLINE_CUFFT_CALLS(HALOCLINE_MEMBER)
    HALOCLINE_NVRTC_CALLS(HALOCLINE_MEMBER)
#undef HALOCLINE_MEMBER

    BinaryCache kernels = BinaryCache::forUser();

    /// NVRTC and cuFFT are large, so each loads at its first call, which throws DeviceUnavailable if it cannot.
    static CudaLibraries installed();
};

class CudaApi;

/// As `findGpus()`, through these libraries.
std::vector<std::unique_ptr<CudaApi>> findGpusThrough(const std::shared_ptr<const CudaLibraries>& libraries);

} // namespace halocline
