#include "compute/field/image_geometry.h"

#include <algorithm>
#include <cmath>

namespace halocline {

std::array<std::size_t, 3> ImageGeometry::worldAxes() const
{
    std::array<std::size_t, 3> order{0, 1, 2};
    std::array<std::size_t, 3> best = order;
    const auto fit
        = [&](const auto& axes) { return std::abs(affine[axes[0]][0] * affine[axes[1]][1] * affine[axes[2]][2]); };
    while (std::ranges::next_permutation(order).found)
        best = fit(order) > fit(best) ? order : best;
    return best;
}

std::string ImageGeometry::orientation() const
{
    std::string letters;
    for (const std::size_t world : worldAxes())
        letters += (affine[world][letters.size()] < 0 ? "LPI" : "RAS")[world];
    return letters;
}

bool ImageGeometry::sameGridAs(const ImageGeometry& other) const
{
    const double voxel = std::hypot(affine[0][0], affine[1][0], affine[2][0]);
    for (std::size_t row = 0; row < 3; ++row)
        for (std::size_t column = 0; column < 4; ++column)
            if (!(std::abs(affine[row][column] - other.affine[row][column]) <= voxel * (column == 3 ? 1e-3 : 1e-5)))
                return false;
    return true;
}

} // namespace halocline
