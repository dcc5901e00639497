#include "compute/device/operations.h"

#include "compute/field/box.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace halocline {
namespace {

using std::isnan;

// One spelling serves the host and, as text, the GPU.
#define HALOCLINE_OPERATION(name, arity, units, ...)                                                                   \
    Operation                                                                                                          \
    {                                                                                                                  \
        name, arity,                                                                                                   \
            [](double a, [[maybe_unused]] double b, [[maybe_unused]] double c) -> double { return __VA_ARGS__; },      \
            #__VA_ARGS__, UnitsRule::units                                                                             \
    }

constexpr std::array table{
    Operation{},
    Operation{},
    Operation{},
    HALOCLINE_OPERATION("", 2, Same, a + b),
    HALOCLINE_OPERATION("", 2, Same, a - b),
    HALOCLINE_OPERATION("", 2, Product, (a * b)),
    HALOCLINE_OPERATION("", 2, Quotient, a / b),
    HALOCLINE_OPERATION("", 2, None,
                        a < b    ? 1.0
                        : a >= b ? 0.0
                                 : gap),
    HALOCLINE_OPERATION("", 2, None,
                        a <= b  ? 1.0
                        : a > b ? 0.0
                                : gap),
    HALOCLINE_OPERATION("", 2, None,
                        a == b           ? 1.0
                        : a < b || a > b ? 0.0
                                         : gap),
    HALOCLINE_OPERATION("where", 3, Same,
                        isnan(a) ? gap
                        : a != 0 ? b
                                 : c),
    HALOCLINE_OPERATION("", 2, Same, b < 0 || b > 0 ? a : gap),
    HALOCLINE_OPERATION("", 3, Same, isnan(a) ? c : b),
    HALOCLINE_OPERATION("", 2, Same, fmax(a, b)),
    HALOCLINE_OPERATION("abs", 1, Same, fabs(a)),
    HALOCLINE_OPERATION("sqrt", 1, Root, sqrt(a)),
    HALOCLINE_OPERATION("min", 2, Same,
                        a < b    ? a
                        : a >= b ? b
                                 : gap),
    HALOCLINE_OPERATION("max", 2, Same,
                        a > b    ? a
                        : a <= b ? b
                                 : gap),
    HALOCLINE_OPERATION("pow", 2, None, isnan(a) || isnan(b) ? gap : pow(a, b)),
    HALOCLINE_OPERATION("exp", 1, None, exp(a)),
    HALOCLINE_OPERATION("log", 1, None, log(a)),
    HALOCLINE_OPERATION("log2", 1, None, log2(a)),
    HALOCLINE_OPERATION("log10", 1, None, log10(a)),
    HALOCLINE_OPERATION("sin", 1, None, sin(a)),
    HALOCLINE_OPERATION("cos", 1, None, cos(a)),
    HALOCLINE_OPERATION("tan", 1, None, tan(a)),
    HALOCLINE_OPERATION("asin", 1, None, asin(a)),
    HALOCLINE_OPERATION("acos", 1, None, acos(a)),
    HALOCLINE_OPERATION("atan", 1, None, atan(a)),
    HALOCLINE_OPERATION("atan2", 2, None, atan2(a, b)),
    HALOCLINE_OPERATION("sinh", 1, None, sinh(a)),
    HALOCLINE_OPERATION("cosh", 1, None, cosh(a)),
    HALOCLINE_OPERATION("tanh", 1, None, tanh(a)),
    HALOCLINE_OPERATION("erf", 1, None, erf(a)),
    HALOCLINE_OPERATION("hypot", 2, Same, isnan(a) || isnan(b) ? gap : hypot(a, b)),
    HALOCLINE_OPERATION("floor", 1, Same, floor(a)),
    HALOCLINE_OPERATION("ceil", 1, Same, ceil(a)),
    HALOCLINE_OPERATION("round", 1, Same, rint(a)),
    HALOCLINE_OPERATION("sign", 1, None,
                        a > 0   ? 1.0
                        : a < 0 ? -1.0
                                : a),
    HALOCLINE_OPERATION("isnan", 1, None, isnan(a) ? 1.0 : 0.0),
};

static_assert(table[static_cast<std::size_t>(Op::FirstFunction) - 1].name == "max", "The table follows Op.");

} // namespace

std::span<const Operation> operations()
{
    return table;
}

Op functionNamed(std::string_view name)
{
    const auto* const found = std::ranges::find(table, name, &Operation::name);
    return found == table.end() ? Op::Constant : static_cast<Op>(found - table.begin());
}

} // namespace halocline
