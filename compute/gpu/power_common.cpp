#include "compute/gpu/power_common.h"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace halocline {

using Axis = PowerTask::Axis;

BlockTransform::BlockTransform(Index length)
    : length(length)
    , points(length % 3 == 0 ? 12 : (length % 5 == 0 ? 20 : 16))
    , team(length / points)
{
}

bool BlockTransform::fits(int threads) const
{
    return length % points == 0 && std::has_single_bit(static_cast<std::uint64_t>(team)) && team <= threads;
}

CudaApi::Launch BlockTransform::launch(Index transforms, int threads, Index realBytes) const
{
    return {ceilDiv(transforms * team, threads), threads, realBytes * 2 * (points + 1) * threads};
}

std::vector<double> BlockTransform::twiddles() const
{
    std::vector<double> parts;
    for (Index done = points, radix = 1; done < length; done *= radix) {
        radix = std::gcd(length / done, points);
        for (Index q = 0; q < radix; ++q) {
            for (Index k = 0; k < done; ++k) {
                const double angle
                    = -2 * std::numbers::pi * static_cast<double>(q * k) / static_cast<double>(done * radix);
                parts.insert(parts.end(), {std::cos(angle), std::sin(angle)});
            }
        }
    }
    return parts;
}

PowerLaunch::PowerLaunch(Gpu& gpu, const PowerTask& task, Job& job)
    : gpu(gpu)
    , task(task)
    , job(job)
    , sizes(task.extentsOf(Axis::Transformed))
    , cells(task.count(Axis::Kept))
    , members(task.count(Axis::Averaged))
    , realBytes(task.single ? 4 : 8)
    , threads(task.single ? 256 : 128)
    , m_powerCount(cells * task.channels() * task.entries())
    , m_sums(gpu.allocate<double>(m_powerCount + cells * PowerSums::TotalCount))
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
    source.constant("windowed", std::ranges::any_of(task.windows, [](std::span<const double> window) {
                        return std::ranges::count(window, 1.0) != std::ssize(window);
                    }));
    source.pointer("double", "power", m_sums.get());
    source.pointer("double", "totals", m_sums.get() + m_powerCount);
    m_chunkPlace = source.integer("firstCell", 0);
    for (const char* name : {"chunkCells", "firstMember", "chunkMembers"})
        source.integer(name, 0);
}

const void* PowerLaunch::reals(const std::string& key, const std::function<std::vector<double>()>& build)
{
    if (!task.single)
        return keep(gpu.table<double>("float64 " + key, build));
    return keep(gpu.table<float>("float32 " + key, [&] {
        const std::vector<double> values = build();
        return std::vector<float>(values.begin(), values.end());
    }));
}

const void* PowerLaunch::window(std::span<const double> values)
{
    return reals(keyOf("window", values), [&] { return std::vector(values.begin(), values.end()); });
}

const void* PowerLaunch::twiddles(const BlockTransform& transform)
{
    return reals(fmt::format("twiddles {}", transform.length), [&] { return transform.twiddles(); });
}

Shape PowerLaunch::chunkOf(Index lines) const
{
    lines = std::clamp<Index>(lines, 1, cells * members);
    const Index inner = std::min(lines, cellsAdjacent ? cells : members);
    return cellsAdjacent ? Shape{inner, lines / inner} : Shape{lines / inner, inner};
}

void PowerLaunch::select(const Box& chunk)
{
    std::size_t place = m_chunkPlace;
    for (const Index value : {chunk[0].begin, chunk[0].size(), chunk[1].begin, chunk[1].size()})
        source.set(place++, value);
}

PowerSums PowerLaunch::download()
{
    std::vector<double> power = gpu.download(m_sums.get(), m_powerCount + cells * PowerSums::TotalCount, job);
    std::vector<double> totals(power.begin() + m_powerCount, power.end());
    power.resize(m_powerCount);
    return {std::move(power), std::move(totals)};
}

std::string keyOf(std::string_view name, std::span<const double> values)
{
    return std::string(name).append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
}

PowerSums powerOnGpu(Gpu& gpu, const PowerTask& task, Job& job)
{
    PowerLaunch launch(gpu, task, job);
    const bool inBlocks = !task.cross && std::ranges::all_of(launch.sizes, [&](Index n) {
        return BlockTransform(n).fits(launch.threads);
    });
    if (inBlocks && launch.sizes.size() == 1)
        return fusedPower(std::move(launch));
    if (inBlocks && launch.sizes.size() == 2 && launch.lineAxis == task.kernel.rowAxis())
        return planePower(std::move(launch));
    return chunkedPower(std::move(launch));
}

} // namespace halocline
