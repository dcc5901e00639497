#pragma once

#include "tests/stand_in/ptx_kernel.h"

#include <span>

namespace halocline::test {

/// `mma` of float16 into float32, in the shape m16n8k16 or m16n8k8. The operands are the registers of D, A, B and C.
///
/// Tensor cores multiply exactly, line eight products and the running sum up with the largest of them, and cut off
/// what lies below float32's last bit. The sum is cut too, never rounded. Newer cards keep a bit or two more.
void multiplyOnTensorCore(Lanes* registers, std::span<const int> operands);

} // namespace halocline::test
