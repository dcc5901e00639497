#pragma once

#include "compute/field/result.h"
#include "compute/io/arrays/sink.h"
#include "compute/request/request.h"

namespace halocline {

/// An image, named as FILE or FILE:FIELD, at the voxels of a map. On another grid it is interpolated linearly, and
/// has gaps where it does not reach. Throws Error if nothing says how the two grids lie to each other.
SourcePtr underlayAt(const std::string& path, const MapPlaces& places, const Shape& shape, const Room& room);

/// An F map with the request's underlay, or with none. Nothing is tested again.
Result withUnderlay(Result map, const Request& request);

} // namespace halocline
