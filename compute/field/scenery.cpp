#include "compute/field/scenery.h"

#include <algorithm>

namespace halocline {

void Mosaic::addPiece(Index cell, std::span<const std::int32_t> outline)
{
    const auto hasPlace = [&](std::int32_t corner) { return std::isfinite(points[corner].x + points[corner].y); };
    if (!std::ranges::all_of(outline, hasPlace))
        return;
    for (const std::int32_t corner : outline) {
        low = {std::fmin(low.x, points[corner].x), std::fmin(low.y, points[corner].y)};
        high = {std::fmax(high.x, points[corner].x), std::fmax(high.y, points[corner].y)};
    }
    outlines.insert(outlines.end(), outline.begin(), outline.end());
    outlines.insert(outlines.end(), corners - std::ssize(outline), outline.back());
    owners.push_back(static_cast<std::int32_t>(cell));
}

Index Mosaic::cellAt(MapPoint point) const
{
    for (Index piece = 0; piece < std::ssize(owners); ++piece) {
        const std::span outline = std::span(outlines).subspan(piece * corners, corners);
        bool inside = false;
        for (MapPoint a = points[outline.back()]; const std::int32_t corner : outline) {
            const MapPoint b = points[corner];
            if ((a.y > point.y) != (b.y > point.y) && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y))
                inside = !inside;
            a = b;
        }
        if (inside)
            return owners[piece];
    }
    return -1;
}

} // namespace halocline
