#include "widgets/figure/colour_scale.h"

#include "widgets/figure/span.h"

#include <algorithm>
#include <cmath>

namespace halocline {
namespace {

// Samples of viridis and inferno (van der Walt and Smith), of cividis (Nuñez, Anderton and Renslow), of
// ColorBrewer's RdBu, and of cmocean (Thyng and others).
const std::map<std::string, std::vector<std::uint32_t>> colourMaps{
    {"viridis", {0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725}},
    {"inferno", {0x57106e, 0x8a226a, 0xbc3754, 0xe45a31, 0xf98e09, 0xf9cb35, 0xfcffa4}},
    {"cividis", {0x00224e, 0x1a386f, 0x434e6c, 0x61656f, 0x7d7c78, 0x9b9476, 0xbcae6c, 0xdec958, 0xfee838}},
    {"blue-red",
     {0x053061, 0x2166ac, 0x4393c3, 0x92c5de, 0xd1e5f0, 0xf7f7f7, 0xfddbc7, 0xf4a582, 0xd6604d, 0xb2182b, 0x67001f}},
    {"thermal", {0x042333, 0x19337c, 0x563b9c, 0x83508f, 0xb15f82, 0xdf7064, 0xf99341, 0xf9c641, 0xe8fa5b}},
    {"haline", {0x2a186c, 0x2034a2, 0x0f5b90, 0x297789, 0x3c9387, 0x50b07e, 0x7acb67, 0xc4dd65, 0xfdef9a}},
    {"deep", {0xfdfecc, 0xbbe6ac, 0x78cea3, 0x55aea3, 0x488e9e, 0x3f6e97, 0x404c8b, 0x3b315a, 0x281a2c}},
    {"dense", {0xe6f1f1, 0xb1d6e3, 0x86b9e3, 0x7397e4, 0x7871d5, 0x784db2, 0x6e2d84, 0x591750, 0x360e24}},
    {"speed", {0xfffdcd, 0xe9d889, 0xc9ba45, 0x98a512, 0x5f920c, 0x277b23, 0x0b5f2d, 0x184026, 0x172313}},
    {"ice", {0x040613, 0x212041, 0x383975, 0x3f57a3, 0x427bb7, 0x589dc3, 0x7bbfd0, 0xb1dee2, 0xeafdfd}},
    {"balance",
     {0x181c43, 0x293888, 0x0c5ebe, 0x3888ba, 0x75aabe, 0xb6c9cf, 0xf1eceb, 0xdfbbb0, 0xd08b73, 0xbf573a, 0xa52125,
      0x730e27, 0x3c0912}},
    {"cold-hot", {0xb0ffff, 0x2cc8ff, 0x1e78ff, 0x1838b8, 0x202028, 0xb81818, 0xff5a14, 0xffb428, 0xffffa0}},
    {"grey", {0x101010, 0xe0e0e0}}};

Span spanOf(const std::vector<double>& values, bool log)
{
    Span span;
    for (const double value : values)
        span.include(value, log);
    // A few bins that hold only rounding, such as that of the removed mean, should not take the colours.
    if (log && span.low < span.high)
        span.low = std::max(robustLimits(values, true).first, span.high * 1e-8);
    return span;
}

bool zeroIsMiddle(const HeatMap& map, Span span)
{
    const double lesserSide = std::min(-span.low, span.high) / (span.high - span.low);
    switch (map.zero) {
    case HeatMap::Zero::IsTheMiddle: return lesserSide > 0.02;
    case HeatMap::Zero::IfBalanced: return lesserSide > 0.2;
    default: return false;
    }
}

} // namespace

double ColourScale::fraction(double value) const
{
    const double inside = std::clamp(value, low, high);
    return log ? std::log(inside / low) / std::log(high / low) : (inside - low) / (high - low);
}

std::uint32_t ColourScale::colourAt(double fraction) const
{
    const double place = fraction * static_cast<double>(stops.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    std::uint32_t colour = 0;
    for (const unsigned shift : {16U, 8U, 0U}) {
        const double mixed = std::lerp(stops[below] >> shift & 255U, stops[below + 1] >> shift & 255U,
                                       place - static_cast<double>(below));
        colour |= static_cast<std::uint32_t>(std::lround(mixed)) << shift;
    }
    return colour;
}

ColourScale colourScaleOf(const HeatMap& map)
{
    const auto& given = map.scale.limits ? map.scale.limits : map.limits;
    Span span = (given ? Span{given->first, given->second} : spanOf(map.values, map.scale.log))
                    .padded({.log = map.scale.log, .tight = true});
    const bool isChosen = colourMaps.contains(map.colours);
    const bool wantsMiddle
        = isChosen ? contains({"blue-red", "balance", "cold-hot"}, map.colours) : zeroIsMiddle(map, span);
    if (wantsMiddle && !map.scale.limits && span.low < 0 && span.high > 0)
        span = {std::min(span.low, -span.high), std::max(-span.low, span.high)};
    // White must mean zero.
    const bool diverges = contains({"blue-red", "balance"}, map.colours)
                          || (!isChosen && span.low == -span.high && (wantsMiddle || map.scale.limits));
    const std::string usual = diverges ? "blue-red" : "viridis";
    return {span.low, span.high, map.scale.log, diverges, colourMaps.at(isChosen ? map.colours : usual)};
}

void shareColourScale(std::span<FigurePanel> maps)
{
    HeatMap pooled{.scale = maps[0].map->scale};
    for (const FigurePanel& panel : maps)
        pooled.values.insert(pooled.values.end(), panel.map->values.begin(), panel.map->values.end());
    const Span span = spanOf(pooled.values, pooled.scale.log).padded({.log = pooled.scale.log, .tight = true});
    for (FigurePanel& panel : maps)
        panel.map->limits = {span.low, span.high};
}

ColourScale greyScaleOf(const HeatMap& map)
{
    const auto& given = map.underlayLimits;
    const Span span = (given ? Span{given->first, given->second} : spanOf(map.underlay, false)).padded({.tight = true});
    return {.low = span.low, .high = span.high, .stops = colourMaps.at("grey")};
}

std::pair<double, double> robustLimits(std::vector<double> values, bool log)
{
    std::erase_if(values, [log](double value) { return !std::isfinite(value) || (log && value <= 0); });
    if (values.empty())
        return {log ? 0.1 : 0, 1};
    const auto ranked = [&](Index rank) {
        std::ranges::nth_element(values, values.begin() + rank);
        return values[rank];
    };
    const Index tail = std::ssize(values) / 200;
    const std::pair inner{ranked(tail), ranked(std::ssize(values) - 1 - tail)};
    // A field that is constant but for a small patch is all about that patch.
    return inner.first < inner.second ? inner : std::pair{ranked(0), ranked(std::ssize(values) - 1)};
}

} // namespace halocline
