#pragma once

#include <span>
#include <string>
#include <vector>

namespace halocline {

/// Turns metres on a map into longitudes and latitudes in degrees, or NaN outside the map. `definition` is a PROJ
/// string. Returns whether PROJ understands it.
extern "C" bool haloclineUnproject(const std::string& definition, std::vector<double>& x, std::vector<double>& y);

/// The other way, of pairs of a longitude and a latitude.
extern "C" bool haloclineProject(const std::string& definition, std::span<double> pairs);

} // namespace halocline
