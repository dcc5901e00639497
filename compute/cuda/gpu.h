#pragma once

#include "compute/core/job.h"
#include "compute/cuda/cuda_api.h"
#include "compute/cuda/kernel_source.h"

#include <unordered_map>

namespace halocline {

/// The seam, with what every CUDA primitive adds to it: kernels compiled and plans made once, and stages timed.
class Gpu {
public:
    explicit Gpu(std::unique_ptr<CudaApi> api)
        : m_api(std::move(api))
    {
    }

    CudaApi& api() { return *m_api; }
    [[nodiscard]] const CudaApi::Properties& properties() const { return m_api->properties(); }

    CudaApi::Module& module(const std::string& source, Job& job)
    {
        const Stopwatch watch(job.timings.compile);
        auto& compiled = m_modules[source];
        if (!compiled)
            compiled = m_api->compile(source);
        return *compiled;
    }

    std::shared_ptr<CudaApi::Fft> fft(const CudaApi::FftLayout& layout, Index lanes, Job& job)
    {
        // Plans hold device memory of their own.
        constexpr std::size_t mostPlans = 32;
        const Stopwatch watch(job.timings.compile);
        if (m_plans.size() >= mostPlans)
            m_plans.clear();
        auto& plan = m_plans[{layout, lanes}];
        if (!plan)
            plan = m_api->planFft(layout, static_cast<int>(lanes));
        return plan;
    }

    template <class T>
    std::shared_ptr<T> allocate(Index count)
    {
        return std::static_pointer_cast<T>(m_api->allocate(count * static_cast<Index>(sizeof(T))));
    }

    template <class T>
    std::shared_ptr<T> upload(std::span<const T> values, Job& job)
    {
        const Stopwatch watch(job.timings.upload);
        auto memory = allocate<T>(std::ssize(values));
        if (!values.empty())
            m_api->upload(memory.get(), values.data(), static_cast<Index>(values.size_bytes()));
        return memory;
    }

    template <class T>
    std::vector<T> download(const T* device, Index count, Job& job)
    {
        const Stopwatch watch(job.timings.download);
        std::vector<T> values(count);
        m_api->download(values.data(), device, count * static_cast<Index>(sizeof(T)));
        return values;
    }

    /// Times `launches` from the first until the result is complete on the device.
    template <class Launches>
    void compute(Job& job, Launches launches)
    {
        job.throwIfStopped();
        m_api->startTimer();
        launches();
        job.timings.compute += m_api->stopTimer();
    }

private:
    std::unique_ptr<CudaApi> m_api;
    std::unordered_map<std::string, std::unique_ptr<CudaApi::Module>> m_modules;
    std::map<std::pair<CudaApi::FftLayout, Index>, std::shared_ptr<CudaApi::Fft>> m_plans;
};

} // namespace halocline
