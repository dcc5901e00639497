#pragma once

#include "widgets/figure/figure.h"

#include <QImage>

namespace halocline {

/// A picture of the 3D view with the title of its figure above, and the colour bar of its first map beside it.
QImage withColourBar(const QImage& scene, const Figure& figure);

} // namespace halocline
