#pragma once

#include <boost/random/splitmix64.hpp>

#include <cmath>
#include <cstdint>
#include <numbers>

namespace halocline {

/// Numbers that follow from (seed, stream) alone, on every platform. The standard distributions do not promise that.
class Random {
public:
    explicit Random(std::uint64_t seed, std::uint64_t stream = 0)
        : m_bits(boost::random::splitmix64(boost::random::splitmix64(seed)() + stream)())
    {
    }

    /// In [0, 1).
    double uniform() { return static_cast<double>(m_bits() >> 11) * 0x1p-53; }

    /// In [0, count).
    std::int64_t below(std::int64_t count) { return static_cast<std::int64_t>(uniform() * static_cast<double>(count)); }

    double normal()
    {
        const double radius = std::sqrt(-2 * std::log(1 - uniform()));
        return radius * std::cos(2 * std::numbers::pi * uniform());
    }

private:
    boost::random::splitmix64 m_bits;
};

} // namespace halocline
