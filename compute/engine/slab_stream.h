#pragma once

#include "compute/engine/engine.h"
#include "compute/engine/slab.h"

namespace halocline {

/// What a pass needs beside its input.
struct PassCost {
    Index bytesPerCell = 0; ///< Of partial results.
    Index bytesPerPoint = 0; ///< Of work areas.
    double flopsPerPoint = 0;
};

/// Computes a part of a variable whose source is a StagedSource, onto the device.
using Stager = std::function<Buffer(const Variable&, const Footprint&)>;

/// Cuts a domain into slabs that fit the job's memory, and visits them in a fixed order. Each field is read once for
/// all accesses, and the next slab is read while this one is computed. Reports progress. In a team, each process
/// visits its own run of the slabs, and the first has at least one.
void streamSlabs(Engine& engine, const Domain& domain, const AccessTable& accesses, const PassCost& cost,
                 const Stager& stage, const std::function<void(const Slab&)>& visit);

} // namespace halocline
