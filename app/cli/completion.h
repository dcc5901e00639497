#pragma once

#include "compute/core/text.h"

namespace halocline {

struct CommandWords {
    struct Flag {
        std::string name; ///< With no dashes.
        std::string letter, help;
        bool takesValue = false;
        bool takesFile = false;
        Names values;
    };

    std::string name, summary;
    std::vector<Flag> flags;
};

/// A script that makes bash, zsh or fish complete these commands. Throws UsageError for another shell.
std::string completionScript(const std::string& shell, const std::vector<CommandWords>& commands);

} // namespace halocline
