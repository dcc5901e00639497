#pragma once

#include "compute/formula/graph.h"

namespace halocline {

/// In kg/m³, from Absolute Salinity in g/kg, Conservative Temperature in °C and sea pressure in dbar.
NodeId seawaterDensity(Graph& graph, NodeId salinity, NodeId temperature, NodeId pressure);

} // namespace halocline
