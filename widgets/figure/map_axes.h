#pragma once

#include "widgets/figure/figure.h"

namespace halocline {

// How the axes of an F map are drawn, and where its slices go.

/// Those of an oriented image become world axes, so that a head looks the same however it is stored.
std::vector<Dimension> displayAxes(const Result& result);

/// Whether the image is oblique, so that a slice has its world coordinate only at its centre.
bool isOblique(const Result& result);

/// Those that a slice can span: a listed axis has nothing between its points.
std::vector<std::size_t> sliceAxes(const std::vector<Dimension>& axes);

/// A pair of axes, the horizontal one first.
using SliceView = std::array<std::size_t, 2>;

/// From the side, from the front, and from above. A map of two axes has one.
std::vector<SliceView> viewsOf(const std::vector<Dimension>& axes);

Index nearestNode(const Dimension& axis, double coordinate);

/// The voxel that the slices go through: the `at` setting, or else the peak.
Shape cursorOf(const Result& result, const FigureOptions& options);
Shape cursorAfterClick(const Result& result, Shape cursor, std::size_t panel, double x, double y);

} // namespace halocline
