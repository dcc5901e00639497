#pragma once

#include "widgets/figure/figure.h"

namespace halocline {

Figure profileFigure(const Result& result, const FigureSettings& settings);
Figure spectrumFigure(const Result& result, const FigureSettings& settings);
Figure transformFigure(const Result& result, const FigureSettings& settings);

} // namespace halocline
