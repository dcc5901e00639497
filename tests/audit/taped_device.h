#pragma once

#include "compute/device/anova.h"
#include "compute/device/device.h"

#include <any>
#include <cstring>

namespace halocline::test {

/// A recorder computes nothing, yet what the host does next depends on the results. So this first has the CPU do a
/// request in the GPU's slabs, and tapes the results. Afterwards it asks the GPU, and answers from the tape.
class TapedDevice final : public Device {
public:
    TapedDevice(Device& cpu, Device& gpu)
        : m_worker(&cpu)
        , m_gpu(gpu)
    {
        cache().setCapacity(gpu.start());
    }

    /// Before each run on the GPU.
    void rewind()
    {
        if (std::exchange(m_worker, &m_gpu) != &m_gpu)
            cache().clear();
        m_next = 0;
    }

    [[nodiscard]] const DeviceInfo& info() const override { return m_gpu.info(); }
    Index start() override { return m_gpu.start(); }
    BlockPool::Block hostBlock(Index bytes) override { return m_worker->hostBlock(bytes); }
    Buffer upload(Buffer host, Index bytes) override { return m_worker->upload(std::move(host), bytes); }
    Delivery send(Buffer host, Index bytes) override { return m_worker->send(std::move(host), bytes); }
    double measureBandwidth(Job& job) override { return m_worker->measureBandwidth(job); }
    void flushProcessorCache() override { m_worker->flushProcessorCache(); }

    std::vector<double> reduce(const ReduceTask& task, Job& job) override { return taped(m_worker->reduce(task, job)); }
    PowerSums power(const PowerTask& task, Job& job) override { return taped(m_worker->power(task, job)); }
    ScanResult scan(const ScanTask& task, Job& job) override { return taped(m_worker->scan(task, job)); }
    std::vector<std::int64_t> bin(const BinTask& task, Job& job) override { return taped(m_worker->bin(task, job)); }

    std::vector<double> largestShares(const ShuffleTask& task, Job& job) override
    {
        return taped(m_worker->largestShares(task, job));
    }

    VoxelColumns fitVoxels(const FitTask& task, double* out, Job& job) override
    {
        VoxelColumns columns = m_worker->fitVoxels(task, out, job);
        tapeMemory(out, 8 * columns.voxels * fitting::fitOutputs);
        return columns;
    }

    std::vector<double> refit(const RefitTask& task, float* maps, Job& job) override
    {
        std::vector<double> largest = taped(m_worker->refit(task, maps, job));
        if (maps)
            tapeMemory(maps, 4 * task.shuffles() * task.columns.voxels);
        return largest;
    }

    void transform(const TransformTask& task, void* out, Job& job) override
    {
        m_worker->transform(task, out, job);
        tapeMemory(out, product(task.kernel.extents) * (task.single ? 8 : 16));
    }

    void groupStatistics(const GroupTask& task, double* out, Job& job) override
    {
        m_worker->groupStatistics(task, out, job);
        tapeMemory(out, 8 * task.voxels() * anovaOutputs);
    }

    Buffer reserve(Index bytes) override
    {
        if (m_worker == &m_gpu)
            return m_gpu.reserve(bytes);
        const BlockPool::Block block = alignedBlock(bytes);
        return {block, block.get()};
    }

    void columns(const ColumnTask& task, Job& job) override { m_worker->columns(task, job); }

    MatrixFactor factor(const MatrixTask& task, Factoring how, Job& job) override
    {
        return taped(m_worker->factor(task, how, job));
    }

    void download(const void* device, void* host, Index bytes, Job& job) override
    {
        m_worker->download(device, host, bytes, job);
        tapeMemory(host, bytes);
    }

    double seconds = 0; ///< Spent on the tape.

private:
    template <class Answer>
    Answer taped(Answer answer)
    {
        const Stopwatch watch(seconds);
        if (m_worker == &m_gpu)
            answer = std::any_cast<const Answer&>(m_tape.at(m_next++));
        else
            m_tape.emplace_back(answer);
        return answer;
    }

    void tapeMemory(void* memory, Index bytes)
    {
        const Stopwatch watch(seconds);
        if (m_worker == &m_gpu)
            std::memcpy(memory, std::any_cast<const std::string&>(m_tape.at(m_next++)).data(), bytes);
        else
            m_tape.emplace_back(std::string(static_cast<const char*>(memory), bytes));
    }

    Device* m_worker;
    Device& m_gpu;
    std::vector<std::any> m_tape;
    std::size_t m_next = 0;
};

} // namespace halocline::test
