#pragma once

#include "compute/service/exhibit.h"
#include "widgets/figure/figure.h"

namespace halocline {

// Each throws UsageError for an option that does not fit.

/// With its pinned curves, and none of the user's labels, limits and styles yet.
Figure unstyledFigureOf(const Exhibit& exhibit);

Figure figureOf(const Exhibit& exhibit);

/// One panel of each exhibit, with a letter.
Figure figureOfPage(const std::vector<Exhibit>& page, const FigureSettings& settings);

/// A page takes the options of any figure.
FigureOptions parsePageOptions(const FigureSettings& settings);

} // namespace halocline
