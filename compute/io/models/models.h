#pragma once

#include "compute/io/conventions/labelled.h"

namespace halocline {

constexpr auto immersedWarning = "The grid has an immersed boundary, whose solid cells are stored as 0 and count in "
                                 "means. Leave them out with --mask.";

constexpr auto partialCellWarning = "The grid has partial bottom cells, which count as whole ones in means.";

/// Adds what only the model that wrote a file can tell: topology, halos, areas and land.
void applyModelConventions(const LabelledFile& file, Dataset& dataset);

/// Each does nothing to the files of other models.
void applyOceananigans(const LabelledFile& file, Dataset& dataset);
void applyRoms(const LabelledFile& file, Dataset& dataset);
void applyWrf(const LabelledFile& file, Dataset& dataset);

} // namespace halocline
