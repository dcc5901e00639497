#pragma once

#include "compute/core/random.h"
#include "tests/support/suite.h"

namespace halocline::test {

inline Values noise(Index count, std::uint64_t seed)
{
    Random random(seed);
    Values values(count);
    std::ranges::generate(values, [&] { return random.normal(); });
    return values;
}

inline Variable noiseField(const std::string& name, const Shape& shape, std::uint64_t seed)
{
    return arrayOf(name, shape, noise(product(shape), seed));
}

} // namespace halocline::test
