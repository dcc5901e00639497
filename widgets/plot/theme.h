#pragma once

#include <QPalette>

namespace halocline {

/// The same look on every desktop.
void applyStyle();
/// Gives the whole application a light or a dark palette.
void applyTheme(bool dark);
bool isDarkTheme();

/// For figures: Window is the paper, WindowText the ink, Midlight the grid and Mid the rules.
QPalette figurePalette(bool dark);

} // namespace halocline
