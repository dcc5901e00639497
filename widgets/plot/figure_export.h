#pragma once

#include "compute/core/files.h"
#include "widgets/figure/figure.h"
#include "widgets/plot/patience.h"

#include <QImage>

namespace halocline {

/// Writes PNG, SVG or PDF, by the target's extension; the last two keep text as text. A PNG carries `recipe`.
/// Needs a QApplication. Throws Error.
void exportFigure(const Figure& figure, const FigureOptions& options, const std::string& recipe, OutputFile& file,
                  const Patience& patience = {});

/// As a PNG would hold it.
QImage figureImage(const Figure& figure, const FigureOptions& options, const Patience& patience = {});

/// Writes a PNG that carries `recipe`. Throws Error.
void exportImage(QImage image, const std::string& recipe, OutputFile& file);

/// Empty if the file has none.
std::string recipeInImage(const std::string& path);

} // namespace halocline
