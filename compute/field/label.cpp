#include "compute/field/label.h"

#include "compute/core/text.h"
#include "compute/field/units.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

namespace halocline {

Label joinLabels(const Labels& parts, std::string_view separator)
{
    Names plain;
    Names typeset;
    for (const Label& part : parts) {
        if (part.empty())
            continue;
        plain.push_back(part.plain);
        typeset.push_back(part.typeset);
    }
    return {join(plain, separator), join(typeset, separator)};
}

std::string numberText(double value, int digits)
{
    return boost::replace_all_copy(fmt::format("{:.{}g}", value == 0 ? 0 : value, digits), "-", "−");
}

std::string angleText(double degrees, Metric of)
{
    const double angle = std::round(1e4 * std::remainder(degrees, 360)) / 1e4;
    const std::string_view sides = of == Metric::Longitude ? "EW" : "NS";
    const bool hasSide = angle != 0 && std::abs(angle) != 180;
    return fmt::format("{:g}°{}", std::abs(angle), sides.substr(angle > 0 ? 0 : 1, hasSide ? 1 : 0));
}

std::string typesetCoordinate(const Dimension& axis, double coordinate)
{
    const bool isKnown = axis.hasCoordinates() && std::isfinite(coordinate);
    if (isKnown && axis.metric != Metric::Linear)
        return angleText(coordinate, axis.metric);
    if (isKnown && axis.isHorizontal() && Units(axis.units).pretty() == "m" && std::abs(coordinate) >= 1e4)
        return numberText(coordinate / 1000) + " km";
    const std::string plain = axis.format(coordinate);
    return plain.starts_with('-') ? "−" + plain.substr(1) : plain;
}

Label placeOn(const Dimension& axis, Index index, const std::string& name)
{
    return {fmt::format("{} = {}", name, axis.format(axis.node(index))),
            fmt::format("{} = {}", name, typesetCoordinate(axis, axis.node(index)))};
}

} // namespace halocline
