#pragma once

#include "compute/device/device.h"
#include "compute/field/array_source.h"
#include <set>

namespace halocline {

/// What a pass will cost, for choosing a device.
struct Workload {
    double bytes = 0;
    double flops = 0;
    std::vector<SourcePtr> sources;
};

/// What passes run on. The device is chosen when the first pass knows its size, and then serves them all.
class Engine {
public:
    using Chooser = std::function<Device&(const Workload&)>;

    Engine(Job& job, Chooser chooser)
        : m_job(job)
        , m_chooser(std::move(chooser))
        , m_memoryLimit(job.memory)
    {
    }

    [[nodiscard]] Job& job() const { return m_job; }

    /// As the user set it. The job's own is less where the device has less.
    [[nodiscard]] Index memoryLimit() const { return m_memoryLimit; }

    /// Whether a pass has asked for it.
    [[nodiscard]] bool hasRead(const ArraySource& source) const { return m_read.contains(source.id()); }

    Device& device(const Workload& workload = {})
    {
        for (const SourcePtr& source : workload.sources)
            m_read.insert(source->id());
        if (!m_device) {
            m_device = &m_chooser(workload);
            m_job.memory = std::min(m_job.memory, m_device->start());
            m_staged.setCapacity(m_job.memory / 8);
        }
        return *m_device;
    }

    /// Host blocks, which a pass shares with those that run inside it.
    std::shared_ptr<BlockPool> blocks()
    {
        auto pool = m_blocks.expired() ? std::make_shared<BlockPool>() : m_blocks.lock();
        m_blocks = pool;
        return pool;
    }

    /// Room on the device for the outcome of work.
    Buffer reserve(Index bytes)
    {
        if (!device().info().isHost)
            return device().reserve(bytes);
        const BlockPool::Block block = blocks()->take(bytes);
        return {block, block.get()};
    }

    /// Outcomes of stages that later slabs may need again.
    SlabCache& staged() { return m_staged; }

private:
    Job& m_job;
    Chooser m_chooser;
    Index m_memoryLimit;
    Device* m_device = nullptr;
    std::set<std::uint64_t> m_read;
    std::weak_ptr<BlockPool> m_blocks;
    SlabCache m_staged;
};

} // namespace halocline
