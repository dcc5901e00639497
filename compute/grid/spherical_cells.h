#pragma once

#include "compute/field/values.h"

namespace halocline {

// Sizes of cells on a sphere of radius 1, from longitudes and latitudes in degrees. A gap gives a gap.

/// Rows of points.
struct Lattice {
    Values longitudes, latitudes;
    Index rows = 1;
    Index columns = 1;
};

enum class LatticeMeasure { AlongRow, AlongColumn, Area };

/// For each point, of one lattice or of several that follow each other. A cell reaches halfway to its neighbours. Of
/// two steps that are far from equal the shorter is taken, since models fill unused coordinates with zeros.
Values measureLattice(const Lattice& lattice, LatticeMeasure measure);

/// The area of each convex polygon of `corners` points, which may be in any order, repeated or missing.
Values polygonAreas(const Values& longitudes, const Values& latitudes, Index corners);

/// Likewise in a plane.
Values planePolygonAreas(const Values& x, const Values& y, Index corners);

/// In radians.
double arcBetween(double longitudeA, double latitudeA, double longitudeB, double latitudeB);

} // namespace halocline
