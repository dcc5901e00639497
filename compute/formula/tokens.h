#pragma once

#include "compute/core/error.h"

#include <string_view>
#include <vector>

namespace halocline {

/// A fault at one place in a formula. The message shows the formula with a mark under that place.
class FormulaError : public UsageError {
public:
    FormulaError(std::string_view formula, std::size_t byteOffset, const std::string& cause);

    /// In characters, from 1.
    [[nodiscard]] std::size_t column() const { return m_column; }

private:
    std::size_t m_column;
};

struct Token {
    enum class Kind { Number, Name, QuotedName, Operator, Units, End };

    Kind kind = Kind::End;
    std::string text; ///< An operator has one spelling here, however it was typed.
    double number = 0;
    std::size_t offset = 0;
};

/// Ends with an End token. Throws FormulaError.
std::vector<Token> tokenize(std::string_view formula);

/// The name as a formula must spell it: in back quotes unless it is a plain word.
std::string quotedName(std::string_view name);

} // namespace halocline
