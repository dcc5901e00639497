#pragma once

#include "compute/field/dataset.h"

#include <filesystem>

namespace halocline {

/// Opens a file of any known format, which is told by its content. Reads no field. Throws Error, naming the file.
Dataset openFile(const std::filesystem::path& path);

/// Likewise, but with nothing known of its grid beyond its axes, so that it can be joined to others first.
Dataset readFileAlone(const std::filesystem::path& path);

/// Warns of coordinates that are gaps or infinite, as a killed run leaves them. They tell nothing of the cells' widths.
void noteMissingCoordinates(Dataset& dataset);

/// Whether a reader would take this file or folder.
bool isOfKnownFormat(const std::filesystem::path& path);

} // namespace halocline
