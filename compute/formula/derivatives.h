#pragma once

#include "compute/formula/known_grid.h"

namespace halocline {

/// What a derivative along a plain z axis is per.
enum class Vertical { AsStored, MetresUpward };

/// The derivative of a node along an axis, per metre wherever the file gives lengths. It swaps centre and face on that
/// axis. Throws UsageError.
NodeId derivative(KnownGrid& known, NodeId operand, Role role, Vertical vertical);

/// The vertical vorticity and the horizontal divergence of a flow along the axes, with the terms of a curved grid.
NodeId curl(KnownGrid& known, NodeId u, NodeId v);
NodeId divergence(KnownGrid& known, NodeId u, NodeId v);

/// tan(latitude) / radius, by which meridians converge. Throws UsageError on a grid with no latitude axis.
NodeId curvature(KnownGrid& known);

} // namespace halocline
