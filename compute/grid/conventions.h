#pragma once

#include "compute/field/dataset.h"

namespace halocline {

// What the CF and UGRID conventions tell of a grid. Each adds facts after those of the model, which so win a tie.

/// Areas, volumes and thicknesses that fields name as their cell measures, or that have such a standard name.
void describeMeasures(Dataset& dataset);

/// The cell measures that fields name and the dataset lacks.
Names missingMeasures(const Dataset& dataset);

/// The sphere's radius, and places, lengths and areas from corners, from 2D coordinates or from a map projection.
void describeHorizontal(Dataset& dataset);

/// The areas of a mesh's faces and nodes, from the corners that each face lists.
void describeMeshes(Dataset& dataset);

/// Heights and pressures from formula terms, and from coordinates that have several axes.
void describeVertical(Dataset& dataset);

} // namespace halocline
