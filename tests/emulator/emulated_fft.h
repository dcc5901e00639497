#pragma once

#include "compute/cuda/cuda_api.h"

namespace halocline::test {

/// cuFFT's advanced layout on FFTW, with cuFFT's limits on rank and alignment, and a work area as large as the data.
std::unique_ptr<CudaApi::Fft> makeEmulatedFft(const CudaApi::FftLayout& layout, int lanes);

} // namespace halocline::test
