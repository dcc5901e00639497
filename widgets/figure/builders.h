#pragma once

#include "widgets/figure/figure.h"

namespace halocline {

Figure profileFigure(const Result& result, const FigureSettings& settings);
Figure spectrumFigure(const Result& result, const FigureSettings& settings);
Figure transformFigure(const Result& result, const FigureSettings& settings);
Figure fmapFigure(const Result& result, const FigureSettings& settings);
Figure histogramFigure(const Result& result, const FigureSettings& settings);

/// F where it passes the threshold, on the axes as they are drawn.
Column thresholdedMap(const Result& result, const FigureSettings& settings);

/// The voxel that the slices of an F map go through: the `at` setting, or else the peak.
Shape cursorOf(const Result& result, const FigureSettings& settings);
Shape cursorAfterClick(const Result& result, Shape cursor, std::size_t panel, double x, double y);

} // namespace halocline
