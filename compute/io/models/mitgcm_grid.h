#pragma once

#include "compute/field/dataset.h"

#include <filesystem>

namespace halocline {

bool isMitgcmGridFile(const std::string& name);

/// Names the fields, and gives them the locations, coordinates, areas and partial cells of the grid files among them.
/// `folder` may hold available_diagnostics.log, which tells where each diagnostic sits.
void applyMitgcmGrid(Dataset& dataset, const std::filesystem::path& folder);

} // namespace halocline
