#pragma once

#include "compute/core/text.h"
#include "compute/field/box.h"

#include <filesystem>

namespace halocline {

/// A table with a row for each sample. Columns are fetched singly, since there may be a million SNPs.
struct SampleTable {
    std::string name;
    Names headings;
    std::vector<Index> lines; ///< Of each row in its file, for messages.
    std::function<Names(Index column)> column;
    Index firstGenotype = -1; ///< For PLINK: this column and those after it are SNPs.
    Names chromosomes; ///< Of each SNP, if the files say.
    std::vector<double> positions;

    [[nodiscard]] Index rows() const { return std::ssize(lines); }

    [[nodiscard]] bool isGenotype(Index place) const { return firstGenotype >= 0 && place >= firstGenotype; }

    /// In any letter case; -1 if there is no such column.
    [[nodiscard]] Index placeOf(const std::string& typed) const;

    /// Likewise, but throws UsageError, which lists the columns.
    [[nodiscard]] Index find(const std::string& heading) const;
};

/// CSV, TSV, or PLINK .bed or .raw. `samples` tells whether a single column has a header. Throws Error.
SampleTable readSampleTable(const std::filesystem::path& path, Index samples);

SampleTable parseTable(std::string_view text, const std::string& name, Index samples);

} // namespace halocline
