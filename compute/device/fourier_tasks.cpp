#include "compute/device/fourier_tasks.h"

namespace halocline {

Shape PowerTask::extentsOf(Axis use) const
{
    Shape extents;
    for (std::size_t axis = 0; axis < axes.size(); ++axis)
        if (axes[axis] == use)
            extents.push_back(kernel.extents[axis]);
    return extents;
}

std::vector<bool> PowerTask::members(Axis use) const
{
    std::vector<bool> flags;
    flags.reserve(axes.size());
    for (const Axis axis : axes)
        flags.push_back(axis == use);
    return flags;
}

Index PowerTask::bins() const
{
    const Shape sizes = extentsOf(Axis::Transformed);
    return product(sizes) / sizes.back() * (sizes.back() / 2 + 1);
}

} // namespace halocline
