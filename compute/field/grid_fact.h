#pragma once

#include <string>
#include <vector>

namespace halocline {

enum class GridQuantity { Dx, Dy, Dz, Area, Volume, Longitude, Latitude, Height, Pressure, OpenFraction, Land };

/// How something is known, best first.
enum class Provenance { Stated, Derived, Assumed };

/// What is known of a grid beyond the coordinates of its axes. A fact serves every quantity that has the axes of its
/// formula, and is moved to where that quantity sits.
struct GridFact {
    GridQuantity what = GridQuantity::Area;
    Provenance known = Provenance::Stated;
    std::string formula; ///< In metres, pascals or degrees. Empty where the plain axes are assumed to serve.
    std::string remark; ///< Where it comes from; or, if it is assumed, a warning that says what would mend it.
};

using GridFacts = std::vector<GridFact>;

} // namespace halocline
