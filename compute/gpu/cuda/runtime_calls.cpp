#include "compute/gpu/cuda/runtime_calls.h"

namespace halocline {

CardCalls::Visit::Visit(const CardCalls& call)
    : m_libraries(call.libraries())
{
    m_libraries.cuCtxGetCurrent(&m_before);
    call.check(m_libraries.cudaSetDevice(call.ordinal()));
}

void CardCalls::check(cudaError_t status) const
{
    if (status == cudaSuccess)
        return;
    libraries().cudaGetLastError(); // Clears an error that the next call can recover from.
    if (status == cudaErrorMemoryAllocation)
        throw OutOfDeviceMemory("The GPU is out of memory.");
    if (status == cudaErrorDevicesUnavailable)
        throw DeviceOccupied("The GPU is busy: another program has it to itself.");
    throw DeviceError("CUDA failed: {}.", libraries().cudaGetErrorString(status));
}

void CardCalls::check(cufftResult result)
{
    if (result == CUFFT_ALLOC_FAILED)
        throw OutOfDeviceMemory("The GPU is out of memory for cuFFT.");
    // If the card itself has failed, the next call to the runtime says so.
    if (result != CUFFT_SUCCESS)
        throw DeviceUnavailable("cuFFT failed with code {}.", static_cast<int>(result));
}

} // namespace halocline
