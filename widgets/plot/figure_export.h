#pragma once

#include "compute/core/files.h"
#include "widgets/figure/figure.h"
#include <QImage>

namespace halocline {

/// Writes PNG, SVG or PDF, by the target's extension; the last two keep text as text. A PNG carries `recipe`.
/// Needs a QApplication. Throws Error.
void exportFigure(const Figure& figure, const FigureOptions& options, const std::string& recipe, OutputFile& file);

/// As a PNG would hold it.
QImage figureImage(const Figure& figure, const FigureOptions& options);

/// Writes a PNG that carries `recipe`. Throws Error.
void exportImage(QImage image, const std::string& recipe, OutputFile& file);

/// How many panels stand side by side.
int panelColumns(const Figure& figure);

/// Whether one row of maps has one colour bar, for which its last panel then needs room.
bool sharesOneColourBar(const Figure& figure);

/// Neighbouring maps on one scale share the bar of the last.
bool needsColourBar(const Figure& figure, std::size_t panel);

} // namespace halocline
