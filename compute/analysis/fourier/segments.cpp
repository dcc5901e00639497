#include "compute/analysis/fourier/segments.h"

namespace halocline {

Segments Segments::of(const Request& request, const FourierAxis& axis)
{
    if (axis.size < 2)
        throw UsageError("Axis {} has one point, so it has no spectrum.", axis.dim->key());
    const Index length = request.segment.isGiven() ? *request.segment : axis.size;
    if (length > axis.size)
        throw UsageError("--segment {} must be a whole number from 2 to {}.", request.segment.text(), axis.size);
    const auto [amount, isFraction] = *request.overlap;
    const double points = isFraction ? amount * static_cast<double>(length) : amount;
    const Index hop = points < static_cast<double>(length) ? length - static_cast<Index>(points + 1e-9) : 0;
    if (hop < 1)
        throw UsageError("--overlap {} must be less than a segment, which has {} points.", request.overlap.text(),
                         length);
    return {length, hop, (axis.size - length) / hop + 1};
}

std::vector<Box> stretchesOf(const std::vector<Segments>& axes, Index mostPoints)
{
    Shape counts;
    for (const Segments& segments : axes)
        counts.push_back(segments.count);
    const auto points = [&](const Shape& taken) {
        Index total = 1;
        for (std::size_t axis = 0; axis < taken.size(); ++axis)
            total *= axes[axis].span({0, taken[axis]}).size();
        return total;
    };
    Shape taken = counts;
    for (Index& count : taken)
        while (count > 1 && points(taken) > mostPoints)
            count = ceilDiv(count, 2);
    return tiles(wholeBox(counts), taken);
}

} // namespace halocline
