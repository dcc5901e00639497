#pragma once

#include "compute/field/dataset.h"

#include <ostream>

namespace halocline {

struct CsvStyle {
    bool units = false; ///< Headings end in them, as "T [degC]".
    bool dates = false; ///< Times that count from a date are written as dates.
    bool unitesColumns = false; ///< Runs may differ in their columns, and leave the others' empty.
};

/// One header row, then a row for each point: the coordinates, slowest axis first, and a cell for each real variable
/// that is not auxiliary. Variables on different coordinates interleave, and leave each other's rows empty. Numbers
/// read back exactly.
void writeCsv(const Dataset& dataset, std::ostream& out, const CsvStyle& style = {});

/// The tables of named runs, one below the other, with a first column `run`. Throws UsageError if their columns differ.
void writeCsv(const std::vector<std::pair<std::string, const Dataset*>>& runs, std::ostream& out,
              const CsvStyle& style = {});

/// A cell that a spreadsheet shows as this text, and never runs as a formula.
std::string csvText(const std::string& text);

} // namespace halocline
