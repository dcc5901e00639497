#include "compute/gpu/cuda/nvrtc_compiler.h"
#include "tests/stand_in/ptx_machine.h"
#include "tests/stand_in/runtime.h"

#include <boost/algorithm/string/replace.hpp>

#include <cstring>

namespace halocline::test {
namespace {

/// What a block has unless its kernel asks for more.
constexpr Index usualSharedBytes = Index{48} << 10;

struct Library {
    std::string binary;
};

struct LoadedKernel {
    std::shared_ptr<Library> library;
    PtxKernel code;
    Index mostDynamicBytes = 0;
    int launches = 0;
};

struct NvrtcProgram {
    std::string source, binary;
};

NvrtcProgram& programOf(nvrtcProgram handle)
{
    return *reinterpret_cast<NvrtcProgram*>(handle);
}

/// Kept beside the builds, since compiling takes most of the tests' time. The assembler's work would be wasted.
std::string ptxOf(const std::string& source, Names options)
{
    for (std::string& option : options)
        boost::replace_first(option, "=sm_", "=compute_");
    return BinaryCache(HALOCLINE_KERNEL_CACHE)
        .get(fmt::format("{} {}\n{}", CUDART_VERSION, join(options), source),
             [&] { return runNvrtc(CudaLibraries::installed(), source, options); });
}

void launch(Runtime& runtime, const std::shared_ptr<LoadedKernel>& kernel, PtxLaunch geometry, const void* params,
            cudaStream_t stream)
{
    const PtxKernel& code = kernel->code;
    if (geometry.threads > code.mostThreads || geometry.threads % warpLanes != 0 || geometry.blocks < 1
        || geometry.blocks >= Index{1} << 31 || geometry.dynamicSharedBytes > kernel->mostDynamicBytes)
        throw DeviceError("{} cannot be launched with {} blocks of {} threads and {} bytes", code.name, geometry.blocks,
                          geometry.threads, geometry.dynamicSharedBytes);
    const auto* const first = static_cast<const std::byte*>(params);
    geometry.params.assign(first, first + code.paramBytes);
    geometry.backwards = (kernel->launches++ + geometry.blocks) % 2 == 1;
    runtime.standIn->launchedFrom[kernel->library->binary].insert(code.name);
    runtime.launch(stream, code.name, [=, &runtime] { runKernel(kernel->code, geometry, runtime.memory); });
}

} // namespace

void addKernels(CudaLibraries& cuda, Runtime& runtime)
{
    cuda.cudaLibraryLoadData = runtime.call([&](cudaLibrary_t* library, const void* binary, auto...) {
        *library = runtime.add<cudaLibrary_t>(std::make_shared<Library>(static_cast<const char*>(binary)));
    });
    cuda.cudaLibraryUnload = runtime.call([&](cudaLibrary_t library) { runtime.remove(library); });
    cuda.cudaLibraryGetKernel = runtime.call([&](cudaKernel_t* kernel, cudaLibrary_t handle, const char* name) {
        const auto library = runtime.get<Library>(handle);
        PtxKernel code = runtime.standIn->executes ? parseKernel(library->binary, name) : PtxKernel{name};
        const Index dynamicBytes = usualSharedBytes - code.staticSharedBytes;
        *kernel = runtime.add<cudaKernel_t>(std::make_shared<LoadedKernel>(library, std::move(code), dynamicBytes));
    });
    cuda.cudaKernelSetAttributeForDevice
        = runtime.call([&](cudaKernel_t handle, cudaFuncAttribute, int bytes, int device) {
              const auto kernel = runtime.get<LoadedKernel>(handle);
              if (kernel->code.staticSharedBytes + bytes > runtime.standIn->cards.at(device).sharedBytes)
                  throw Runtime::Refusal{cudaErrorInvalidValue};
              kernel->mostDynamicBytes = bytes;
          });
    cuda.cudaLaunchKernel = runtime.call(
        [&](const void* kernel, dim3 blocks, dim3 threads, void** arguments, Index sharedBytes, cudaStream_t stream) {
            launch(runtime, runtime.get<LoadedKernel>(kernel), {blocks.x, static_cast<int>(threads.x), sharedBytes},
                   arguments[0], stream);
        });
}

/// Every binary is PTX, or the source itself while only recording.
void addNvrtc(CudaLibraries& cuda, const StandInPtr& standIn)
{
    static constexpr std::array architectures{75, 90};
    cuda.nvrtcGetNumSupportedArchs = [standIn](int* count) {
        if (standIn->lacksNvrtc)
            throw DeviceUnavailable("NVRTC cannot be loaded: libnvrtc.so.13: cannot open shared object file.");
        *count = architectures.size();
        return NVRTC_SUCCESS;
    };
    cuda.nvrtcGetSupportedArchs = [](int* known) {
        std::ranges::copy(architectures, known);
        return NVRTC_SUCCESS;
    };
    cuda.nvrtcCreateProgram = [standIn](nvrtcProgram* program, const char* source, auto...) {
        *program = reinterpret_cast<nvrtcProgram>(new NvrtcProgram{standIn->sources.emplace_back(source)});
        return NVRTC_SUCCESS;
    };
    cuda.nvrtcDestroyProgram = [](nvrtcProgram* program) {
        delete &programOf(*program);
        return NVRTC_SUCCESS;
    };
    cuda.nvrtcCompileProgram = [standIn](nvrtcProgram handle, int count, const char* const* options) {
        NvrtcProgram& program = programOf(handle);
        program.binary = standIn->executes ? ptxOf(program.source, {options, options + count}) : program.source;
        return NVRTC_SUCCESS;
    };
    cuda.nvrtcGetPTXSize = cuda.nvrtcGetCUBINSize = [](nvrtcProgram program, std::size_t* size) {
        *size = programOf(program).binary.size();
        return NVRTC_SUCCESS;
    };
    cuda.nvrtcGetPTX = cuda.nvrtcGetCUBIN = [](nvrtcProgram program, char* binary) {
        std::ranges::copy(programOf(program).binary, binary);
        return NVRTC_SUCCESS;
    };
}

} // namespace halocline::test
