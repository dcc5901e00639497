#pragma once

#include "compute/field/dataset.h"

namespace halocline {

/// In the order in which they are written.
using AttributeList = std::vector<std::pair<std::string, Attribute>>;

/// Of the whole file. Empty ones are left out.
struct NetcdfAttributes {
    std::string source, title, recipe;
};

/// A dataset as the CF conventions name and describe it, with the attributes that let Halocline read its grid back.
struct CfLayout {
    struct Array {
        std::string name;
        Names dimensions; ///< In storage order.
        AttributeList attributes;
        SourcePtr source;
        Names texts; ///< If set, they stand in place of the numbers.
        bool isCoordinate = false; ///< It defines the dimension of its name, and comes before that is used.
    };

    AttributeList attributes;
    std::vector<Array> arrays;
};

enum class CfContent {
    Result, ///< Real variables only.
    Model, ///< Also complex ones, the bounds of uneven cells, and the attributes that tie a field to its grid.
};

/// Reads no variable. Each is as it is stored, halos included.
CfLayout cfLayoutOf(const std::shared_ptr<const Dataset>& dataset, const NetcdfAttributes& attributes,
                    CfContent content = CfContent::Result);

} // namespace halocline
