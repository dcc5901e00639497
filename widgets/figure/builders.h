#pragma once

#include "widgets/figure/figure.h"

namespace halocline {

Figure profileFigure(const Dataset& result, const FigureOptions& options, const Scenery* scenery = nullptr);
Figure spectrumFigure(const Result& result, const FigureOptions& options);
Figure transformFigure(const Result& result, const FigureOptions& options);
Figure fmapFigure(const Result& result, const FigureOptions& options);
Figure histogramFigure(const Result& result, const FigureOptions& options);
Figure modesFigure(const Result& result, const FigureOptions& options);

/// Curves of the runs share their panels, each run in a colour. Their maps stand side by side, on one scale.
Figure runsFigure(const Result& result, const FigureOptions& options,
                  Figure (*figureOfOne)(const Result&, const FigureOptions&));

/// The map that is shown, where it passes the threshold, on the axes as they are drawn.
Variable thresholdedMap(const Result& result, const FigureOptions& options);

} // namespace halocline
