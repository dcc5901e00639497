#pragma once

#include "compute/device/fourier_tasks.h"

namespace halocline {

/// One axis of a transform, or of its batch. Strides count the elements of the input and of the output.
struct FftAxis {
    Index size = 1;
    Index inStride = 0;
    Index outStride = 0;

    auto operator<=>(const FftAxis&) const = default;
};

/// What one plan of an FFT library can do: a few axes over one batch axis. The caller loops over the rest.
struct FftPass {
    std::vector<FftAxis> axes;
    FftAxis batch;
    std::vector<FftAxis> loops;

    /// The input and output offset of every turn of the loops.
    [[nodiscard]] std::vector<std::pair<Index, Index>> loopOffsets() const;
};

struct FftLimits {
    std::size_t rank = 3;
    Index loops = 32; ///< With more turns than this, packing first is cheaper.
    bool batchAlongMemory = false; ///< The batch is the axis nearest in memory, not the longest.
};

/// The first pass reads the input and writes the dense output; the others work there in place.
struct FftPlan {
    /// The complex input, read where it lies. If null, the kernel is evaluated into the output first: real data,
    /// formulas, and layouts that would need too many calls. That also meets cuFFT's rule on alignment.
    const void* input = nullptr;
    std::vector<FftPass> passes;
};

FftPlan planFft(const TransformTask& task, const FftLimits& limits);

} // namespace halocline
