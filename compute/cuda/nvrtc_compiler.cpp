#include "compute/cuda/nvrtc_compiler.h"

#include "compute/cuda/lazy_library.h"

#include <boost/scope/defer.hpp>
#include <cuda_runtime_api.h>
#include <nvrtc.h>

#include <algorithm>
#include <array>
#include <vector>

namespace halocline {
namespace {

const LazyLibrary& nvrtc()
{
    static const LazyLibrary library(fmt::format("libnvrtc.so.{}", CUDART_VERSION / 1000));
    return library;
}

void check(nvrtcResult result)
{
    if (result != NVRTC_SUCCESS)
        throw DeviceError("The CUDA compiler failed: {}.", HALOCLINE_CALL(nvrtc(), nvrtcGetErrorString)(result));
}

std::vector<int> knownArchitectures()
{
    int count = 0;
    check(HALOCLINE_CALL(nvrtc(), nvrtcGetNumSupportedArchs)(&count));
    std::vector<int> architectures(count);
    check(HALOCLINE_CALL(nvrtc(), nvrtcGetSupportedArchs)(architectures.data()));
    return architectures;
}

template <class GetSize, class Get>
std::string fetch(nvrtcProgram program, GetSize getSize, Get get)
{
    std::size_t size = 0;
    check(getSize(program, &size));
    std::string bytes(size, '\0');
    check(get(program, bytes.data()));
    return bytes;
}

} // namespace

std::string compileWithNvrtc(const std::string& source, int architecture)
{
    const std::vector<int> known = knownArchitectures();
    const bool native = std::ranges::count(known, architecture) > 0;
    const int nearest
        = std::ranges::max(known, {}, [&](int candidate) { return candidate <= architecture ? candidate : 0; });
    const std::string target = fmt::format("--gpu-architecture={}_{}", native ? "sm" : "compute", nearest);
    const std::array options{target.c_str(), "--std=c++20"};

    nvrtcProgram program = nullptr;
    check(HALOCLINE_CALL(nvrtc(), nvrtcCreateProgram)(&program, source.c_str(), "kernel.cu", 0, nullptr, nullptr));
    const auto destroy = HALOCLINE_CALL(nvrtc(), nvrtcDestroyProgram);
    BOOST_SCOPE_DEFER[&]
    {
        destroy(&program);
    };
    if (HALOCLINE_CALL(nvrtc(), nvrtcCompileProgram)(program, options.size(), options.data()) != NVRTC_SUCCESS)
        throw DeviceError("A kernel did not compile:\n{}",
                          fetch(program, HALOCLINE_CALL(nvrtc(), nvrtcGetProgramLogSize),
                                HALOCLINE_CALL(nvrtc(), nvrtcGetProgramLog)));
    if (native)
        return fetch(program, HALOCLINE_CALL(nvrtc(), nvrtcGetCUBINSize), HALOCLINE_CALL(nvrtc(), nvrtcGetCUBIN));
    return fetch(program, HALOCLINE_CALL(nvrtc(), nvrtcGetPTXSize), HALOCLINE_CALL(nvrtc(), nvrtcGetPTX));
}

std::string nvrtcIdentity(int architecture)
{
    // From the headers, so that a cached kernel does not load the compiler at all.
    return fmt::format("CUDA {} for {}\n", CUDART_VERSION, architecture);
}

} // namespace halocline
