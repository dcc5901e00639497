#pragma once

#include "widgets/figure/figure.h"

namespace halocline {

/// The design matrix, with a row for each sample and each column scaled to its largest entry.
Figure designFigure(const ModelReport& model);

/// One voxel's samples, adjusted for the untested terms: by group with a bar at each mean, or against the tested slope
/// with a line for each group. `values` has one for each selected sample.
Figure samplesFigure(const ModelReport& model, const Variable& values);

} // namespace halocline
