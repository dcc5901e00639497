#include "compute/cuda/binary_cache.h"
#include "compute/cuda/cuda_api.h"
#include "compute/cuda/cuda_status.h"
#include "compute/cuda/nvrtc_compiler.h"
#include "compute/cuda/runtime_fft.h"

#include <tbb/parallel_for.h>

#include <array>
#include <cstring>
#include <map>

namespace halocline {
namespace {

constexpr int oldestArchitecture = 75;
constexpr Index stagingBytes = Index{16} << 20;
constexpr Index defaultSharedBytes = Index{48} << 10;

CudaOwner<cudaEvent_t> makeEvent(unsigned flags)
{
    cudaEvent_t event = nullptr;
    checkCuda(cudaEventCreateWithFlags(&event, flags));
    return {event, cudaEventDestroy};
}

class RuntimeModule final : public CudaApi::Module {
public:
    RuntimeModule(std::string binary, int device, cudaStream_t stream)
        : m_binary(std::move(binary))
        , m_device(device)
        , m_stream(stream)
    {
        cudaLibrary_t library = nullptr;
        checkCuda(cudaLibraryLoadData(&library, m_binary.data(), nullptr, nullptr, 0, nullptr, nullptr, 0));
        m_library = {library, cudaLibraryUnload};
    }

    void launch(const std::string& name, const CudaApi::Launch& launch, std::span<const std::int64_t> params) override
    {
        auto& [kernel, sharedLimit] = m_kernels[name];
        if (!kernel)
            checkCuda(cudaLibraryGetKernel(&kernel, m_library.get(), name.c_str()));
        if (launch.sharedBytes > std::max(sharedLimit, defaultSharedBytes)) {
            checkCuda(cudaKernelSetAttributeForDevice(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                                      static_cast<int>(launch.sharedBytes), m_device));
            sharedLimit = launch.sharedBytes;
        }
        void* argument = const_cast<std::int64_t*>(params.data());
        checkCuda(cudaLaunchKernel(static_cast<const void*>(kernel), dim3(static_cast<unsigned>(launch.blocks)),
                                   dim3(launch.threads), &argument, launch.sharedBytes, m_stream));
    }

private:
    std::string m_binary;
    int m_device;
    cudaStream_t m_stream;
    CudaOwner<cudaLibrary_t> m_library;
    std::map<std::string, std::pair<cudaKernel_t, Index>> m_kernels;
};

class RuntimeApi final : public CudaApi {
public:
    RuntimeApi(int device, const cudaDeviceProp& card)
        : m_device(device)
        , m_architecture(card.major * 10 + card.minor)
        , m_properties{card.name, static_cast<Index>(card.totalGlobalMem),
                       static_cast<Index>(card.sharedMemPerBlockOptin), card.l2CacheSize}
    {
    }

    [[nodiscard]] const Properties& properties() const override { return m_properties; }

    Index freeMemory() override
    {
        stream();
        std::size_t free = 0;
        std::size_t total = 0;
        checkCuda(cudaMemGetInfo(&free, &total));
        return static_cast<Index>(free);
    }

    std::shared_ptr<void> allocate(Index bytes) override
    {
        void* memory = nullptr;
        checkCuda(cudaMallocAsync(&memory, std::max<Index>(bytes, 1), stream()));
        return {memory, [owner = m_stream](void* block) { cudaFreeAsync(block, owner.get()); }};
    }

    /// Pageable memory uploads at a ninth of the speed of pinned, so threads fill one pinned block while the other
    /// is in flight.
    void upload(void* device, const void* host, Index bytes) override
    {
        if (bytes < stagingBytes / 16)
            checkCuda(cudaMemcpyAsync(device, host, bytes, cudaMemcpyHostToDevice, stream()));
        else
            for (Index done = 0; done < bytes; done += stagingBytes)
                stage(m_staging[done / stagingBytes % 2], static_cast<char*>(device) + done,
                      static_cast<const char*>(host) + done, std::min(stagingBytes, bytes - done));
        checkCuda(cudaStreamSynchronize(stream()));
    }

    void download(void* host, const void* device, Index bytes) override
    {
        checkCuda(cudaMemcpyAsync(host, device, bytes, cudaMemcpyDeviceToHost, stream()));
        checkCuda(cudaStreamSynchronize(stream()));
    }

    std::unique_ptr<Module> compile(const std::string& source) override
    {
        const auto build = [&] { return compileWithNvrtc(source, m_architecture); };
        return std::make_unique<RuntimeModule>(
            BinaryCache::forUser().get(nvrtcIdentity(m_architecture) + source, build), m_device, stream());
    }

    std::unique_ptr<Fft> planFft(const FftLayout& layout, int lanes) override
    {
        return planWithCufft(layout, lanes, stream());
    }

    void startTimer() override
    {
        cudaStream_t queue = stream();
        checkCuda(cudaEventRecord(m_start.get(), queue));
    }

    double stopTimer() override
    {
        checkCuda(cudaEventRecord(m_stop.get(), stream()));
        checkCuda(cudaEventSynchronize(m_stop.get()));
        float milliseconds = 0;
        checkCuda(cudaEventElapsedTime(&milliseconds, m_start.get(), m_stop.get()));
        return milliseconds / 1e3;
    }

private:
    struct Staging {
        std::shared_ptr<void> memory;
        CudaOwner<cudaEvent_t> sent;
    };

    /// Makes this the calling thread's device, and starts it on first use.
    cudaStream_t stream()
    {
        checkCuda(cudaSetDevice(m_device));
        if (m_stream)
            return m_stream.get();
        // By default the pool returns its memory to the driver at every wait.
        cudaMemPool_t pool = nullptr;
        std::uint64_t kept = m_properties.memory;
        checkCuda(cudaDeviceGetDefaultMemPool(&pool, m_device));
        checkCuda(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept));
        m_start = makeEvent(cudaEventDefault);
        m_stop = makeEvent(cudaEventDefault);
        cudaStream_t created = nullptr;
        checkCuda(cudaStreamCreateWithFlags(&created, cudaStreamNonBlocking));
        m_stream = {created, cudaStreamDestroy};
        return created;
    }

    void stage(Staging& staging, char* device, const char* host, Index bytes)
    {
        cudaStream_t queue = stream();
        if (!staging.memory) {
            staging.sent = makeEvent(cudaEventDisableTiming);
            void* pinned = nullptr;
            checkCuda(cudaMallocHost(&pinned, stagingBytes));
            staging.memory = {pinned, cudaFreeHost};
        }
        checkCuda(cudaEventSynchronize(staging.sent.get()));
        tbb::parallel_for(tbb::blocked_range<Index>(0, bytes, Index{1} << 20), [&](const auto& range) {
            std::memcpy(static_cast<char*>(staging.memory.get()) + range.begin(), host + range.begin(), range.size());
        });
        checkCuda(cudaMemcpyAsync(device, staging.memory.get(), bytes, cudaMemcpyHostToDevice, queue));
        checkCuda(cudaEventRecord(staging.sent.get(), queue));
    }

    int m_device;
    int m_architecture;
    Properties m_properties;
    CudaOwner<cudaStream_t> m_stream;
    CudaOwner<cudaEvent_t> m_start;
    CudaOwner<cudaEvent_t> m_stop;
    std::array<Staging, 2> m_staging;
};

[[noreturn]] void explainAbsence(cudaError_t status)
{
    int driver = 0;
    cudaDriverGetVersion(&driver);
    if (driver == 0 || status == cudaErrorStubLibrary)
        throw DeviceError("no NVIDIA driver found");
    if (status == cudaErrorInsufficientDriver)
        throw DeviceError("the NVIDIA driver serves CUDA {}, and Halocline needs {}", driver / 1000,
                          CUDART_VERSION / 1000);
    throw DeviceError("{}", status == cudaSuccess || status == cudaErrorNoDevice ? "no NVIDIA GPU found"
                                                                                 : cudaGetErrorString(status));
}

} // namespace

std::vector<std::unique_ptr<CudaApi>> findGpus()
{
    int count = 0;
    if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess || count == 0)
        explainAbsence(status);
    std::vector<std::unique_ptr<CudaApi>> gpus;
    cudaDeviceProp card{};
    for (int device = 0; device < count; ++device) {
        checkCuda(cudaGetDeviceProperties(&card, device));
        if (card.major * 10 + card.minor >= oldestArchitecture)
            gpus.push_back(std::make_unique<RuntimeApi>(device, card));
    }
    if (gpus.empty())
        throw DeviceError("the {} is older than Turing, which CUDA 13 needs", card.name);
    return gpus;
}

} // namespace halocline
