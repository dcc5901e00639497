#pragma once

#include "compute/core/text.h"

namespace halocline {

/// A design or its contrasts, in the text format of FSL's .mat and .con files.
struct FslMatrix {
    std::vector<std::vector<double>> rows; ///< All of one length.
    Names rowNames; ///< Of contrasts. One that has none is named by its number.

    /// Rows of numbers with no header are taken too. Throws Error.
    static FslMatrix parse(std::string_view text, const std::string& name);
};

} // namespace halocline
