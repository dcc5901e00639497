#pragma once

#include "compute/gpu/cuda/cuda_libraries.h"
#include "tests/stand_in/device_memory.h"
#include "tests/stand_in/stand_in.h"
#include "tests/stand_in/streams.h"

#include <any>
#include <mutex>

namespace halocline::test {

/// What the stand-in's calls share.
struct Runtime {
    /// Thrown for an error that the next call can recover from. A DeviceError is a fault that lasts, as on a card.
    struct Refusal {
        cudaError_t status;
    };

    explicit Runtime(StandInPtr standIn);

    template <class Handle, class Object>
    Handle add(const std::shared_ptr<Object>& object)
    {
        m_handles[object.get()] = object;
        return reinterpret_cast<Handle>(object.get());
    }

    template <class Object>
    std::shared_ptr<Object> get(const void* handle) const
    {
        const auto found = m_handles.find(handle);
        if (found == m_handles.end() || found->second.type() != typeid(std::shared_ptr<Object>))
            throw DeviceError("{} is no live handle of its kind", handle);
        return std::any_cast<std::shared_ptr<Object>>(found->second);
    }

    void remove(const void* handle);

    /// It must belong to the current device.
    [[nodiscard]] std::shared_ptr<Stream> stream(cudaStream_t handle) const;
    /// Records a launch, and queues its work.
    void launch(cudaStream_t handle, const std::string& name, StreamWork work);
    void waitForEverything();
    [[nodiscard]] const Card& card() const;

    /// Makes a call of `body`, which returns nothing and throws for a failure.
    template <class Body>
    auto call(Body body)
    {
        return [this, alive = self.lock(), body](auto... args) { return guarded([&] { body(args...); }); };
    }

    /// The device of this thread, or -1.
    static thread_local int current;

    std::weak_ptr<Runtime> self;
    StandInPtr standIn;
    DeviceMemory memory;
    std::string fault;

private:
    cudaError_t guarded(const std::function<void()>& body);

    std::mutex m_mutex;
    std::map<const void*, std::any> m_handles;
};

// Each fills in a part of the libraries.
void addDevices(CudaLibraries& cuda, Runtime& runtime);
void addStreams(CudaLibraries& cuda, Runtime& runtime);
void addGraphs(CudaLibraries& cuda, Runtime& runtime);
void addMemory(CudaLibraries& cuda, Runtime& runtime);
void addKernels(CudaLibraries& cuda, Runtime& runtime);
void addNvrtc(CudaLibraries& cuda, const StandInPtr& standIn);
void addCufft(CudaLibraries& cuda, Runtime& runtime);

} // namespace halocline::test
