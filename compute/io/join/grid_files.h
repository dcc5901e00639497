#pragma once

#include "compute/field/dataset.h"

#include <filesystem>

namespace halocline {

/// Takes from the files those that hold only a grid, unless all of them do.
std::vector<Dataset> takeGridFiles(std::vector<Dataset>& files);

/// Adds the fields of a grid file, on the dataset's own axes. Throws Error if the file is of another grid.
void addGridFile(Dataset& dataset, Dataset grid);

/// Adds the grid files of a folder that have the usual names and the dataset's shape, if it lacks what they hold.
void addGridFilesBeside(Dataset& dataset, const std::filesystem::path& folder);

/// Adds one field of another file under `name`. With no `field`, it is the file's only one. Throws Error.
void addFieldOfFile(Dataset& dataset, const Dataset& file, const std::string& field, const std::string& name);

} // namespace halocline
