#pragma once

#include "widgets/figure/figure.h"

namespace halocline {

/// Draws the curves of `pinned`, dashed, in each panel that shows the same thing. Their labels end in `tag`.
void addPinned(Figure& figure, const Figure& pinned, const Label& tag);

/// Keeps the colour limits of `before`, and lets no axis shrink, so that frames of a playback compare.
void holdScales(Figure& figure, const Figure& before);

} // namespace halocline
