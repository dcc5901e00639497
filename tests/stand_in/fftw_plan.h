#pragma once

#include "compute/device/fft_planner.h"

#include <complex>
#include <memory>

namespace halocline::test {

enum class FftKind { Forward, Inverse, RealForward, RealInverse };

/// An unnormalised, out-of-place FFTW plan, chosen by rule so that every run gives the same bits. Any thread may run
/// it, on any arrays of the planned layout. A real inverse destroys its input.
template <class Real>
class FftwPlan {
public:
    /// `aligned` promises that both arrays start on 64 bytes.
    FftwPlan(FftKind kind, const std::vector<FftAxis>& axes, const std::vector<FftAxis>& batch, bool aligned);

    void run(const void* in, void* out) const;

private:
    FftKind m_kind;
    std::shared_ptr<void> m_plan;
};

extern template class FftwPlan<float>;
extern template class FftwPlan<double>;

} // namespace halocline::test
