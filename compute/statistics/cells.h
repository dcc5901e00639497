#pragma once

#include "compute/core/text.h"

namespace halocline {

// What the cells of a table's column mean.

/// Empty cells, NA, n/a, NaN and the like.
bool isMissing(const std::string& cell);

/// With a decimal point or a decimal comma.
std::optional<double> numberIn(std::string cell);

/// The numbers of a column, with NaN where one is missing, or none if it holds only labels. Its cells together tell
/// whether a comma marks decimals or thousands. Throws Error where they leave that open, and for a mix of numbers and
/// text.
std::optional<std::vector<double>> numbersIn(const std::string& name, const Names& cells, Names& warnings);

} // namespace halocline
