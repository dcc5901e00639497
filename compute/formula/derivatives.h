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

/// Per second, at the records, as NumPy's gradient.
NodeId timeDerivative(KnownGrid& known, NodeId operand);

/// Coordinates of a time axis as seconds after the first of them, if its units tell how.
Values secondsOf(const Dimension& time, Values coordinates);

/// The units of those. Warns if they are not seconds.
Units unitsOfSeconds(KnownGrid& known, const Dimension& time);

} // namespace halocline
