#include "compute/field/values.h"

#include <iterator>

namespace halocline {

std::span<const double> RunReader::read(const Box& run)
{
    if (m_source.resident() && m_source.type() == Scalar::Float64)
        return {reinterpret_cast<const double*>(m_source.resident()) + startOf(run, m_source.shape()),
                static_cast<std::size_t>(product(shapeOf(run)))};
    return m_copy = m_source.readDoubles(run);
}

Extremes extremesOf(const ArraySource& source, Infinities infinities)
{
    Extremes found;
    RunReader reader(source);
    for (const Box& run : runsOf(source.shape(), usualRun))
        for (const double value : reader.read(run))
            if (infinities == Infinities::Count ? !std::isnan(value) : std::isfinite(value))
                found = {std::min(found.low, value), std::max(found.high, value), found.count + 1};
    return found;
}

bool isInOrder(const std::vector<Walk>& walks)
{
    Index stride = 1;
    for (auto walk = walks.rbegin(); walk != walks.rend(); stride *= walk++->size())
        if (walk->at(0) != 0 || (walk->size() > 1 && walk->runs()[0].step != stride))
            return false;
    return true;
}

Values gathered(Values values, const std::vector<Walk>& walks)
{
    Index count = 1;
    for (const Walk& walk : walks)
        count *= walk.size();
    if (isInOrder(walks)) {
        values.resize(count);
        return values;
    }
    Values result;
    result.reserve(count);
    gather(values.data(), walks, std::back_inserter(result));
    return result;
}

} // namespace halocline
