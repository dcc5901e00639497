#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace halocline {

/// Pointwise operations on doubles. NaN marks a gap, and spreads through all but IfValid and Largest.
enum class Op : std::uint8_t {
    Constant,
    Load,
    Symbol, ///< An unknown that is expanded away before a device sees the program.
    Add,
    Subtract,
    Multiply,
    Divide,
    Less,
    LessEqual,
    Equal,
    Where, ///< a ? b : c
    Keep, ///< a where b is true, and a gap elsewhere.
    IfValid, ///< b where a is no gap, and c elsewhere.
    Largest, ///< The larger of a and b, passing over a gap.
    Abs,
    Sqrt,
    Min,
    Max,
    FirstFunction, ///< The rest of `operations()` follows.
};

enum class UnitsRule { None, Same, Product, Quotient, Root };

struct Operation {
    std::string_view name; ///< In formulas; empty if it cannot be called by name.
    int arity = 0;
    double (*evaluate)(double a, double b, double c) = nullptr;
    std::string_view source; ///< The same expression of a, b and c, as CUDA source.
    UnitsRule units = UnitsRule::None;
};

/// Indexed by Op.
std::span<const Operation> operations();

inline const Operation& operation(Op op)
{
    return operations()[static_cast<std::size_t>(op)];
}

/// Op::Constant if there is no such function.
Op functionNamed(std::string_view name);

} // namespace halocline
