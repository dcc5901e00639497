#pragma once

#include "widgets/view3d/scene.h"

#include <vtkImageData.h>
#include <vtkPolyData.h>
#include <vtkSmartPointer.h>

namespace halocline {

/// Of the interior or of all cells, as drawn: the low and the high end of x, then of y and z.
std::array<double, 6> drawnBounds(const Scene& scene, bool interior);

/// The cells of the plane through the cursor that is normal to an axis, each on its true edges. Gaps have none.
vtkSmartPointer<vtkPolyData> slicePlane(const Scene& scene, std::size_t normal);

/// The surface of the interior at one level, which leaves out the cells beside a gap.
vtkSmartPointer<vtkPolyData> isosurface(const Scene& scene, double level);

/// The interior on an even grid, for ray casting: 0 for a gap, and 1 to 255 along the colour scale.
vtkSmartPointer<vtkImageData> evenVolume(const Scene& scene);

/// Under the lowest level of a scene that has heights. Columns with no value reach the top.
vtkSmartPointer<vtkPolyData> ground(const Scene& scene);

} // namespace halocline
