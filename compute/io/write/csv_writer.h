#pragma once

#include "compute/field/result.h"

#include <ostream>

namespace halocline {

/// One header row, then a row for each point: the coordinates, slowest axis first, and a cell for each column.
/// Columns on different coordinates interleave, and leave each other's rows empty. Numbers read back exactly.
void writeCsv(const Result& result, std::ostream& out);

/// A cell that a spreadsheet shows as this text, and never runs as a formula.
std::string csvText(const std::string& text);

} // namespace halocline
