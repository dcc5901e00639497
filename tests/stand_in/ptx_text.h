#pragma once

#include "compute/core/text.h"

#include <map>

namespace halocline::test {

/// An instruction, a declaration or a label.
struct PtxStatement {
    std::string guard; ///< Such as "!%p1".
    std::string head; ///< The opcode, the directive, or the label with its colon.
    Names words; ///< What follows, without commas, braces and parentheses. An address keeps its brackets.
    std::string text;
};

struct PtxFunction {
    Names header; ///< Its words, from ".entry" or ".func" to the body.
    std::vector<PtxStatement> body;
};

/// A PTX module cut into words. Scopes are dropped, as NVRTC never shadows a name that is still in use.
struct PtxText {
    explicit PtxText(std::string_view module);

    std::vector<PtxStatement> variables;
    std::map<std::string, PtxFunction> functions;
};

} // namespace halocline::test
