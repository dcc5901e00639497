#pragma once

#include <bit>
#include <cstdint>

namespace halocline::test {

/// The bits of the nearest float16.
inline std::uint16_t toHalf(float value)
{
    return std::bit_cast<std::uint16_t>(static_cast<_Float16>(value));
}

inline float fromHalf(std::uint16_t bits)
{
    return std::bit_cast<_Float16>(bits);
}

} // namespace halocline::test
