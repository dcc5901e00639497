#pragma once

#include "compute/core/text.h"

namespace halocline {

/// A named quantity.
struct Definition {
    std::string name;
    std::string text; ///< The whole `name = formula`.
    std::string description;
    bool isReadyMade = false;
};

/// One `name = formula  # description` a line. Throws UsageError, which names `origin` and the line.
std::vector<Definition> parseDefinitions(std::string_view lines, std::string_view origin);

/// A file of that form. Throws Error.
std::vector<Definition> readDefinitions(const std::string& path);

/// The ready-made quantities. A name may have several forms, of which the first that fits a file is taken.
const std::vector<Definition>& readyMadeQuantities();

} // namespace halocline
