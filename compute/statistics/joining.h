#pragma once

#include "compute/io/tables/sample_table.h"
#include "compute/statistics/path_ids.h"

namespace halocline {

/// What the rows of a table are matched against.
struct Samples {
    Index count = 0;
    Names files; ///< One for each sample, if they are files.
    std::string axis;
    std::vector<double> coordinates; ///< Of that axis, if it has any.
    Names labels; ///< Likewise, if they are text.

    [[nodiscard]] std::string nameOf(Index sample) const;
};

/// A table with its rows in the order of the samples.
struct JoinedTable {
    SampleTable table;
    std::vector<Index> rowOf;
    Shape idColumns; ///< Those that together name a sample. Empty for a join by position.
    std::string note;
    Names warnings;

    [[nodiscard]] Names column(Index index) const;
};

/// By the columns that match the samples' names, and otherwise by position. `dataColumns` are not taken for IDs, unless
/// their headings say so, or they tell a subject's files apart. Throws Error, naming the rows or files, for repeated
/// IDs, samples with no row, and a wrong number of rows.
JoinedTable joinTable(SampleTable table, const Samples& samples, const Names& dataColumns);

} // namespace halocline
