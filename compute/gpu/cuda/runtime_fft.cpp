#include "compute/gpu/cuda/runtime_fft.h"

namespace halocline {
namespace {

using Cuda = CudaLibraries;

constexpr Index workAlignment = 512;

/// One handle for each lane, since a handle serves one stream and one work area at a time.
class CufftPlan final : public CudaApi::Fft {
public:
    CufftPlan(const CudaApi::FftLayout& layout, int lanes, const CardCalls& call, const CudaOwner<cudaStream_t>& stream)
        : m_type(layout.realInput ? (layout.single ? CUFFT_R2C : CUFFT_D2Z) : (layout.single ? CUFFT_C2C : CUFFT_Z2Z))
        , m_call(call)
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
        m_work = nullptr;
        m_inverse = inverse;
        m_graph.reset();
        for (Index lane = 0; lane < std::ssize(m_handles); ++lane)
            m_call(&Cuda::cufftSetWorkArea, *m_handles[lane], static_cast<char*>(work) + lane * m_laneBytes);
        if (m_handles.size() > 1)
            capture();
        m_work = work;
    }

    void run() override
    {
        if (m_graph)
            return m_call(&Cuda::cudaGraphLaunch, m_graph.get(), m_stream.get());
        for (const Call& call : m_calls)
            execute(*m_handles[0], call);
    }

private:
    std::shared_ptr<cufftHandle> makeHandle(const CudaApi::FftLayout& layout)
    {
        cufftHandle created = 0;
        m_call(&Cuda::cufftCreate, &created);
        const std::shared_ptr<cufftHandle> handle(new cufftHandle(created), [call = m_call](const cufftHandle* done) {
            call.attempt(&Cuda::cufftDestroy, *done);
            delete done;
        });
        m_call(&Cuda::cufftSetAutoAllocation, created, 0);
        const auto wide = [](const Shape& values) { return std::vector<long long>(values.begin(), values.end()); };
        std::size_t bytes = 0;
        m_call(&Cuda::cufftMakePlanMany64, created, static_cast<int>(layout.sizes.size()), wide(layout.sizes).data(),
               wide(layout.in.embed).data(), layout.in.stride, layout.in.distance, wide(layout.out.embed).data(),
               layout.out.stride, layout.out.distance, m_type, layout.batch, &bytes);
        m_call(&Cuda::cufftSetStream, created, m_stream.get());
        m_laneBytes = ceilDiv(static_cast<Index>(bytes), workAlignment) * workAlignment;
        return handle;
    }

    void execute(cufftHandle handle, const Call& call) const
    {
        void* const in = const_cast<void*>(call.in);
        const int direction = m_inverse ? CUFFT_INVERSE : CUFFT_FORWARD;
        if (m_type == CUFFT_R2C)
            m_call(&Cuda::cufftExecR2C, handle, static_cast<cufftReal*>(in), static_cast<cufftComplex*>(call.out));
        else if (m_type == CUFFT_D2Z)
            m_call(&Cuda::cufftExecD2Z, handle, static_cast<cufftDoubleReal*>(in),
                   static_cast<cufftDoubleComplex*>(call.out));
        else if (m_type == CUFFT_C2C)
            m_call(&Cuda::cufftExecC2C, handle, static_cast<cufftComplex*>(in), static_cast<cufftComplex*>(call.out),
                   direction);
        else
            m_call(&Cuda::cufftExecZ2Z, handle, static_cast<cufftDoubleComplex*>(in),
                   static_cast<cufftDoubleComplex*>(call.out), direction);
    }

    /// Each call is too small to fill the card, so the lanes become parallel branches of one graph.
    void capture()
    {
        const CudaOwner<cudaGraph_t> graph = m_call.create(&Cuda::cudaGraphCreate, &Cuda::cudaGraphDestroy, 0U);
        for (std::size_t lane = 0; lane < m_handles.size(); ++lane) {
            cudaGraphNode_t node = nullptr;
            m_call(&Cuda::cudaGraphAddChildGraphNode, &node, graph.get(), nullptr, 0, captureLane(lane).get());
        }
        m_graph = m_call.create(&Cuda::cudaGraphInstantiate, &Cuda::cudaGraphExecDestroy, graph.get(), 0U);
    }

    CudaOwner<cudaGraph_t> captureLane(std::size_t lane)
    {
        cudaGraph_t branch = nullptr;
        m_call(&Cuda::cudaStreamBeginCapture, m_stream.get(), cudaStreamCaptureModeRelaxed);
        try {
            for (std::size_t call = lane; call < m_calls.size(); call += m_handles.size())
                execute(*m_handles[lane], m_calls[call]);
        } catch (const DeviceError&) {
            m_call.attempt(&Cuda::cudaStreamEndCapture, m_stream.get(), &branch);
            throw;
        }
        m_call(&Cuda::cudaStreamEndCapture, m_stream.get(), &branch);
        return m_call.own(branch, &Cuda::cudaGraphDestroy);
    }

    cufftType m_type;
    CardCalls m_call;
    CudaOwner<cudaStream_t> m_stream;
    std::vector<std::shared_ptr<cufftHandle>> m_handles;
    Index m_laneBytes = 0;
    std::vector<Call> m_calls;
    void* m_work = nullptr;
    bool m_inverse = false;
    CudaOwner<cudaGraphExec_t> m_graph;
};

} // namespace

std::unique_ptr<CudaApi::Fft> planWithCufft(const CudaApi::FftLayout& layout, int lanes, const CardCalls& call,
                                            const CudaOwner<cudaStream_t>& stream)
{
    return std::make_unique<CufftPlan>(layout, lanes, call, stream);
}

} // namespace halocline
