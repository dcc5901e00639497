#pragma once

#include "compute/field/walk.h"

namespace halocline {

/// The numbers of a result, which can be as many as a field has.
using Values = std::vector<double>;

/// Whether walks of one run each go through an array from its start, element by element.
bool isInOrder(const std::vector<Walk>& walks);

/// Copies the elements that such walks reach, last walk fastest.
template <class T, class Out>
void gather(const T* values, const std::vector<Walk>& walks, Out out)
{
    Shape shape;
    Shape steps;
    for (const Walk& walk : walks) {
        values += walk.at(0);
        if (walk.size() > 1) {
            shape.push_back(walk.size());
            steps.push_back(walk.runs()[0].step);
        }
    }
    const Index row = shape.empty() ? 1 : std::exchange(shape.back(), 1);
    const Index step = steps.empty() ? 0 : steps.back();
    forEachIndex(shape, [&](const Shape& index) {
        const T* first = values + offsetOf(index, steps);
        for (Index i = 0; i < row; ++i)
            *out++ = first[i * step];
    });
}

/// The elements that the walks reach, last walk fastest. Each walk is one run. Costs nothing if that is `values` as
/// they are.
Values gathered(Values values, const std::vector<Walk>& walks);

} // namespace halocline
