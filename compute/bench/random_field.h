#pragma once

#include "compute/core/huge_pages.h"
#include "compute/core/random.h"
#include "compute/field/dataset.h"

#include <tbb/parallel_for.h>

namespace halocline {

/// Uniform noise of unit variance about 20, in memory.
template <class Real>
std::vector<Real> randomValues(Index count, std::uint64_t seed)
{
    constexpr Index block = 65536;
    std::vector<Real> values = largeVector<Real>(count);
    tbb::parallel_for(Index{0}, ceilDiv(count, block), [&](Index index) {
        Random random(seed, index);
        for (Index i = index * block; i < std::min(count, (index + 1) * block); ++i)
            values[i] = static_cast<Real>(20 + std::sqrt(12.0) * (random.uniform() - 0.5));
    });
    return values;
}

constexpr Index benchHalo = 3;

/// A periodic cube of `side` interior points, with halos. `faces` names its staggered axis.
template <class Real>
Variable randomCube(const std::string& name, Index side, Role faces = Role::Other)
{
    const Shape shape(3, side + 2 * benchHalo);
    Variable cube = makeVariable(name, memorySource(randomValues<Real>(product(shape), name[0]), shape));
    for (Dimension& dim : cube.dims) {
        dim.halo = {benchHalo, benchHalo};
        dim.topology = Topology::Periodic;
        dim.location = dim.role == faces ? Location::Face : Location::Centre;
    }
    return cube;
}

/// The interior of one level of a cube, x fastest.
inline std::vector<double> levelOf(const Variable& cube, Index level)
{
    const Range inside{benchHalo, cube.dims[0].size - benchHalo};
    return cube.source->readDoubles({{level + benchHalo, level + benchHalo + 1}, inside, inside});
}

} // namespace halocline
