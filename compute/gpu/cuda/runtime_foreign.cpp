#include "compute/gpu/cuda/foreign_memory.h"
#include "compute/gpu/cuda/runtime_calls.h"

namespace halocline {

void copyFromCard(int ordinal, const void* device, void* host, Index bytes)
{
    const CardCalls call(std::make_shared<const CudaLibraries>(CudaLibraries::installed()), ordinal);
    call(&CudaLibraries::cudaMemcpyAsync, host, device, bytes, cudaMemcpyDeviceToHost, cudaStreamLegacy);
    call(&CudaLibraries::cudaStreamSynchronize, cudaStreamLegacy);
}

} // namespace halocline
