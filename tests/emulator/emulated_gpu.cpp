#include "tests/emulator/emulated_gpu.h"

#include "compute/core/files.h"
#include "embedded/cuda_shim.h"
#include "tests/emulator/block_scheduler.h"
#include "tests/emulator/emulated_fft.h"

#include <QProcess>
#include <dlfcn.h>

#include <cstring>
#include <map>

namespace halocline::test {
namespace {

namespace fs = std::filesystem;

/// Kept in the build folder, since compiling takes most of the tests' time.
fs::path compiledLibrary(const std::string& kernel)
{
    const std::string source = std::string(embedded::cuda_shim) + kernel;
    const fs::path folder = fs::path(HALOCLINE_BUILD_DIR) / "emulated-kernels";
    fs::path library = folder / fmt::format("{:016x}.so", std::hash<std::string>()(source));
    if (fs::exists(library))
        return library;
    fs::create_directories(folder);
    OutputFile output(library);
    QProcess compiler;
    compiler.start(
        HALOCLINE_HOST_COMPILER,
        QProcess::splitCommand(
            u"-std=c++20 -O1 -w -fPIC -shared -fno-strict-aliasing -fno-gnu-unique -pipe " HALOCLINE_KERNEL_FLAGS
            " -x c++ - -o")
            << output.path().c_str());
    compiler.write(source.data(), std::ssize(source));
    compiler.closeWriteChannel();
    if (!compiler.waitForFinished(-1) || compiler.exitCode() != 0)
        throw DeviceError("The host compiler failed:\n{}", compiler.readAllStandardError().toStdString());
    output.commit();
    return library;
}

class EmulatedModule final : public CudaApi::Module {
public:
    EmulatedModule(const std::string& source, std::shared_ptr<GpuLog> log, Index sharedLimit)
        : m_library(dlopen(compiledLibrary(source).c_str(), RTLD_NOW | RTLD_LOCAL))
        , m_log(std::move(log))
        , m_sharedLimit(sharedLimit)
    {
        if (!m_library)
            throw DeviceError("{}", dlerror());
    }

    void launch(const std::string& kernel, const CudaApi::Launch& launch, std::span<const std::int64_t> params) override
    {
        m_log->launches.push_back(kernel);
        if (m_log->failLaunches)
            throw DeviceError("CUDA failed: an illegal memory access was encountered.");
        auto* const entry = reinterpret_cast<void (*)(const void*)>(dlsym(m_library, kernel.c_str()));
        const auto* const limits = static_cast<const long*>(dlsym(m_library, (kernel + "Limits").c_str()));
        if (!entry || limits[0] != static_cast<long>(params.size_bytes()))
            throw DeviceError("There is no kernel {} that takes {} bytes.", kernel, params.size_bytes());
        if (launch.threads > limits[1] || launch.threads % 32 != 0 || launch.blocks < 1
            || launch.blocks >= Index{1} << 31 || launch.sharedBytes > m_sharedLimit)
            throw DeviceError("{} cannot be launched with {} blocks of {} threads and {} bytes.", kernel, launch.blocks,
                              launch.threads, launch.sharedBytes);
        runGrid(*static_cast<ThreadState*>(dlsym(m_library, "emulatorState")), launch, [&] { entry(params.data()); });
    }

private:
    void* m_library;
    std::shared_ptr<GpuLog> m_log;
    Index m_sharedLimit;
};

class EmulatedGpu final : public CudaApi {
public:
    explicit EmulatedGpu(std::shared_ptr<GpuLog> log)
        : m_log(std::move(log))
    {
    }

    [[nodiscard]] const Properties& properties() const override { return m_properties; }
    Index freeMemory() override { return m_properties.memory - m_log->allocatedBytes; }

    std::shared_ptr<void> allocate(Index bytes) override
    {
        if (m_log->allocatedBytes + bytes > m_log->allocationLimit)
            throw OutOfDeviceMemory("The GPU is out of memory.");
        constexpr std::align_val_t alignment{256};
        auto* block = static_cast<char*>(operator new(bytes, alignment));
        std::memset(block, 0xff, bytes);
        m_blocks[block] = bytes;
        m_log->allocatedBytes += bytes;
        m_log->mostBytes = std::max(m_log->mostBytes, m_log->allocatedBytes);
        return {block, [this, bytes](char* done) {
                    m_blocks.erase(done);
                    m_log->allocatedBytes -= bytes;
                    operator delete(done, alignment);
                }};
    }

    void upload(void* device, const void* host, Index bytes) override
    {
        requireOwn(device, bytes);
        m_log->uploadedBytes += bytes;
        std::memcpy(device, host, bytes);
    }

    void download(void* host, const void* device, Index bytes) override
    {
        requireOwn(device, bytes);
        std::memcpy(host, device, bytes);
    }

    std::unique_ptr<Module> compile(const std::string& source) override
    {
        m_log->sources.push_back(source);
        return std::make_unique<EmulatedModule>(source, m_log, m_properties.sharedBytes);
    }

    std::unique_ptr<Fft> planFft(const FftLayout& layout, int lanes) override
    {
        ++m_log->plans;
        return makeEmulatedFft(layout, lanes);
    }

    void startTimer() override { m_start = std::chrono::steady_clock::now(); }
    double stopTimer() override
    {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - m_start).count();
    }

private:
    void requireOwn(const void* address, Index bytes) const
    {
        const auto* first = static_cast<const char*>(address);
        auto block = m_blocks.upper_bound(first);
        if (block == m_blocks.begin() || first + bytes > std::prev(block)->first + std::prev(block)->second)
            throw DeviceError("{} bytes lie outside the device's memory.", bytes);
    }

    std::shared_ptr<GpuLog> m_log;
    // The shared memory of the smallest card that CUDA 13 serves, and a cache small enough for tests to overflow.
    Properties m_properties{.name = "Emulated GPU",
                            .memory = Index{8} << 30,
                            .sharedBytes = Index{64} << 10,
                            .cacheBytes = Index{256} << 10};
    std::map<const char*, Index> m_blocks;
    std::chrono::steady_clock::time_point m_start;
};

} // namespace

std::unique_ptr<CudaApi> makeEmulatedGpu(std::shared_ptr<GpuLog> log)
{
    return std::make_unique<EmulatedGpu>(std::move(log));
}

} // namespace halocline::test
