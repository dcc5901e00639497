#include "embedded/power_planes.h"
#include "compute/gpu/power_common.h"
#include "embedded/block_fft.h"
#include "embedded/line_trend.h"
#include "embedded/power_lines.h"

#include <algorithm>
#include <complex>
#include <numbers>
#include <numeric>

namespace halocline {
namespace {

/// For each kept column, the transforms of the rows' window and of their windowed ramp, as real and imaginary parts.
std::vector<double> trendSpectra(std::span<const double> window)
{
    const Index width = std::ssize(window);
    std::vector<std::complex<double>> roots(width);
    for (Index i = 0; i < width; ++i)
        roots[i] = std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(width));
    std::vector<double> parts;
    for (Index column = 0; column <= width / 2; ++column) {
        std::complex<double> level;
        std::complex<double> ramp;
        for (Index i = 0; i < width; ++i) {
            const std::complex<double> term = window[i] * roots[i * column % width];
            level += term;
            ramp += term * (static_cast<double>(2 * i - width + 1) / 2);
        }
        parts.insert(parts.end(), {level.real(), level.imag(), ramp.real(), ramp.imag()});
    }
    return parts;
}

/// The columns up to the last in which the window's transform is more than rounding.
Index columnsReached(const std::vector<double>& spectra)
{
    Index columns = std::ssize(spectra) / 4;
    while (columns > 1 && std::hypot(spectra[4 * columns - 4], spectra[4 * columns - 3]) < 1e-14 * spectra[0])
        --columns;
    return columns;
}

std::vector<double> windowSums(std::span<const double> window)
{
    std::vector<double> sums(3);
    for (Index i = 0; i < std::ssize(window); ++i)
        for (int power = 0; power < 3; ++power)
            sums[power]
                += window[i] * window[i] * std::pow(static_cast<double>(2 * i - std::ssize(window) + 1) / 2, power);
    return sums;
}

/// The block of `columns` that takes a tile of a plane's columns.
struct Tiling {
    Tiling(const BlockTransform& column, Index width, int mostThreads)
        : column(column)
        , kept(width / 2 + 1)
        // Narrow planes get narrow tiles, as the last tile holds only one column.
        , threads(static_cast<int>(std::clamp<Index>(
              column.team * std::max<Index>(8, std::bit_floor<std::uint64_t>(width / 8)), 32, mostThreads)))
        , slots(threads / column.team)
        , tiles(ceilDiv(kept, slots))
    {
    }

    /// For each tile, the place of each thread's points once they are sorted by ring. After all of those, for each
    /// tile, where each ring starts.
    [[nodiscard]] std::vector<std::uint16_t> ringTable(std::span<const int> rings, Index ringCount) const
    {
        const Index size = column.points * threads;
        std::vector<std::uint16_t> table(tiles * (size + ringCount + 1));
        for (Index tile = 0; tile < tiles; ++tile) {
            const auto ringOf = [&](Index point) -> Index {
                const Index own = tile * slots + point % slots;
                return own < kept ? rings[point / slots * kept + own] : ringCount;
            };
            std::vector<std::uint16_t> next(ringCount + 2);
            for (Index point = 0; point < size; ++point)
                ++next[ringOf(point) + 1];
            std::partial_sum(next.begin(), next.end(), next.begin());
            std::copy_n(next.begin(), ringCount + 1, &table[tiles * size + tile * (ringCount + 1)]);
            for (Index point = 0; point < size; ++point)
                table[tile * size + point] = next[ringOf(point)]++;
        }
        return table;
    }

    BlockTransform column;
    Index kept;
    int threads;
    Index slots;
    Index tiles;
};

class PlanePower {
public:
    explicit PlanePower(PowerLaunch& launch)
        : m_launch(launch)
        , m_task(launch.task)
        , m_source(launch.source)
        , m_row(launch.sizes[1])
        , m_tiling(BlockTransform(launch.sizes[0]), m_row.length, launch.threads)
    {
        describeGeometry();
        describeWindows();
        describeRings();
        allocate();
    }

    PowerSums run()
    {
        const std::size_t firstPlane = m_source.integer("firstPlane", 0);
        const std::size_t planes = m_source.integer("planes", 0);
        CudaApi::Module& module = m_launch.gpu.module(
            m_source.text({embedded::block_fft, embedded::power_lines, embedded::line_trend, embedded::power_planes}),
            m_launch.job);
        const auto transform = [&](Range some) {
            m_source.set(firstPlane, some.begin);
            m_source.set(planes, some.size());
            const BlockTransform& column = m_tiling.column;
            module.launch("rows", m_row.launch(some.size() * column.length / 2, m_launch.threads, m_launch.realBytes),
                          m_source.params());
            module.launch(
                "columns",
                column.launch(some.size() * m_tiling.tiles * m_tiling.slots, m_tiling.threads, m_launch.realBytes),
                m_source.params());
        };
        m_launch.gpu.compute(m_launch.job, [&] {
            for (const Box& chunk : tiles(wholeBox({m_launch.cells, m_launch.members}), m_chunk)) {
                m_launch.select(chunk);
                for (const Box& some : tiles({{0, product(shapeOf(chunk))}}, {m_planesInCache}))
                    transform(some[0]);
                const Index sums = chunk[0].size() * (m_task.entries() + PowerSums::TotalCount);
                module.launch("addPlanes", {ceilDiv(sums * m_groups, 256)}, m_source.params());
            }
        });
        return m_launch.download();
    }

private:
    void describeGeometry()
    {
        m_source.constant("height", m_tiling.column.length);
        m_source.constant("width", m_row.length);
        m_source.constant("rowThreads", m_launch.threads);
        m_source.constant("columnThreads", m_tiling.threads);
        m_source.pointer("const void", "columnTwiddles", m_launch.twiddles(m_tiling.column));
        m_source.pointer("const void", "rowTwiddles", m_launch.twiddles(m_row));
    }

    void describeWindows()
    {
        const std::span<const double> window = m_task.windows[1];
        const std::string key = keyOf("trend", window);
        const auto spectra = m_launch.gpu.onHost<std::vector<double>>(key, [&] { return trendSpectra(window); });
        m_source.integer("trendColumns", m_task.detrend == Detrend::Linear ? m_tiling.kept : columnsReached(*spectra));
        m_source.pointer("const void", "trendSpectra", m_launch.reals(key, [&] { return *spectra; }));
        m_source.pointer("const void", "windowSums",
                         m_launch.reals(keyOf("sums", window), [&] { return windowSums(window); }));
        m_source.pointer("const void", "columnWindow", m_launch.window(m_task.windows[0]));
        m_source.pointer("const void", "rowWindow", m_launch.window(window));
    }

    void describeRings()
    {
        const auto table = m_launch.gpu.table<std::uint16_t>(
            fmt::format("tiles of {} threads, {}", m_tiling.threads, m_task.ringsKey), [&] {
                return m_task.rings.empty() ? std::vector<std::uint16_t>()
                                            : m_tiling.ringTable(m_task.rings, m_task.ringCount);
            });
        m_source.constant("radial", !m_task.rings.empty());
        m_source.integer("entries", m_task.entries());
        m_source.pointer("const unsigned short", "places", m_launch.keep(table));
        m_source.pointer("const unsigned short", "ringStarts",
                         table.get() + m_tiling.tiles * m_tiling.column.points * m_tiling.threads);
    }

    /// A few planes at a time stay in the cache between the two kernels. Their sums are far smaller, so those of a
    /// whole chunk wait for one `addPlanes`.
    void allocate()
    {
        Gpu& gpu = m_launch.gpu;
        const Index planeBytes = product(m_launch.sizes) * m_launch.realBytes;
        const Index sumBytes = m_task.entries() * (m_task.rings.empty() ? 1 : m_tiling.tiles) * m_launch.realBytes;
        const Index room = m_launch.job.memory / 8;
        m_chunk = m_launch.chunkOf(std::min(room, gpu.properties().cacheBytes) / sumBytes);
        const Index planes = product(m_chunk);
        m_planesInCache = std::clamp<Index>(std::min(room, gpu.properties().cacheBytes / 3) / planeBytes, 1, planes);
        m_groups = m_chunk[1] >= 8 ? 8 : 1;
        m_source.constant("groups", m_groups);
        const Index trendBytes = m_tiling.column.length * 6 * m_launch.realBytes;
        m_source.pointer("void", "packed", m_launch.keep(gpu.allocate<char>(m_planesInCache * planeBytes)));
        m_source.pointer("void", "trends", m_launch.keep(gpu.allocate<char>(m_planesInCache * trendBytes)));
        m_source.pointer("void", "partials", m_launch.keep(gpu.allocate<char>(planes * sumBytes)));
        m_source.pointer("double", "planeTotals", m_launch.keep(gpu.allocate<double>(3 * planes)));
    }

    PowerLaunch& m_launch;
    const PowerTask& m_task;
    KernelSource& m_source;
    BlockTransform m_row;
    Tiling m_tiling;
    Shape m_chunk; ///< Cells, and planes of each.
    Index m_planesInCache = 1;
    Index m_groups = 1;
};

} // namespace

PowerSums planePower(PowerLaunch launch)
{
    return PlanePower(launch).run();
}

} // namespace halocline
