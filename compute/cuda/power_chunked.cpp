#include "compute/cuda/power_common.h"
#include "embedded/block_fft.h"
#include "embedded/power_chunks.h"
#include "embedded/power_lines.h"
#include "embedded/power_planes.h"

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
        , m_sizes(m_task.extentsOf(Axis::Transformed))
        , m_signals(m_task.cross ? 2 : 1)
        , m_planes(m_sizes.size() == 2 && !m_task.cross
                   && std::ranges::all_of(m_sizes, [&](Index n) { return PowerLaunch::fitsBlock(n, m_task.single); }))
        , m_threads(m_task.single ? 256 : 128)
    {
        cutLines();
        chooseChunk();
        describeWindows();
        describeRings();
        allocate();
    }

    PowerSums run()
    {
        const std::array places{m_source.integer("firstCell", 0), m_source.integer("chunkCells", 0),
                                m_source.integer("firstMember", 0), m_source.integer("chunkMembers", 0)};
        const auto planes = m_planes ? std::string(embedded::block_fft) + std::string(embedded::power_planes) : "";
        m_module = &m_gpu.module(m_source.text({embedded::power_lines, embedded::power_chunks, planes}), m_launch.job);
        const std::vector<Box> chunks = tiles(wholeBox({m_launch.cells, m_launch.members}), m_chunk);
        for (const Box& chunk : m_planes ? std::vector<Box>() : chunks)
            preparePlan(product(shapeOf(chunk)));
        m_gpu.compute(m_launch.job, [&] {
            for (const Box& chunk : chunks) {
                const std::array values{chunk[0].begin, chunk[0].size(), chunk[1].begin, chunk[1].size()};
                for (std::size_t i = 0; i < places.size(); ++i)
                    m_source.set(places[i], values[i]);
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
        m_source.constant("fusedPlanes", m_planes);
        for (const auto& [name, value] : {std::pair{"pieceLength", pieceLength},
                                          {"pieces", pieces},
                                          {"piecesPerLine", piecesPerLine},
                                          {"piecesPerPart", piecesPerPart},
                                          {"parts", m_parts},
                                          {"shares", shares()},
                                          {"points", product(m_sizes)},
                                          {"bins", m_task.bins()}})
            m_source.integer(name, value);
    }

    [[nodiscard]] Index shares() const { return m_planes ? m_sizes[0] / 2 : m_parts; }

    /// A chunk's input, its packed copy and its spectra should share the cache, and cuFFT's work area the memory limit.
    void chooseChunk()
    {
        const Index lineBytes = m_signals * product(m_sizes) * m_launch.realBytes;
        const Index room = std::min(m_gpu.properties().cacheBytes / 3, m_launch.job.memory / 8);
        Index lines = std::clamp<Index>(room / lineBytes, 1, m_launch.cells * m_launch.members);
        while (!m_planes && lines > 1 && plan(lines)->workBytes() > m_launch.job.memory / 4)
            lines /= 2;
        const Index inner = std::min(lines, m_launch.cellsAdjacent ? m_launch.cells : m_launch.members);
        m_chunk = m_launch.cellsAdjacent ? Shape{inner, lines / inner} : Shape{lines / inner, inner};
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
        m_source.constant("windowed", std::ranges::count(all, 1.0) != std::ssize(all));
        m_source.integers("windowStart", starts);
        m_source.pointer("const double", "windows", keep(m_gpu.upload(std::span<const double>(all), m_launch.job)));
    }

    /// Lists the bins of each ring, so that a warp can gather them in a fixed order.
    void describeRings()
    {
        std::vector<unsigned> starts(m_task.ringCount + 1);
        for (const int ring : m_task.rings)
            ++starts[ring + 1];
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        std::vector<unsigned> next = starts;
        std::vector<unsigned> bins(m_task.rings.size());
        for (Index bin = 0; bin < std::ssize(bins); ++bin)
            bins[next[m_task.rings[bin]]++] = 2 * bin + mirrorCount(bin % (m_sizes.back() / 2 + 1), m_sizes.back()) - 1;
        m_source.integer("rings", m_task.ringCount);
        m_source.pointer("const unsigned", "ringStarts",
                         keep(m_gpu.upload(std::span<const unsigned>(starts), m_launch.job)));
        m_source.pointer("const unsigned", "ringBins",
                         keep(m_gpu.upload(std::span<const unsigned>(bins), m_launch.job)));
    }

    void allocate()
    {
        const Index lines = product(m_chunk);
        m_packed = keep(m_gpu.allocate<char>(lines * m_signals * product(m_sizes) * m_launch.realBytes));
        m_spectra
            = keep(m_gpu.allocate<char>(lines * m_signals * m_task.bins() * (m_planes ? 1 : 2) * m_launch.realBytes));
        m_source.pointer("void", "packed", m_packed);
        m_source.pointer("void", "spectra", m_spectra);
        m_source.pointer("double", "fits",
                         keep(m_gpu.allocate<double>(lines * m_signals * (1 + std::ssize(m_task.axes)) * m_parts)));
        m_source.pointer("double", "shareTotals",
                         keep(m_gpu.allocate<double>(lines * shares() * PowerSums::TotalCount)));
        if (!m_planes)
            return;
        m_source.constant("height", m_sizes[0]);
        m_source.constant("width", m_sizes[1]);
        m_source.constant("threads", m_threads);
        m_source.pointer("const void", "columnTwiddles", m_launch.uploadTwiddles(m_sizes[0]));
        m_source.pointer("const void", "rowTwiddles", m_launch.uploadTwiddles(m_sizes[1]));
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
            step.work = keep(m_gpu.allocate<char>(step.plan->workBytes()));
    }

    void runChunk(Index cells, Index lines)
    {
        const auto launch = [&](const char* kernel, const CudaApi::Launch& geometry) {
            m_module->launch(kernel, geometry, m_source.params());
        };
        const CudaApi::Launch byParts{ceilDiv(lines * m_parts * m_lanes, 256)};
        launch("fit", byParts);
        if (m_planes) {
            launch("rows", m_launch.blockLaunch(lines * m_sizes[0] / 2, m_sizes[1], m_threads));
            launch("columns", m_launch.blockLaunch(lines * (m_sizes[1] / 2 + 1), m_sizes[0], m_threads));
        } else {
            launch("pack", byParts);
            for (const Step& step : m_steps.at(lines)) {
                step.plan->bind(step.calls, step.work, false);
                step.plan->run();
            }
        }
        if (m_task.rings.empty())
            launch("addBins", {ceilDiv(cells * m_task.bins() * m_groups, 256)});
        else
            launch("addRings", {ceilDiv(cells * m_task.ringCount, 8)});
        launch("addTotals", {ceilDiv(cells, 8)});
    }

    void* keep(std::shared_ptr<void> memory) { return m_memory.emplace_back(std::move(memory)).get(); }

    PowerLaunch& m_launch;
    Gpu& m_gpu;
    const PowerTask& m_task;
    KernelSource& m_source;
    Shape m_sizes;
    Index m_signals;
    bool m_planes;
    int m_threads;
    Index m_lanes = 1;
    Index m_parts = 1;
    Index m_groups = 1;
    Shape m_chunk; ///< Cells, and lines of each.
    void* m_packed = nullptr;
    void* m_spectra = nullptr;
    CudaApi::Module* m_module = nullptr;
    std::vector<std::shared_ptr<void>> m_memory;
    std::map<Index, std::vector<Step>> m_steps; ///< By the lines in a chunk.
};

} // namespace

PowerSums chunkedPower(PowerLaunch launch)
{
    return ChunkedPower(launch).run();
}

} // namespace halocline
