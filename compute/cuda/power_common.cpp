#include "compute/cuda/power_common.h"

#include <numbers>

namespace halocline {

using Axis = PowerTask::Axis;

PowerLaunch::PowerLaunch(Gpu& gpu, const PowerTask& task, Job& job)
    : gpu(gpu)
    , task(task)
    , job(job)
    , cells(task.count(Axis::Kept))
    , members(task.count(Axis::Averaged))
    , realBytes(task.single ? 4 : 8)
    , m_powerCount(cells * task.channels() * task.entries())
    , m_power(gpu.allocate<double>(m_powerCount))
    , m_totals(gpu.allocate<double>(cells * PowerSums::TotalCount))
{
    for (std::size_t axis = 0; axis < task.axes.size(); ++axis) {
        if (task.axes[axis] == Axis::Transformed)
            lineAxis = axis;
        else if (task.kernel.extents[axis] > 1)
            cellsAdjacent = task.axes[axis] == Axis::Kept;
    }
    const Program& program = *task.kernel.program;
    source.precision(task.single);
    source.evaluate(task.kernel, lineAxis);
    source.axisSet("keptAxes", task.members(Axis::Kept));
    source.axisSet("averagedAxes", task.members(Axis::Averaged));
    source.axisSet("transformedAxes", task.members(Axis::Transformed));
    source.constant("cellsAdjacent", cellsAdjacent);
    source.constant("plainLoad", program.code[program.outputs.front()].op == Op::Load);
    source.constant("weighted", program.code[program.outputs.back()].op != Op::Constant);
    source.constant("removeMean", task.detrend != Detrend::None);
    source.constant("linear", task.detrend == Detrend::Linear);
    source.pointer("double", "power", m_power.get());
    source.pointer("double", "totals", m_totals.get());
}

bool PowerLaunch::fitsBlock(Index length, bool single)
{
    return std::has_single_bit(static_cast<std::uint64_t>(length)) && length >= 16 && length <= (single ? 4096 : 2048);
}

CudaApi::Launch PowerLaunch::blockLaunch(Index transforms, Index length, int threads) const
{
    return {ceilDiv(transforms * (length / 16), threads), threads, realBytes * 2 * 17 * threads};
}

const void* PowerLaunch::uploadReals(std::span<const double> values)
{
    if (!task.single)
        return m_tables.emplace_back(gpu.upload(values, job)).get();
    const std::vector<float> narrow(values.begin(), values.end());
    return m_tables.emplace_back(gpu.upload(std::span(narrow), job)).get();
}

const void* PowerLaunch::uploadTwiddles(Index length)
{
    std::vector<double> parts;
    for (Index done = 16; done < length; done *= 16) {
        const Index radix = std::min<Index>(length / done, 16);
        for (Index q = 0; q < radix; ++q) {
            for (Index k = 0; k < done; ++k) {
                const double angle
                    = -2 * std::numbers::pi * static_cast<double>(q * k) / static_cast<double>(done * radix);
                parts.insert(parts.end(), {std::cos(angle), std::sin(angle)});
            }
        }
    }
    return uploadReals(parts);
}

PowerSums PowerLaunch::download()
{
    return {gpu.download(m_power.get(), m_powerCount, job),
            gpu.download(m_totals.get(), cells * PowerSums::TotalCount, job)};
}

PowerSums powerOnGpu(Gpu& gpu, const PowerTask& task, Job& job)
{
    const Shape sizes = task.extentsOf(Axis::Transformed);
    const bool fused = sizes.size() == 1 && !task.cross && PowerLaunch::fitsBlock(sizes[0], task.single);
    return (fused ? fusedPower : chunkedPower)({gpu, task, job});
}

} // namespace halocline
