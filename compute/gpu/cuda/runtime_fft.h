#pragma once

#include "compute/gpu/cuda/cuda_api.h"
#include "compute/gpu/cuda/runtime_calls.h"

namespace halocline {

/// A cuFFT plan whose calls are ordered on `stream`.
std::unique_ptr<CudaApi::Fft> planWithCufft(const CudaApi::FftLayout& layout, int lanes, const CardCalls& call,
                                            const CudaOwner<cudaStream_t>& stream);

} // namespace halocline
