#pragma once

#include "compute/core/job.h"
#include "compute/field/box.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

namespace halocline {

/// Calls `work(state, item)` for each item. Each thread has one state, from `makeState`. Throws Cancelled.
template <class MakeState, class Work>
void forEachItem(Index items, const Job& job, MakeState makeState, Work work)
{
    tbb::enumerable_thread_specific<std::unique_ptr<decltype(makeState())>> states;
    tbb::parallel_for(tbb::blocked_range<Index>(0, items), [&](const tbb::blocked_range<Index>& range) {
        auto& state = states.local();
        if (!state)
            state.reset(new auto(makeState()));
        for (Index item = range.begin(); item < range.end() && !job.stop.stop_requested(); ++item)
            work(*state, item);
    });
    job.throwIfStopped();
}

/// Counts through some of the axes of a kernel, last one fastest.
class AxisCounter {
public:
    AxisCounter(const Shape& extents, const std::function<bool(std::size_t axis)>& includes)
    {
        for (std::size_t axis = extents.size(); axis-- > 0;)
            if (includes(axis))
                m_axes.emplace_back(axis, extents[axis]);
    }

    [[nodiscard]] Index count() const
    {
        Index total = 1;
        for (const auto& [axis, extent] : m_axes)
            total *= extent;
        return total;
    }

    [[nodiscard]] std::size_t fastestOr(std::size_t fallback) const
    {
        return m_axes.empty() ? fallback : m_axes[0].first;
    }

    void set(Shape& index, Index position) const
    {
        for (const auto& [axis, extent] : m_axes)
            index[axis] = std::exchange(position, position / extent) % extent;
    }

    void advance(Shape& index) const
    {
        for (const auto& [axis, extent] : m_axes) {
            if (++index[axis] < extent)
                return;
            index[axis] = 0;
        }
    }

private:
    std::vector<std::pair<std::size_t, Index>> m_axes; ///< Fastest first.
};

} // namespace halocline
