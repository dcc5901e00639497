#pragma once

#include "compute/field/array_source.h"
#include "compute/field/walk.h"
#include <cmath>
#include <span>

namespace halocline {

/// The numbers of a result, which can be as many as a field has.
using Values = std::vector<double>;

/// The elements to take at a time of an array that may not fit in memory.
constexpr Index usualRun = Index{1} << 17;

/// Reads boxes of a real array that are each one run of it, with no copy if it is float64 in memory.
class RunReader {
public:
    explicit RunReader(const ArraySource& source)
        : m_source(source)
    {
    }

    /// Valid until the next call.
    std::span<const double> read(const Box& run);
    std::span<const double> readAll() { return read(wholeBox(m_source.shape())); }

private:
    const ArraySource& m_source;
    Values m_copy;
};

/// Of the values that are not gaps.
struct Extremes {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    Index count = 0;
};

enum class Infinities { Count, LeaveOut };

Extremes extremesOf(const ArraySource& source, Infinities infinities = Infinities::Count);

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
