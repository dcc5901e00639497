#pragma once

#include "compute/core/error.h"
#include "compute/gpu/cuda/cuda_libraries.h"

namespace halocline {

/// Owns a CUDA handle.
template <class Handle>
using CudaOwner = std::shared_ptr<std::remove_pointer_t<Handle>>;

/// Calls NVIDIA's libraries on behalf of one card, from any thread. The card is current only during each call, so a
/// program that links Halocline keeps its own current device.
class CardCalls {
public:
    CardCalls(std::shared_ptr<const CudaLibraries> libraries, int ordinal)
        : m_libraries(std::move(libraries))
        , m_ordinal(ordinal)
    {
    }

    [[nodiscard]] const CudaLibraries& libraries() const { return *m_libraries; }
    [[nodiscard]] int ordinal() const { return m_ordinal; }

    /// Throws DeviceError.
    template <class Function, class... Args>
    void operator()(Function CudaLibraries::* function, Args... args) const
    {
        const Visit visit(*this);
        check((libraries().*function)(args...));
    }

    /// For destructors. A failure there repeats an error that was already reported.
    template <class Function, class... Args>
    bool attempt(Function CudaLibraries::* function, Args... args) const noexcept
    {
        try {
            (*this)(function, args...);
            return true;
        } catch (const std::exception&) {
            return false;
        }
    }

    /// Calls a function whose first parameter receives a new handle.
    template <class Handle, class... Parameters, class Release, class... Args>
    CudaOwner<Handle> create(std::function<cudaError_t(Handle*, Parameters...)> CudaLibraries::* make,
                             Release CudaLibraries::* release, Args... args) const
    {
        Handle handle = nullptr;
        (*this)(make, &handle, args...);
        return own(handle, release);
    }

    template <class Handle, class Release>
    CudaOwner<Handle> own(Handle handle, Release CudaLibraries::* release) const
    {
        return {handle, [call = *this, release](Handle done) { call.attempt(release, done); }};
    }

private:
    /// Restores the context and not the device, since setting a device would start it.
    class Visit {
    public:
        explicit Visit(const CardCalls& call);
        Visit(const Visit&) = delete;
        Visit& operator=(const Visit&) = delete;
        ~Visit() { m_libraries.cuCtxSetCurrent(m_before); }

    private:
        const CudaLibraries& m_libraries;
        CUcontext m_before = nullptr;
    };

    void check(cudaError_t status) const;
    static void check(cufftResult result);

    std::shared_ptr<const CudaLibraries> m_libraries;
    int m_ordinal;
};

} // namespace halocline
