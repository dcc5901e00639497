#include "compute/gpu/cuda/nvrtc_compiler.h"
#include "compute/gpu/cuda/runtime_fft.h"
#include "compute/gpu/cuda/runtime_queue.h"

#include <map>

namespace halocline {
namespace {

using Cuda = CudaLibraries;

constexpr int oldestArchitecture = 75;

class RuntimeModule final : public CudaApi::Module {
public:
    RuntimeModule(std::string binary, CardCalls call, CudaOwner<cudaStream_t> stream)
        : m_binary(std::move(binary))
        , m_call(std::move(call))
        , m_stream(std::move(stream))
        , m_library(m_call.create(&Cuda::cudaLibraryLoadData, &Cuda::cudaLibraryUnload, m_binary.data(), nullptr,
                                  nullptr, 0U, nullptr, nullptr, 0U))
    {
    }

    void launch(const std::string& name, const CudaApi::Launch& launch, std::span<const std::int64_t> params) override
    {
        auto& [kernel, sharedLimit] = m_kernels[name];
        if (!kernel)
            m_call(&Cuda::cudaLibraryGetKernel, &kernel, m_library.get(), name.c_str());
        if (launch.sharedBytes > sharedLimit) {
            m_call(&Cuda::cudaKernelSetAttributeForDevice, kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                   static_cast<int>(launch.sharedBytes), m_call.ordinal());
            sharedLimit = launch.sharedBytes;
        }
        void* argument = const_cast<std::int64_t*>(params.data());
        m_call(&Cuda::cudaLaunchKernel, kernel, dim3(static_cast<unsigned>(launch.blocks)), dim3(launch.threads),
               &argument, launch.sharedBytes, m_stream.get());
    }

private:
    std::string m_binary;
    CardCalls m_call;
    CudaOwner<cudaStream_t> m_stream;
    CudaOwner<cudaLibrary_t> m_library;
    std::map<std::string, std::pair<cudaKernel_t, Index>> m_kernels;
};

class RuntimeApi final : public CudaApi {
public:
    RuntimeApi(CardCalls call, const cudaDeviceProp& card, int driver)
        : m_call(std::move(call))
        , m_hasPools(card.memoryPoolsSupported != 0)
        , m_properties{.ordinal = m_call.ordinal(),
                       .name = card.name,
                       .architecture = card.major * 10 + card.minor,
                       .driver = driver,
                       .memory = static_cast<Index>(card.totalGlobalMem),
                       .sharedBytes = static_cast<Index>(card.sharedMemPerBlockOptin),
                       .cacheBytes = card.l2CacheSize}
    {
    }

    [[nodiscard]] const Properties& properties() const override { return m_properties; }

    [[nodiscard]] Names missingLibraries() const override
    {
        Names reasons;
        const auto load = [&](const auto& anyCall) {
            try {
                int answer = 0;
                anyCall(&answer);
            } catch (const DeviceUnavailable& error) {
                reasons.emplace_back(error.what());
            }
        };
        load(m_call.libraries().nvrtcGetNumSupportedArchs);
        load(m_call.libraries().cufftGetVersion);
        return reasons;
    }

    Index freeMemory() override
    {
        queue().returnIdleMemory();
        std::size_t free = 0;
        std::size_t total = 0;
        m_call(&Cuda::cudaMemGetInfo, &free, &total);
        return static_cast<Index>(free);
    }

    std::shared_ptr<void> allocate(Index bytes) override { return queue().allocate(bytes); }
    std::shared_ptr<std::byte[]> pinnedBlock(Index bytes) override { return queue().pinnedBlock(bytes); }

    void returnIdleMemory() override
    {
        if (m_queue)
            m_queue->returnIdleMemory();
    }

    void clear(void* device, Index bytes) override
    {
        m_call(&Cuda::cudaMemsetAsync, device, 0, bytes, queue().stream().get());
    }

    void upload(void* device, const void* host, Index bytes) override { queue().upload(device, host, bytes); }
    Delivery send(Buffer host, Index bytes) override { return queue().send(std::move(host), bytes); }

    void download(void* host, const void* device, Index bytes, Timings& timings) override
    {
        queue().download(host, device, bytes, timings);
    }

    std::unique_ptr<Module> compile(const std::string& source) override
    {
        return std::make_unique<RuntimeModule>(compileKernels(m_call.libraries(), source, m_properties.architecture),
                                               m_call, queue().stream());
    }

    std::unique_ptr<Fft> planFft(const FftLayout& layout, int lanes) override
    {
        return planWithCufft(layout, lanes, m_call, queue().stream());
    }

    void startTimer(double Timings::* stage) override { queue().startTimer(stage); }
    void stopTimer() override { queue().stopTimer(); }

private:
    /// Starts the card on first use.
    CardQueue& queue() { return m_queue ? *m_queue : m_queue.emplace(m_call, m_hasPools); }

    CardCalls m_call;
    bool m_hasPools;
    Properties m_properties;
    std::optional<CardQueue> m_queue;
};

[[noreturn]] void explainAbsence(const Cuda& cuda, cudaError_t status, int driver)
{
    if (driver == 0 || status == cudaErrorStubLibrary)
        throw DeviceError("no NVIDIA driver found");
    if (status == cudaErrorInsufficientDriver)
        throw DeviceError("the NVIDIA driver serves CUDA {}, and Halocline needs {}", driver / 1000,
                          CUDART_VERSION / 1000);
    if (status == cudaSuccess || status == cudaErrorNoDevice)
        throw DeviceError("no NVIDIA GPU found");
    throw DeviceError("{}", cuda.cudaGetErrorString(status));
}

} // namespace

std::vector<std::unique_ptr<CudaApi>> findGpusThrough(const std::shared_ptr<const CudaLibraries>& libraries)
{
    const Cuda& cuda = *libraries;
    int count = 0;
    int driver = 0;
    cuda.cudaDriverGetVersion(&driver);
    if (const cudaError_t status = cuda.cudaGetDeviceCount(&count); status != cudaSuccess || count == 0)
        explainAbsence(cuda, status, driver);
    std::vector<std::unique_ptr<CudaApi>> gpus;
    cudaDeviceProp card{};
    for (int ordinal = 0; ordinal < count; ++ordinal) {
        if (const cudaError_t status = cuda.cudaGetDeviceProperties(&card, ordinal); status != cudaSuccess)
            explainAbsence(cuda, status, driver);
        if (card.major * 10 + card.minor >= oldestArchitecture)
            gpus.push_back(std::make_unique<RuntimeApi>(CardCalls(libraries, ordinal), card, driver));
    }
    if (gpus.empty())
        throw DeviceError("the {} is older than Turing, which CUDA 13 needs", card.name);
    return gpus;
}

std::vector<std::unique_ptr<CudaApi>> findGpus()
{
    return findGpusThrough(std::make_shared<const CudaLibraries>(CudaLibraries::installed()));
}

} // namespace halocline
