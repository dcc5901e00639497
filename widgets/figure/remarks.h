#pragma once

#include "widgets/figure/figure.h"

namespace halocline {

/// Why a figure may not show what was meant: a coordinate of `at` that the result lacks, or a panel with nothing to
/// draw.
Names warningsAbout(const Figure& figure, const Result& result, const FigureOptions& options);

} // namespace halocline
