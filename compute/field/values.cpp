#include "compute/field/values.h"

#include <utility>

namespace halocline {

Values gathered(Values values, const std::vector<Walk>& walks)
{
    Shape shape;
    Shape steps;
    Index start = 0;
    for (const Walk& walk : walks) {
        start += walk.at(0);
        if (walk.size() > 1) {
            shape.push_back(walk.size());
            steps.push_back(walk.runs()[0].step);
        }
    }
    if (start == 0 && steps == denseStrides(shape)) {
        values.resize(product(shape));
        return values;
    }
    Values result;
    result.reserve(product(shape));
    const Index row = shape.empty() ? 1 : std::exchange(shape.back(), 1);
    const Index step = steps.empty() ? 0 : steps.back();
    forEachIndex(shape, [&](const Shape& index) {
        const double* first = values.data() + start + offsetOf(index, steps);
        for (Index i = 0; i < row; ++i)
            result.push_back(first[i * step]);
    });
    return result;
}

} // namespace halocline
