#pragma once

#include "compute/field/dataset.h"

namespace halocline {

/// Many files as one dataset. A field that several have runs along time, in the order of its times or else of the
/// files; of two equal times, the later file's is kept. Throws Error, naming the files, if they lie on different grids.
Dataset joinFiles(std::vector<Dataset> files);

/// As people sort names: part9 comes before part10.
bool naturallyBefore(const std::string& a, const std::string& b);

} // namespace halocline
