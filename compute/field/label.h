#pragma once

#include "compute/field/dimension.h"

namespace halocline {

/// Text in two spellings. Tables, messages and options use the plain one, and figures show the typeset one.
struct Label {
    std::string plain, typeset;

    Label() = default;
    /// Names and formulas are shown as they were typed.
    Label(const std::string& text) // NOLINT(google-explicit-constructor)
        : Label(text, text)
    {
    }
    Label(std::string plain, std::string typeset)
        : plain(std::move(plain))
        , typeset(std::move(typeset))
    {
    }

    [[nodiscard]] bool empty() const { return plain.empty(); }
    bool operator==(const Label&) const = default;
};

using Labels = std::vector<Label>;

/// Those that are not empty.
Label joinLabels(const Labels& parts, std::string_view separator = ", ");

/// With a true minus.
std::string numberText(double value, int digits = 6);

/// Such as "60°W".
std::string angleText(double degrees, Metric of);

/// Like `Dimension::format`, with a true minus, the side of an angle, and an x or a y of 10,000 m or more in km.
std::string typesetCoordinate(const Dimension& axis, double coordinate);

/// Such as "z = -8 m".
Label placeOn(const Dimension& axis, Index index, const std::string& name);

} // namespace halocline
