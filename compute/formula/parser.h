#pragma once

#include "compute/formula/tokens.h"

namespace halocline {

constexpr std::size_t maxFormulaBytes = 65536;
constexpr std::size_t maxFormulaOperations = 4096;
constexpr int maxFormulaNesting = 128;

struct Syntax {
    enum class Kind { Number, Name, Call, Operator, Product };

    Kind kind = Kind::Number;
    std::string text; ///< A name, a function or an operator. For a product, * or / for each factor.
    double number = 0;
    std::vector<std::size_t> args; ///< Earlier entries of the formula.
    std::size_t offset = 0;
};

struct Formula {
    std::string name; ///< Set by `name = ...`.
    std::string units; ///< Set by `name [units] = ...`.
    std::vector<Syntax> nodes; ///< Operands first; the last is the whole.
};

/// Throws FormulaError, also past the limits above.
Formula parseFormula(std::string_view text);

} // namespace halocline
