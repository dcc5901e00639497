#include "compute/gpu/cuda/cuda_libraries.h"

#include "compute/core/error.h"
#include "compute/gpu/cuda/toolkit_places.h"

#include <dlfcn.h>

namespace halocline {
namespace {

struct Library {
    const char* title;
    const char* stem;
    int version;
    const char* companion;

    [[nodiscard]] void* find(const char* function) const
    {
        void* const handle = openToolkitLibrary(fmt::format("{}.so.{}", stem, version), companion,
                                                usualToolkitFolders(CUDART_VERSION / 1000));
        void* const address = handle ? dlsym(handle, function) : nullptr;
        if (!address)
            throw DeviceUnavailable("{} cannot be loaded: {}.", title, dlerror());
        return address;
    }
};

constexpr Library driver{"The NVIDIA driver", "libcuda", 1, "libcuda.so.1"};
constexpr Library cufft{"cuFFT", "libcufft", CUFFT_VER_MAJOR, "libnvJitLink.so."};
constexpr Library nvrtc{"NVRTC", "libnvrtc", CUDART_VERSION / 1000, "libnvrtc-builtins.so."};

} // namespace

#define HALOCLINE_LINKED(name) libraries.name = ::name;
#define HALOCLINE_LOADED(library, name)                                                                                \
    libraries.name = [](auto... args) {                                                                                \
        static const auto function = reinterpret_cast<decltype(&::name)>((library).find(#name));                       \
        return function(args...);                                                                                      \
    };
#define HALOCLINE_FROM_DRIVER(name) HALOCLINE_LOADED(driver, name)
#define HALOCLINE_FROM_CUFFT(name) HALOCLINE_LOADED(cufft, name)
#define HALOCLINE_FROM_NVRTC(name) HALOCLINE_LOADED(nvrtc, name)

CudaLibraries CudaLibraries::installed()
{
    CudaLibraries libraries;
    HALOCLINE_RUNTIME_CALLS(HALOCLINE_LINKED)
    HALOCLINE_ERROR_CALLS(HALOCLINE_LINKED)
    HALOCLINE_DRIVER_CALLS(HALOCLINE_FROM_DRIVER)
    HALOCLINE_CUFFT_CALLS(HALOCLINE_FROM_CUFFT)
    HALOCLINE_NVRTC_CALLS(HALOCLINE_FROM_NVRTC)
    return libraries;
}

} // namespace halocline
