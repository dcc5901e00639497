#pragma once

#include "compute/device/kernel.h"

namespace halocline {

/// Sums values by cell and bin. The kernel's first output is the bin, or a gap for none; each other output is a value
/// of magnitude at most 1. They are summed as two integers each, so any order of additions gives the same bits.
struct BinTask {
    Kernel kernel;
    std::vector<bool> reduced;
    Index bins = 1;

    /// 2³¹ points of this size fit 63 bits. The second integer holds what the first rounds off, on the same scale.
    static constexpr double unit = 0x1p31;

    [[nodiscard]] Index cells() const { return ReduceTask{kernel, reduced, {}}.count(false); }
    [[nodiscard]] Index wordsPerCell() const { return bins * 2 * (std::ssize(kernel.program->outputs) - 1); }
};

} // namespace halocline
