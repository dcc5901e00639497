#pragma once

#include "compute/service/recipe.h"
#include "widgets/figure/figure.h"

namespace halocline {

/// Refuses, before any work is done, an unknown extension, a folder that cannot be written and a path that is an input.
void checkOutputs(const Names& paths, const Request& request);

/// Throws UsageError for a field view, whose numbers are thinned.
void requireNumbers(const Request& request);

bool isFigurePath(const std::string& path);
/// Whether the format holds one array only.
bool isArrayPath(const std::string& path);

/// Writes each path in the format of its extension. Either all appear, whole, or none does. Figures need a
/// QApplication; `shown` stands in for the one that the recipe would give. `peaksPath` takes an F map's peaks as CSV.
void writeOutputs(const Names& paths, const Result& result, const Recipe& recipe,
                  const std::optional<Figure>& shown = {}, const std::string& peaksPath = {});

} // namespace halocline
