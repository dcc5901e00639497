#include "compute/cuda/runtime_fft.h"

#include "compute/cuda/lazy_library.h"

#include <cufft.h>

namespace halocline {
namespace {

constexpr Index workAlignment = 512;

const LazyLibrary& cufft()
{
    static const LazyLibrary library(fmt::format("libcufft.so.{}", CUFFT_VER_MAJOR));
    return library;
}

void check(cufftResult result)
{
    if (result == CUFFT_ALLOC_FAILED)
        throw OutOfDeviceMemory("The GPU is out of memory for cuFFT.");
    if (result != CUFFT_SUCCESS)
        throw DeviceError("cuFFT failed with code {}.", static_cast<int>(result));
}

/// One handle for each lane, since a handle serves one stream and one work area at a time.
class CufftPlan final : public CudaApi::Fft {
public:
    CufftPlan(const CudaApi::FftLayout& layout, int lanes, cudaStream_t stream)
        : m_type(layout.realInput ? (layout.single ? CUFFT_R2C : CUFFT_D2Z) : (layout.single ? CUFFT_C2C : CUFFT_Z2Z))
        , m_stream(stream)
    {
        for (int lane = 0; lane < lanes; ++lane)
            m_handles.push_back(makeHandle(layout));
    }

    [[nodiscard]] Index workBytes() const override { return m_laneBytes * std::ssize(m_handles); }

    void bind(const std::vector<Call>& calls, void* work, bool inverse) override
    {
        if (calls == m_calls && work == m_work && inverse == m_inverse)
            return;
        m_calls = calls;
        m_work = work;
        m_inverse = inverse;
        m_graph.reset();
        for (Index lane = 0; lane < std::ssize(m_handles); ++lane)
            check(HALOCLINE_CALL(cufft(), cufftSetWorkArea)(*m_handles[lane],
                                                            static_cast<char*>(work) + lane * m_laneBytes));
        if (m_handles.size() > 1)
            capture();
    }

    void run() override
    {
        if (m_graph)
            return checkCuda(cudaGraphLaunch(m_graph.get(), m_stream));
        for (const Call& call : m_calls)
            execute(*m_handles[0], call, m_stream);
    }

private:
    std::shared_ptr<cufftHandle> makeHandle(const CudaApi::FftLayout& layout)
    {
        cufftHandle created = 0;
        check(HALOCLINE_CALL(cufft(), cufftCreate)(&created));
        const std::shared_ptr<cufftHandle> handle(
            new cufftHandle(created), [destroy = HALOCLINE_CALL(cufft(), cufftDestroy)](const cufftHandle* done) {
                destroy(*done);
                delete done;
            });
        check(HALOCLINE_CALL(cufft(), cufftSetAutoAllocation)(created, 0));
        const auto wide = [](const Shape& values) { return std::vector<long long>(values.begin(), values.end()); };
        std::size_t bytes = 0;
        check(HALOCLINE_CALL(cufft(), cufftMakePlanMany64)(
            created, static_cast<int>(layout.sizes.size()), wide(layout.sizes).data(), wide(layout.in.embed).data(),
            layout.in.stride, layout.in.distance, wide(layout.out.embed).data(), layout.out.stride, layout.out.distance,
            m_type, layout.batch, &bytes));
        m_laneBytes = ceilDiv(static_cast<Index>(bytes), workAlignment) * workAlignment;
        return handle;
    }

    void execute(cufftHandle handle, const Call& call, cudaStream_t stream) const
    {
        check(HALOCLINE_CALL(cufft(), cufftSetStream)(handle, stream));
        void* const in = const_cast<void*>(call.in);
        const int direction = m_inverse ? CUFFT_INVERSE : CUFFT_FORWARD;
        if (m_type == CUFFT_R2C)
            check(HALOCLINE_CALL(cufft(), cufftExecR2C)(handle, static_cast<cufftReal*>(in),
                                                        static_cast<cufftComplex*>(call.out)));
        else if (m_type == CUFFT_D2Z)
            check(HALOCLINE_CALL(cufft(), cufftExecD2Z)(handle, static_cast<cufftDoubleReal*>(in),
                                                        static_cast<cufftDoubleComplex*>(call.out)));
        else if (m_type == CUFFT_C2C)
            check(HALOCLINE_CALL(cufft(), cufftExecC2C)(handle, static_cast<cufftComplex*>(in),
                                                        static_cast<cufftComplex*>(call.out), direction));
        else
            check(HALOCLINE_CALL(cufft(), cufftExecZ2Z)(handle, static_cast<cufftDoubleComplex*>(in),
                                                        static_cast<cufftDoubleComplex*>(call.out), direction));
    }

    /// Each call is too small to fill the card, so the lanes become parallel branches of one graph.
    void capture()
    {
        cudaGraph_t created = nullptr;
        checkCuda(cudaGraphCreate(&created, 0));
        const CudaOwner<cudaGraph_t> graph(created, cudaGraphDestroy);
        for (std::size_t lane = 0; lane < m_handles.size(); ++lane) {
            cudaGraphNode_t node = nullptr;
            checkCuda(cudaGraphAddChildGraphNode(&node, graph.get(), nullptr, 0, captureLane(lane).get()));
        }
        cudaGraphExec_t executable = nullptr;
        checkCuda(cudaGraphInstantiate(&executable, graph.get(), 0));
        m_graph = {executable, cudaGraphExecDestroy};
    }

    CudaOwner<cudaGraph_t> captureLane(std::size_t lane)
    {
        cudaGraph_t branch = nullptr;
        checkCuda(cudaStreamBeginCapture(m_stream, cudaStreamCaptureModeRelaxed));
        try {
            for (std::size_t call = lane; call < m_calls.size(); call += m_handles.size())
                execute(*m_handles[lane], m_calls[call], m_stream);
        } catch (const DeviceError&) {
            cudaStreamEndCapture(m_stream, &branch);
            throw;
        }
        checkCuda(cudaStreamEndCapture(m_stream, &branch));
        return {branch, cudaGraphDestroy};
    }

    cufftType m_type;
    cudaStream_t m_stream;
    std::vector<std::shared_ptr<cufftHandle>> m_handles;
    Index m_laneBytes = 0;
    std::vector<Call> m_calls;
    void* m_work = nullptr;
    bool m_inverse = false;
    CudaOwner<cudaGraphExec_t> m_graph;
};

} // namespace

std::unique_ptr<CudaApi::Fft> planWithCufft(const CudaApi::FftLayout& layout, int lanes, cudaStream_t stream)
{
    return std::make_unique<CufftPlan>(layout, lanes, stream);
}

} // namespace halocline
