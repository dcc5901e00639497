#include "compute/gpu/power_common.h"
#include "embedded/power_chunks.h"
#include "embedded/power_lines.h"

#include <algorithm>
#include <numeric>

namespace halocline {
namespace {

using Axis = PowerTask::Axis;

constexpr Index pointsPerThread = 32;
constexpr Index partsPerLane = 32;

class ChunkedPower {
public:
    explicit ChunkedPower(PowerLaunch& launch)
        : m_launch(launch)
        , m_gpu(launch.gpu)
        , m_task(launch.task)
        , m_source(launch.source)
        , m_sizes(launch.sizes)
        , m_signals(m_task.cross ? 2 : 1)
    {
        cutLines();
        chooseChunk();
        describeWindows();
        describeRings();
        allocate();
    }

    PowerSums run()
    {
        m_module = &m_gpu.module(m_source.text({embedded::power_lines, embedded::power_chunks}), m_launch.job);
        const std::vector<Box> chunks = tiles(wholeBox({m_launch.cells, m_launch.members}), m_chunk);
        for (const Box& chunk : chunks)
            preparePlan(product(shapeOf(chunk)));
        m_gpu.compute(m_launch.job, [&] {
            for (const Box& chunk : chunks) {
                m_launch.select(chunk);
                runChunk(chunk[0].size(), product(shapeOf(chunk)));
            }
        });
        return m_launch.download();
    }

private:
    struct Step {
        std::shared_ptr<CudaApi::Fft> plan;
        std::vector<CudaApi::Fft::Call> calls;
        void* work = nullptr;
    };

    void cutLines()
    {
        const Index width = m_sizes.back();
        const bool manyLines = m_launch.cells * m_launch.members >= 32;
        m_lanes = manyLines && (m_launch.lineAxis != m_task.kernel.rowAxis() || product(m_sizes) < 32) ? 1 : 32;
        const Index pieceLength = std::min(width, m_lanes * pointsPerThread);
        const Index pieces = ceilDiv(width, pieceLength);
        const Index piecesPerLine = product(m_sizes) / width * pieces;
        const Index piecesPerPart
            = std::max(m_lanes * pointsPerThread / pieceLength, ceilDiv(piecesPerLine, m_lanes * partsPerLane));
        m_parts = ceilDiv(piecesPerLine, piecesPerPart);
        m_source.constant("lanes", m_lanes);
        m_source.constant("batch", batchOf(m_task.kernel, m_launch.lineAxis));
        for (const auto& [name, value] : {std::pair{"pieceLength", pieceLength},
                                          {"pieces", pieces},
                                          {"piecesPerLine", piecesPerLine},
                                          {"piecesPerPart", piecesPerPart},
                                          {"parts", m_parts},
                                          {"points", product(m_sizes)},
                                          {"bins", m_task.bins()}})
            m_source.integer(name, value);
    }

    /// A chunk's input, its packed copy and its spectra should share the cache, and cuFFT's work area the memory limit.
    void chooseChunk()
    {
        const Index lineBytes = m_signals * product(m_sizes) * m_launch.realBytes;
        const Index room = std::min(m_gpu.properties().cacheBytes / 3, m_launch.job.memory / 8);
        Index lines = std::clamp<Index>(room / lineBytes, 1, m_launch.cells * m_launch.members);
        while (lines > 1 && plan(lines)->workBytes() > m_launch.job.memory / 4)
            lines /= 2;
        m_chunk = m_launch.chunkOf(lines);
        m_groups = m_chunk[1] >= 16 ? 8 : 1;
        m_source.constant("groups", m_groups);
    }

    void describeWindows()
    {
        std::vector<double> all;
        Shape starts;
        auto window = m_task.windows.begin();
        for (const Axis axis : m_task.axes) {
            starts.push_back(std::ssize(all));
            if (axis == Axis::Transformed)
                std::ranges::copy(*window++, std::back_inserter(all));
        }
        m_source.integers("windowStart", starts);
        m_source.pointer("const double", "windows",
                         m_launch.keep(m_gpu.table<double>(keyOf("windows", all), [&] { return all; })));
    }

    /// Where each ring starts, and then the bins of each, so that a warp can gather them in a fixed order.
    [[nodiscard]] std::vector<unsigned> ringTable() const
    {
        std::vector<unsigned> table(m_task.ringCount + 1);
        for (const int ring : m_task.rings)
            ++table[ring + 1];
        std::partial_sum(table.begin(), table.end(), table.begin());
        std::vector<unsigned> next = table;
        table.resize(next.size() + m_task.rings.size());
        for (Index bin = 0; bin < std::ssize(m_task.rings); ++bin)
            table[next.size() + next[m_task.rings[bin]]++]
                = 2 * bin + mirrorCount(bin % (m_sizes.back() / 2 + 1), m_sizes.back()) - 1;
        return table;
    }

    void describeRings()
    {
        const auto table
            = m_gpu.table<unsigned>(fmt::format("lists of {}", m_task.ringsKey), [&] { return ringTable(); });
        m_source.integer("rings", m_task.ringCount);
        m_source.pointer("const unsigned", "ringStarts", m_launch.keep(table));
        m_source.pointer("const unsigned", "ringBins", table.get() + m_task.ringCount + 1);
    }

    void allocate()
    {
        const Index lines = product(m_chunk);
        m_packed = m_launch.keep(m_gpu.allocate<char>(lines * m_signals * product(m_sizes) * m_launch.realBytes));
        m_spectra = m_launch.keep(m_gpu.allocate<char>(lines * m_signals * m_task.bins() * 2 * m_launch.realBytes));
        m_source.pointer("void", "packed", m_packed);
        m_source.pointer("void", "spectra", m_spectra);
        m_source.pointer(
            "double", "fits",
            m_launch.keep(m_gpu.allocate<double>(lines * m_signals * (1 + std::ssize(m_task.axes)) * m_parts)));
        m_source.pointer("double", "partTotals",
                         m_launch.keep(m_gpu.allocate<double>(lines * m_parts * PowerSums::TotalCount)));
    }

    [[nodiscard]] Shape halvedSizes() const
    {
        Shape halved = m_sizes;
        halved.back() = halved.back() / 2 + 1;
        return halved;
    }

    /// cuFFT takes three axes at most. Any before those are transformed afterwards, in place.
    [[nodiscard]] Index leadingAxes() const { return std::max<Index>(std::ssize(m_sizes) - 3, 0); }

    std::shared_ptr<CudaApi::Fft> plan(Index lines)
    {
        const Shape all = halvedSizes();
        const Shape sizes(m_sizes.begin() + leadingAxes(), m_sizes.end());
        const Shape halved(all.begin() + leadingAxes(), all.end());
        const Index batch = lines * m_signals * product(m_sizes) / product(sizes);
        return m_gpu.fft({m_task.single, true, sizes, {sizes, 1, product(sizes)}, {halved, 1, product(halved)}, batch},
                         1, m_launch.job);
    }

    /// Chunks come in at most three sizes.
    void preparePlan(Index lines)
    {
        std::vector<Step>& steps = m_steps[lines];
        if (!steps.empty())
            return;
        steps.push_back({plan(lines), {{m_packed, m_spectra}}});
        for (Index axis = 0; axis < leadingAxes(); ++axis) {
            const Index stride = denseStrides(halvedSizes())[axis];
            const CudaApi::FftLayout::Side side{{m_sizes[axis]}, stride, 1};
            Step& step = steps.emplace_back(
                m_gpu.fft({m_task.single, false, side.embed, side, side, stride}, 1, m_launch.job));
            for (Index first = 0; first < lines * m_signals * m_task.bins(); first += stride * m_sizes[axis]) {
                char* const block = static_cast<char*>(m_spectra) + first * 2 * m_launch.realBytes;
                step.calls.push_back({block, block});
            }
        }
        for (Step& step : steps)
            step.work = m_launch.keep(m_gpu.allocate<char>(step.plan->workBytes()));
    }

    void runChunk(Index cells, Index lines)
    {
        const auto launch = [&](const char* kernel, const CudaApi::Launch& geometry) {
            m_module->launch(kernel, geometry, m_source.params());
        };
        const CudaApi::Launch byParts{ceilDiv(lines * m_parts * m_lanes, 256)};
        launch("fit", byParts);
        launch("pack", byParts);
        for (const Step& step : m_steps.at(lines)) {
            step.plan->bind(step.calls, step.work, false);
            step.plan->run();
        }
        if (m_task.rings.empty())
            launch("addBins", {ceilDiv(cells * m_task.bins() * m_groups, 256)});
        else
            launch("addRings", {ceilDiv(cells * m_task.ringCount, 8)});
        launch("addTotals", {ceilDiv(cells, 8)});
    }

    PowerLaunch& m_launch;
    Gpu& m_gpu;
    const PowerTask& m_task;
    KernelSource& m_source;
    Shape m_sizes;
    Index m_signals;
    Index m_lanes = 1;
    Index m_parts = 1;
    Index m_groups = 1;
    Shape m_chunk; ///< Cells, and lines of each.
    void* m_packed = nullptr;
    void* m_spectra = nullptr;
    CudaApi::Module* m_module = nullptr;
    std::map<Index, std::vector<Step>> m_steps; ///< By the lines in a chunk.
};

} // namespace

PowerSums chunkedPower(PowerLaunch launch)
{
    return ChunkedPower(launch).run();
}

} // namespace halocline
