#pragma once

#include "compute/core/text.h"
#include "compute/field/box.h"
#include "compute/io/arrays/element_type.h"

namespace halocline {

/// The .meta file of one MITgcm array or tile. Axes are slowest first.
struct MdsMeta {
    /// The records of one field.
    struct Field {
        std::string name; ///< Empty if the file names none.
        Index firstRecord = 0;
        Index records = 1;
        Index step = 1; ///< From one of its records to the next.
        bool holdsLevels = true; ///< Otherwise its records are phases of a cycle, or categories.
    };

    Shape shape; ///< Of the whole domain.
    Box tile;
    ElementType element;
    std::vector<Field> fields;
    std::optional<Index> iteration;
    std::vector<double> missing;

    /// Throws Error.
    static MdsMeta parse(std::string_view text);
};

} // namespace halocline
