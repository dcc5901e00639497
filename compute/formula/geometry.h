#pragma once

#include "compute/formula/graph.h"

namespace halocline {

/// The derivative of a node along an axis, per metre on a sphere. It swaps centre and face on that axis.
NodeId derivative(Graph& graph, const Dataset& dataset, NodeId operand, Role role);

/// tan(latitude) / radius, by which meridians converge: the metric term of vorticity and divergence on a sphere.
/// Throws UsageError on a flat grid.
NodeId curvature(Graph& graph, const Dataset& dataset);

/// The relative sizes of the cells of one averaged axis, and what they measure. Empty if all are equal.
struct AxisWeights {
    std::vector<double> values;
    std::string reason;
};

/// `withLongitude` turns latitude widths into band areas. `halfWalls` ends the cells of wall faces at the wall.
AxisWeights axisWeights(const Dimension& interior, bool withLongitude, bool halfWalls);

} // namespace halocline
