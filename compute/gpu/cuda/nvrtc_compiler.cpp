#include "compute/gpu/cuda/nvrtc_compiler.h"

#include "compute/core/error.h"

#include <boost/scope/defer.hpp>

#include <algorithm>

namespace halocline {
namespace {

void check(const CudaLibraries& cuda, nvrtcResult result)
{
    if (result != NVRTC_SUCCESS)
        throw DeviceUnavailable("The CUDA compiler failed: {}.", cuda.nvrtcGetErrorString(result));
}

std::string targetFor(const CudaLibraries& cuda, int architecture)
{
    int count = 0;
    check(cuda, cuda.nvrtcGetNumSupportedArchs(&count));
    std::vector<int> known(count);
    check(cuda, cuda.nvrtcGetSupportedArchs(known.data()));
    const int nearest
        = std::ranges::max(known, {}, [&](int candidate) { return candidate <= architecture ? candidate : 0; });
    return fmt::format("--gpu-architecture={}_{}", nearest == architecture ? "sm" : "compute", nearest);
}

} // namespace

Names kernelFlags()
{
    return {"--std=c++20"};
}

std::string runNvrtc(const CudaLibraries& cuda, const std::string& source, const Names& options)
{
    nvrtcProgram program = nullptr;
    check(cuda, cuda.nvrtcCreateProgram(&program, source.c_str(), "kernel.cu", 0, nullptr, nullptr));
    BOOST_SCOPE_DEFER[&]
    {
        cuda.nvrtcDestroyProgram(&program);
    };
    const auto fetch = [&](const auto& getSize, const auto& get) {
        std::size_t size = 0;
        check(cuda, getSize(program, &size));
        std::string bytes(size, '\0');
        check(cuda, get(program, bytes.data()));
        return bytes;
    };
    std::vector<const char*> words(options.size());
    std::ranges::transform(options, words.begin(), [](const std::string& option) { return option.c_str(); });
    if (cuda.nvrtcCompileProgram(program, static_cast<int>(words.size()), words.data()) != NVRTC_SUCCESS)
        throw DeviceUnavailable("A kernel did not compile:\n{}",
                                fetch(cuda.nvrtcGetProgramLogSize, cuda.nvrtcGetProgramLog).c_str());
    if (join(options).find("=sm_") != std::string::npos)
        return fetch(cuda.nvrtcGetCUBINSize, cuda.nvrtcGetCUBIN);
    return fetch(cuda.nvrtcGetPTXSize, cuda.nvrtcGetPTX);
}

std::string compileKernels(const CudaLibraries& cuda, const std::string& source, int architecture, const Names& flags)
{
    const std::string key
        = fmt::format("CUDA {} for {} with {}\n{}", CUDART_VERSION, architecture, join(flags), source);
    return cuda.kernels.get(key, [&] {
        Names options = flags;
        options.push_back(targetFor(cuda, architecture));
        return runNvrtc(cuda, source, options);
    });
}

} // namespace halocline
