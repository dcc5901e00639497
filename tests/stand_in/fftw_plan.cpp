#include "tests/stand_in/fftw_plan.h"

#include "compute/core/error.h"

#include <fftw3.h>

#include <array>
#include <mutex>

namespace halocline::test {
namespace {

/// Only running a plan is safe for threads.
std::mutex planner;

template <class Real>
struct Fftw;

#define HALOCLINE_FFTW(Real, prefix)                                                                                   \
    template <>                                                                                                        \
    struct Fftw<Real> {                                                                                                \
        using Complex = prefix##_complex;                                                                              \
        using Plan = prefix##_plan;                                                                                    \
        static constexpr auto planComplex = prefix##_plan_guru64_dft;                                                  \
        static constexpr auto planRealForward = prefix##_plan_guru64_dft_r2c;                                          \
        static constexpr auto planRealInverse = prefix##_plan_guru64_dft_c2r;                                          \
        static constexpr auto runComplex = prefix##_execute_dft;                                                       \
        static constexpr auto runRealForward = prefix##_execute_dft_r2c;                                               \
        static constexpr auto runRealInverse = prefix##_execute_dft_c2r;                                               \
        static constexpr auto destroy = prefix##_destroy_plan;                                                         \
    }

HALOCLINE_FFTW(float, fftwf);
HALOCLINE_FFTW(double, fftw);

std::vector<fftw_iodim64> dimensions(const std::vector<FftAxis>& axes)
{
    std::vector<fftw_iodim64> dims;
    dims.reserve(axes.size());
    for (const FftAxis& axis : axes)
        dims.push_back({axis.size, axis.inStride, axis.outStride});
    return dims;
}

} // namespace

template <class Real>
FftwPlan<Real>::FftwPlan(FftKind kind, const std::vector<FftAxis>& axes, const std::vector<FftAxis>& batch,
                         bool aligned)
    : m_kind(kind)
{
    using Library = Fftw<Real>;
    // An estimating planner looks only at the addresses, never through them.
    alignas(64) std::array<Real, 64> in{};
    alignas(64) std::array<Real, 64> out{};
    auto* const complexIn = reinterpret_cast<Library::Complex*>(in.data());
    auto* const complexOut = reinterpret_cast<Library::Complex*>(out.data());
    const auto dims = dimensions(axes);
    const auto loops = dimensions(batch);
    const auto rank = static_cast<int>(dims.size());
    const auto loopRank = static_cast<int>(loops.size());
    const unsigned flags = FFTW_ESTIMATE | (aligned ? 0 : FFTW_UNALIGNED);

    const std::scoped_lock lock(planner);
    typename Library::Plan plan = nullptr;
    if (kind == FftKind::RealForward)
        plan = Library::planRealForward(rank, dims.data(), loopRank, loops.data(), in.data(), complexOut, flags);
    else if (kind == FftKind::RealInverse)
        plan = Library::planRealInverse(rank, dims.data(), loopRank, loops.data(), complexIn, out.data(), flags);
    else
        plan = Library::planComplex(rank, dims.data(), loopRank, loops.data(), complexIn, complexOut,
                                    kind == FftKind::Forward ? FFTW_FORWARD : FFTW_BACKWARD, flags);
    if (!plan)
        throw Error("FFTW cannot plan this transform.");
    m_plan = {plan, [](typename Library::Plan done) {
                  const std::scoped_lock destroying(planner);
                  Library::destroy(done);
              }};
}

template <class Real>
void FftwPlan<Real>::run(const void* in, void* out) const
{
    using Library = Fftw<Real>;
    using Complex = Library::Complex;
    auto* const plan = static_cast<Library::Plan>(m_plan.get());
    void* const source = const_cast<void*>(in);
    if (m_kind == FftKind::RealForward)
        Library::runRealForward(plan, static_cast<Real*>(source), static_cast<Complex*>(out));
    else if (m_kind == FftKind::RealInverse)
        Library::runRealInverse(plan, static_cast<Complex*>(source), static_cast<Real*>(out));
    else
        Library::runComplex(plan, static_cast<Complex*>(source), static_cast<Complex*>(out));
}

template class FftwPlan<float>;
template class FftwPlan<double>;

} // namespace halocline::test
