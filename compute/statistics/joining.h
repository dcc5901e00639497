#pragma once

#include "compute/io/tables/sample_table.h"

namespace halocline {

/// What the rows of a table are matched against.
struct Samples {
    Index count = 0;
    Names files; ///< One for each sample, if they are files.
    std::string axis;
    std::vector<double> coordinates; ///< Of that axis, if it has any.

    [[nodiscard]] std::string nameOf(Index sample) const;
};

/// A table with its rows in the order of the samples.
struct JoinedTable {
    SampleTable table;
    std::vector<Index> rowOf;
    Index idColumn = -1;
    std::string note;
    Names warnings;

    [[nodiscard]] Names column(Index index) const;
};

/// By an ID column where one matches the samples, and otherwise by position. `dataColumns` are never taken for IDs.
/// Throws Error, naming the rows or files, for repeated IDs, samples with no row, and a wrong number of rows.
JoinedTable joinTable(SampleTable table, const Samples& samples, const Names& dataColumns);

/// Whether a heading, such as "participant_id", says that its column holds IDs.
bool namesIds(const std::string& heading);

} // namespace halocline
