#pragma once

#include "compute/cpu/fourier/fftw_plan.h"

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

/// The plans of one CPU device, each for one dense, aligned complex line. Asked before the threads start.
class FftwCache {
public:
    template <class Real>
    FftwPlan<Real> plan(Index length, bool inverse = false)
    {
        constexpr std::size_t mostPlans = 64;
        auto& plans = std::get<Plans<Real>>(m_plans);
        if (plans.size() >= mostPlans)
            plans.clear();
        return plans
            .try_emplace({length, inverse}, inverse ? FftKind::Inverse : FftKind::Forward,
                         std::vector<FftAxis>{{length, 1, 1}}, std::vector<FftAxis>(), true)
            .first->second;
    }

private:
    template <class Real>
    using Plans = std::map<std::pair<Index, bool>, FftwPlan<Real>>;

    std::tuple<Plans<float>, Plans<double>> m_plans;
};

} // namespace halocline
