#pragma once

#include "widgets/figure/figure.h"

namespace halocline {

Figure profileFigure(const Dataset& result, const FigureOptions& options);
Figure spectrumFigure(const Result& result, const FigureOptions& options);
Figure transformFigure(const Result& result, const FigureOptions& options);
Figure fmapFigure(const Result& result, const FigureOptions& options);
Figure histogramFigure(const Result& result, const FigureOptions& options);
Figure modesFigure(const Result& result, const FigureOptions& options);

/// Curves of the runs share their panels, each run in a colour. Their maps stand side by side, on one scale.
Figure runsFigure(const Result& result, const FigureOptions& options,
                  Figure (*figureOfOne)(const Result&, const FigureOptions&));

/// F where it passes the threshold, on the axes as they are drawn.
Variable thresholdedMap(const Result& result, const FigureOptions& options);

/// The voxel that the slices of an F map go through: the `at` setting, or else the peak.
Shape cursorOf(const Result& result, const FigureOptions& options);
Shape cursorAfterClick(const Result& result, Shape cursor, std::size_t panel, double x, double y);

} // namespace halocline
