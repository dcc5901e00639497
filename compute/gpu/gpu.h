#pragma once

#include "compute/core/job.h"
#include "compute/gpu/cuda/cuda_api.h"
#include "compute/gpu/kernel_source.h"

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
    std::shared_ptr<T> zeros(Index count)
    {
        auto memory = allocate<T>(count);
        m_api->clear(memory.get(), count * static_cast<Index>(sizeof(T)));
        return memory;
    }

    template <class T>
    std::shared_ptr<T> upload(std::span<const T> values)
    {
        auto memory = allocate<T>(std::ssize(values));
        if (values.empty())
            return memory;
        m_api->startTimer(&Timings::upload);
        m_api->upload(memory.get(), values.data(), static_cast<Index>(values.size_bytes()));
        m_api->stopTimer();
        return memory;
    }

    /// What `build` gives, which is made only once for each key.
    template <class T, class Build>
    std::shared_ptr<T> onHost(const std::string& key, Build build)
    {
        return kept<T>("host " + key, [&] { return std::make_shared<T>(build()); });
    }

    /// Likewise for a vector, on the device.
    template <class T, class Build>
    std::shared_ptr<T> table(const std::string& key, Build build)
    {
        return kept<T>(key, [&] { return upload<T>(build()); });
    }

    /// Drops the plans and tables, and gives all free memory back to the driver.
    void release()
    {
        m_plans.clear();
        m_tables.clear();
        m_api->returnIdleMemory();
    }

    /// Waits for all that is queued, and adds its times to the job's.
    template <class T>
    std::vector<T> download(const T* device, Index count, Job& job)
    {
        std::vector<T> values(count);
        m_api->download(values.data(), device, count * static_cast<Index>(sizeof(T)), job.timings);
        return values;
    }

    /// Queues `launches`, timed from the first until the result is complete on the device.
    template <class Launches>
    void compute(Job& job, Launches launches)
    {
        job.throwIfStopped();
        m_api->startTimer(&Timings::compute);
        launches();
        m_api->stopTimer();
    }

private:
    template <class T, class Make>
    std::shared_ptr<T> kept(const std::string& key, Make make)
    {
        constexpr std::size_t mostTables = 32;
        if (const auto found = m_tables.find(key); found != m_tables.end())
            return std::static_pointer_cast<T>(found->second);
        if (m_tables.size() >= mostTables)
            m_tables.clear();
        const std::shared_ptr<T> made = make();
        m_tables[key] = made;
        return made;
    }

    std::unique_ptr<CudaApi> m_api;
    std::unordered_map<std::string, std::unique_ptr<CudaApi::Module>> m_modules;
    std::map<std::pair<CudaApi::FftLayout, Index>, std::shared_ptr<CudaApi::Fft>> m_plans;
    std::unordered_map<std::string, std::shared_ptr<void>> m_tables;
};

} // namespace halocline
