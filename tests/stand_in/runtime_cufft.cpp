#include "tests/stand_in/fftw_plan.h"
#include "tests/stand_in/runtime.h"

#include <cstring>

namespace halocline::test {
namespace {

/// cuFFT's advanced layout on FFTW, with cuFFT's limits on rank and alignment, and a work area as large as the data.
struct Plan {
    cufftType type = CUFFT_C2C;
    std::vector<FftAxis> axes;
    FftAxis batch;
    Index workBytes = 0;
    void* work = nullptr;
    cudaStream_t stream = nullptr;

    [[nodiscard]] bool isReal() const { return type == CUFFT_R2C || type == CUFFT_D2Z; }
    [[nodiscard]] Index complexBytes() const { return type == CUFFT_R2C || type == CUFFT_C2C ? 8 : 16; }

    /// In elements, from the first that one side touches to the last.
    [[nodiscard]] Index reach(Index FftAxis::* stride) const
    {
        Index elements = 1 + (batch.size - 1) * batch.*stride;
        for (const FftAxis& axis : axes) {
            const bool halved = isReal() && stride == &FftAxis::outStride && &axis == &axes.back();
            elements += (halved ? axis.size / 2 : axis.size - 1) * axis.*stride;
        }
        return elements;
    }

    template <class Real>
    void run(const DeviceMemory& memory, const void* in, void* out, int direction) const
    {
        const Index values = reach(&FftAxis::inStride) * (isReal() ? 1 : 2);
        const auto* first = reinterpret_cast<const Real*>(memory.reach(in, values * Index{sizeof(Real)}));
        const FftKind complexKind = direction == CUFFT_INVERSE ? FftKind::Inverse : FftKind::Forward;
        std::memset(memory.reach(work, workBytes), 0xff, workBytes);
        // FFTW's plan is out of place, so it reads a copy.
        FftwPlan<Real>(isReal() ? FftKind::RealForward : complexKind, axes, {batch}, false)
            .run(std::vector(first, first + values).data(),
                 memory.reach(out, reach(&FftAxis::outStride) * complexBytes()));
    }
};

using Plans = std::map<cufftHandle, Plan>;

template <class Body>
auto cufftCall(Runtime& runtime, Body body)
{
    return [&runtime, call = runtime.call(std::move(body))](auto... args) {
        if (runtime.standIn->lacksCufft)
            throw DeviceUnavailable("cuFFT cannot be loaded: libcufft.so.12: cannot open shared object file.");
        if (call(args...) != cudaSuccess)
            throw DeviceError("cuFFT failed: {}.", runtime.fault);
        return CUFFT_SUCCESS;
    };
}

void addPlanning(CudaLibraries& cuda, Runtime& runtime, const std::shared_ptr<Plans>& plans)
{
    using Size = long long;
    cuda.cufftMakePlanMany64
        = cufftCall(runtime, [&, plans](cufftHandle handle, int rank, const Size* sizes, const Size* inEmbed,
                                        Size inStride, Size inDistance, const Size* outEmbed, Size outStride,
                                        Size outDistance, cufftType type, Size batch, std::size_t* workBytes) {
              if (rank < 1 || rank > 3 || batch < 1 || inDistance < 1 || outDistance < 1)
                  throw DeviceError("a plan that cuFFT refuses");
              Plan& plan = plans->at(handle) = {.type = type, .batch = {batch, inDistance, outDistance}};
              plan.workBytes = batch * plan.complexBytes();
              for (int axis = 0; axis < rank; ++axis) {
                  if (inEmbed[axis] < sizes[axis])
                      throw DeviceError("an embedding smaller than the transform");
                  plan.axes.push_back({sizes[axis], denseStrides({inEmbed, inEmbed + rank})[axis] * inStride,
                                       denseStrides({outEmbed, outEmbed + rank})[axis] * outStride});
                  plan.workBytes *= sizes[axis];
              }
              *workBytes = plan.workBytes;
              ++runtime.standIn->plans;
          });
}

} // namespace

void addCufft(CudaLibraries& cuda, Runtime& runtime)
{
    const auto plans = std::make_shared<Plans>();
    addPlanning(cuda, runtime, plans);
    cuda.cufftGetVersion = cufftCall(runtime, [](int* version) { *version = CUFFT_VERSION; });
    cuda.cufftCreate = cufftCall(runtime, [plans](cufftHandle* handle) {
        *handle = plans->empty() ? 1 : plans->rbegin()->first + 1;
        (*plans)[*handle] = {};
    });
    cuda.cufftDestroy = cufftCall(runtime, [plans](cufftHandle handle) { plans->erase(handle); });
    cuda.cufftSetAutoAllocation = cufftCall(runtime, [](cufftHandle, int) { });
    cuda.cufftSetWorkArea
        = cufftCall(runtime, [plans](cufftHandle handle, void* work) { plans->at(handle).work = work; });
    cuda.cufftSetStream
        = cufftCall(runtime, [plans](cufftHandle handle, cudaStream_t stream) { plans->at(handle).stream = stream; });
    const auto execute = cufftCall(runtime, [&, plans](cufftHandle handle, void* in, void* out, int direction = 0) {
        const Plan& plan = plans->at(handle);
        if ((reinterpret_cast<std::uintptr_t>(in) | reinterpret_cast<std::uintptr_t>(out)) % plan.complexBytes() != 0)
            throw DeviceError("a pointer that is not aligned like a complex number");
        const auto run = plan.complexBytes() == 8 ? &Plan::run<float> : &Plan::run<double>;
        runtime.launch(plan.stream, "cufft", [=, &runtime] { (plan.*run)(runtime.memory, in, out, direction); });
    });
    cuda.cufftExecR2C = execute;
    cuda.cufftExecD2Z = execute;
    cuda.cufftExecC2C = execute;
    cuda.cufftExecZ2Z = execute;
}

} // namespace halocline::test
