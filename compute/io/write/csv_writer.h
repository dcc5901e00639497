#pragma once

#include "compute/field/dataset.h"

#include <ostream>

namespace halocline {

/// One header row, then a row for each point: the coordinates, slowest axis first, and a cell for each real variable
/// that is not auxiliary. Variables on different coordinates interleave, and leave each other's rows empty. Numbers
/// read back exactly.
void writeCsv(const Dataset& dataset, std::ostream& out);

/// The tables of named runs, one below the other, with a first column `run`. Throws UsageError if their columns differ.
void writeCsv(const std::vector<std::pair<std::string, const Dataset*>>& runs, std::ostream& out);

/// A cell that a spreadsheet shows as this text, and never runs as a formula.
std::string csvText(const std::string& text);

} // namespace halocline
