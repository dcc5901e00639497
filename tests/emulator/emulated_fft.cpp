#include "tests/emulator/emulated_fft.h"

#include "compute/core/error.h"
#include "compute/cpu/fftw_plan.h"

#include <cstring>

namespace halocline::test {
namespace {

template <class Real>
class EmulatedFft final : public CudaApi::Fft {
public:
    EmulatedFft(CudaApi::FftLayout layout, int lanes)
        : m_layout(std::move(layout))
        , m_lanes(lanes)
    {
        const std::size_t rank = m_layout.sizes.size();
        if (rank < 1 || rank > 3 || m_layout.batch < 1 || m_layout.in.distance < 1 || m_layout.out.distance < 1)
            throw DeviceError("cuFFT would refuse this plan.");
        for (std::size_t axis = 0; axis < rank; ++axis) {
            if (m_layout.in.embed.at(axis) < m_layout.sizes[axis])
                throw DeviceError("cuFFT would refuse an embedding smaller than the transform.");
            m_axes.push_back({m_layout.sizes[axis], denseStrides(m_layout.in.embed)[axis] * m_layout.in.stride,
                              denseStrides(m_layout.out.embed)[axis] * m_layout.out.stride});
        }
    }

    [[nodiscard]] Index workBytes() const override
    {
        return m_lanes * m_layout.batch * product(m_layout.sizes) * complexBytes;
    }

    void bind(const std::vector<Call>& calls, void* work, bool inverse) override
    {
        m_calls = calls;
        m_work = work;
        m_inverse = inverse;
    }

    void run() override
    {
        const FftKind kind = m_layout.realInput ? FftKind::RealForward
                             : m_inverse        ? FftKind::Inverse
                                                : FftKind::Forward;
        const FftAxis batch{m_layout.batch, m_layout.in.distance, m_layout.out.distance};
        const FftwPlan<Real> plan(kind, m_axes, {batch}, false);
        std::memset(m_work, 0xff, workBytes());
        for (const Call& call : m_calls) {
            if (reinterpret_cast<std::uintptr_t>(call.in) % complexBytes != 0)
                throw DeviceError("cuFFT would refuse a pointer that is not aligned like a complex number.");
            // The plan is out of place, so a call in place reads a copy.
            Index reach = 1 + (batch.size - 1) * batch.inStride;
            for (const FftAxis& axis : m_axes)
                reach += (axis.size - 1) * axis.inStride;
            const auto* first = static_cast<const Real*>(call.in);
            plan.run(std::vector(first, first + reach * (m_layout.realInput ? 1 : 2)).data(), call.out);
        }
    }

private:
    static constexpr Index complexBytes = 2 * sizeof(Real);

    CudaApi::FftLayout m_layout;
    Index m_lanes;
    std::vector<FftAxis> m_axes;
    std::vector<Call> m_calls;
    void* m_work = nullptr;
    bool m_inverse = false;
};

} // namespace

std::unique_ptr<CudaApi::Fft> makeEmulatedFft(const CudaApi::FftLayout& layout, int lanes)
{
    if (layout.single)
        return std::make_unique<EmulatedFft<float>>(layout, lanes);
    return std::make_unique<EmulatedFft<double>>(layout, lanes);
}

} // namespace halocline::test
