#pragma once

#include "compute/field/dataset.h"

#include <filesystem>

namespace halocline {

/// The attribute of a dataset that was read from .data files.
constexpr auto mitgcmBinary = "halocline_mitgcm_binary";

/// The attribute of a field that holds only some levels, and does not say which.
constexpr auto mitgcmUnknownLevels = "halocline_unknown_levels";

bool isMitgcmGridFile(const std::string& name);

/// Names the fields, and gives them the locations and coordinates of the grid files among them.
/// `folder` may hold available_diagnostics.log, which tells where each diagnostic sits.
void applyMitgcmGrid(Dataset& dataset, const std::filesystem::path& folder);

} // namespace halocline
