#pragma once

#include "compute/cpu/fftw_plan.h"

#include <hwy/aligned_allocator.h>

#include <map>

namespace halocline {

template <class T>
using AlignedVector = hwy::AlignedVector<T>;

/// A length rounded up so that each of many rows starts aligned, has room for a last vector, and falls into other
/// cache sets than its neighbours.
constexpr Index paddedLength(Index length)
{
    return (ceilDiv(length, 16) | 1) * 16 + (ceilDiv(length, 16) % 2) * 32;
}

/// The plans of one CPU device, each for one dense, aligned complex array. Asked before the threads start.
class FftwCache {
public:
    template <class Real>
    FftwPlan<Real> plan(const Shape& sizes, bool inverse = false)
    {
        constexpr std::size_t mostPlans = 64;
        auto& plans = std::get<Plans<Real>>(m_plans);
        if (plans.size() >= mostPlans)
            plans.clear();
        std::vector<FftAxis> axes;
        for (const Index stride : denseStrides(sizes))
            axes.push_back({sizes[axes.size()], stride, stride});
        return plans
            .try_emplace({sizes, inverse}, inverse ? FftKind::Inverse : FftKind::Forward, axes, std::vector<FftAxis>(),
                         true)
            .first->second;
    }

private:
    template <class Real>
    using Plans = std::map<std::pair<Shape, bool>, FftwPlan<Real>>;

    std::tuple<Plans<float>, Plans<double>> m_plans;
};

} // namespace halocline
