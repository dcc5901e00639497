#include "tests/stand_in/tensor_core.h"

#include "tests/stand_in/half.h"

#include <algorithm>
#include <cmath>

namespace halocline::test {
namespace {

using Eight = std::array<float, 8>;

double truncatedToFloat(double value)
{
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) >> 29 << 29);
}

float addProducts(float sum, const Eight& a, const Eight& b)
{
    float largest = std::abs(sum);
    for (int k = 0; k < 8; ++k)
        largest = std::max(largest, std::abs(a[k] * b[k]));
    if (largest == 0)
        return 0;
    const double lastBit = 0x1p-23 * std::bit_cast<float>(std::bit_cast<std::uint32_t>(largest) & 0x7f800000);
    const double scale = 1 / lastBit;
    double units = std::trunc(sum * scale);
    for (int k = 0; k < 8; ++k)
        units += std::trunc(a[k] * b[k] * scale);
    return static_cast<float>(truncatedToFloat(units * lastBit));
}

/// A register holds 8 rows of 8 halves, two in each lane.
std::array<Eight, 8> rowsOf(const Lanes& halves)
{
    std::array<Eight, 8> rows{};
    for (int lane = 0; lane < warpLanes; ++lane)
        for (int half = 0; half < 2; ++half)
            rows[lane / 4][lane % 4 * 2 + half] = fromHalf(static_cast<std::uint16_t>(halves.of[lane] >> 16 * half));
    return rows;
}

} // namespace

void multiplyOnTensorCore(Lanes* registers, std::span<const int> operands)
{
    const std::size_t steps = (operands.size() - 8) / 3;
    const std::span<const int> a = operands.subspan(4);
    const std::span<const int> b = a.subspan(2 * steps);
    std::array<std::array<float, warpLanes>, 4> sums{};
    for (int part = 0; part < 4; ++part)
        for (int lane = 0; lane < warpLanes; ++lane)
            sums[part][lane] = std::bit_cast<float>(static_cast<std::uint32_t>(registers[b[steps + part]].of[lane]));
    for (std::size_t step = 0; step < steps; ++step) {
        const std::array rows{rowsOf(registers[a[2 * step]]), rowsOf(registers[a[2 * step + 1]])};
        const std::array<Eight, 8> columns = rowsOf(registers[b[step]]);
        for (int part = 0; part < 4; ++part)
            for (int lane = 0; lane < warpLanes; ++lane)
                sums[part][lane]
                    = addProducts(sums[part][lane], rows[part / 2][lane / 4], columns[lane % 4 * 2 + part % 2]);
    }
    for (int part = 0; part < 4; ++part)
        for (int lane = 0; lane < warpLanes; ++lane)
            registers[operands[part]].of[lane] = std::bit_cast<std::uint32_t>(sums[part][lane]);
}

} // namespace halocline::test
