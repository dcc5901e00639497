#pragma once

#include "compute/field/values.h"
#include "compute/io/conventions/labelled.h"
#include "compute/modules/grib.h"

namespace halocline {

/// A vector of numbers that is its own dimension, or lies along another.
void addVector(LabelledFile& file, const std::string& name, Values values,
               const std::map<std::string, std::string>& attributes, const std::string& dimension = "");

/// The horizontal axes of the messages on one grid.
struct GribPlane {
    Names dimensions;
    Shape shape;
    Attributes attributes; ///< For each field on it.
    bool alternatesRows = false; ///< Every second row is stored backward.
};

/// Adds the coordinates of a message's grid to the file, with `suffix` after each name.
GribPlane addGribPlane(LabelledFile& file, const std::string& path, const GribMessage& message,
                       const std::string& suffix);

} // namespace halocline
