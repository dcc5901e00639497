#include "compute/cpu/fourier/bundle_fft.h"
#include "compute/cpu/fourier/bundle_ops.h"
#include "compute/cpu/fourier/cpu_fourier.h"
#include "compute/cpu/fourier/line_ops.h"
#include "compute/cpu/fourier/line_tiles.h"

namespace halocline {
namespace {

using Axis = PowerTask::Axis;

/// Bundles summed in the transform's precision, before float64 takes over.
constexpr Index mostPending = 64;
/// Up to this length, picking points from many lines is quicker than starting on each line.
constexpr Index shortLine = 32;

/// What the threads share.
template <class Real>
struct Setup {
    const PowerTask& task;
    std::size_t lineAxis;
    Tiling tiling;
    RowPlan plan;
    BundleFft<Real> fft;
    std::vector<Real> window;
};

/// Gathers a tile as a matrix with a column for each line, and transforms it a bundle of columns at a time.
template <class Real>
class BundleWorker final : public TileWorker {
public:
    explicit BundleWorker(const Setup<Real>& setup)
        : m_setup(setup)
        , m_across(setup.plan.axis != setup.lineAxis)
        , m_length(std::ssize(setup.window))
        , m_signals(setup.task.cross ? 2 : 1)
        // An odd number of cache lines apart, rows fall into different cache sets.
        , m_tileStride(ceilDiv(setup.tiling.size, width) | 1)
        , m_rows(setup.plan, m_across ? setup.lineAxis : setup.tiling.axis, m_across)
        , m_weights(m_tileStride * width)
        , m_totals(m_weights.size())
    {
        for (Index signal = 0; signal < m_signals; ++signal) {
            m_firsts[signal].resize(m_weights.size());
            m_gathered[signal].resize(m_across ? m_length * m_tileStride : paddedLength(m_length));
            m_work[signal].resize(setup.fft.room());
        }
        const bool ownCells = setup.task.axes[setup.tiling.axis] == Axis::Kept;
        m_sums.resize(ownCells ? ceilDiv(setup.tiling.size, width) : 1,
                      std::vector<Point>(setup.task.channels() * setup.task.bins()));
    }

    void add(Shape index, Index count, const Shape& next, const TileSums& out) override
    {
        m_across ? gatherAcross(index, count) : gatherAlong(index, count);
        m_ahead = m_across ? m_rows.lookahead(next, count, m_length) : m_rows.lookahead(next, m_length, count);
        m_lines = std::max(m_lines, count);
        for (Index bundle = 0; bundle * width < count; ++bundle)
            addBundle(bundle, std::min(width, count - bundle * width));
        m_pending += m_sums.size() > 1 ? 1 : ceilDiv(count, width);
        if (m_pending >= mostPending)
            flush(out);
    }

    void flush(const TileSums& out) override
    {
        for (Index line = 0; line < m_lines; ++line)
            std::ranges::transform(std::exchange(m_totals[line], {}),
                                   std::span(out.totals(line), PowerSums::TotalCount), out.totals(line), std::plus{});
        for (Index bundle = 0; bundle < std::ssize(m_sums) && bundle * width < m_lines; ++bundle) {
            for (Index line = bundle * width; line < std::min(m_lines, (bundle + 1) * width); ++line)
                for (double* total = out.power(line); const Point& sum : m_sums[bundle])
                    *total++ += sum.reals()[line % width];
            std::ranges::fill(m_sums[bundle], Point());
        }
        m_lines = m_pending = 0;
    }

private:
    using Point = Bundle<Real>;
    using Ops = BundleOps<Real>;
    static constexpr Index width = Point::realLines;

    /// Keeps the first values and the weight of a line, from element i of the last evaluation.
    void open(Index line, Index i)
    {
        for (Index signal = 0; signal < m_signals; ++signal)
            m_firsts[signal][line] = m_rows.value(signal, i);
        m_weights[line] = m_rows.value(m_signals, i);
    }

    /// The lines lie side by side, so each row of memory is a row of the matrix.
    void gatherAcross(Shape& index, Index count)
    {
        for (Index& point = index[m_setup.lineAxis] = 0; point < m_length; ++point) {
            m_rows.seek(index);
            m_rows.evaluate(index[m_setup.tiling.axis], count);
            for (Index line = 0; point == 0 && line < count; ++line)
                open(line, line);
            if (point == 0 && gatherInPlace())
                return;
            for (Index signal = 0; signal < m_signals; ++signal)
                m_lineOps.shiftEach[m_rows.holdsFloats(signal) ? 0 : 1](
                    m_rows.call(signal, nullptr), m_firsts[signal].data(),
                    m_gathered[signal][point * m_tileStride].reals());
        }
    }

    /// Plain fields need no evaluation for their later rows. Returns whether the signals are such.
    bool gatherInPlace()
    {
        const std::array strides{m_rows.evenStride(0, m_setup.lineAxis),
                                 m_rows.evenStride(m_signals - 1, m_setup.lineAxis)};
        for (Index signal = 0; signal < m_signals && strides[0] && strides[1]; ++signal)
            m_lineOps.shiftRows[m_rows.holdsFloats(signal) ? 0 : 1](
                m_rows.call(signal, nullptr), strides[signal].value_or(0), m_length, m_firsts[signal].data(),
                m_gathered[signal][0].reals(), m_tileStride * width);
        return strides[0] && strides[1];
    }

    void gatherAlong(Shape& index, Index count)
    {
        const Index stride = paddedLength(m_length);
        for (Index line = 0; line < count; ++line, ++index[m_setup.tiling.axis]) {
            m_rows.seek(index);
            for (Index begin = 0; begin < m_length; begin += m_setup.plan.block) {
                m_rows.evaluate(begin, std::min(m_setup.plan.block, m_length - begin));
                if (begin == 0)
                    open(line, 0);
                for (Index signal = 0; signal < m_signals; ++signal)
                    m_lineOps.shift[m_rows.holdsFloats(signal) ? 0 : 1](
                        m_rows.call(signal, nullptr), m_firsts[signal][line],
                        m_gathered[signal][0].reals() + line * stride + begin);
            }
        }
        for (Index signal = 0; signal < m_signals; ++signal)
            m_lineOps.transpose(m_gathered[signal][0].reals(), count, m_length, stride, m_work[signal][0].reals(),
                                width);
    }

    [[nodiscard]] Ops::Lines linesOf(Index signal, Index bundle) const
    {
        return m_across ? typename Ops::Lines{&m_gathered[signal][bundle], m_tileStride, m_length}
                        : typename Ops::Lines{m_work[signal].data(), 1, m_length};
    }

    /// Two lines share each complex transform, and its rounding. So each is scaled to a peak of 1, lest a weak one
    /// drown in the noise of its partner. Returns that peak.
    double fitLine(const Ops::Moments& moments, Index signal, Index line, Ops::Shaping& shaping) const
    {
        const Index lane = line % width;
        const Detrend detrend = m_setup.task.detrend;
        const auto n = static_cast<double>(m_length);
        const double level
            = detrend == Detrend::None ? -m_firsts[signal][line] : moments.sum.reals()[lane] * m_perPoint;
        const double peak = std::max<double>(moments.largestMagnitude.reals()[lane], std::abs(level));
        if (peak < std::numeric_limits<Real>::min())
            return 0;
        shaping.level.reals()[lane] = static_cast<Real>(level);
        shaping.scale.reals()[lane] = 1 / static_cast<Real>(peak);
        if (detrend == Detrend::Linear)
            shaping.slope.reals()[lane] = static_cast<Real>(moments.aboutMiddle.reals()[lane] * 12 / (n * (n * n - 1)));
        return peak;
    }

    void addBundle(Index bundle, Index count)
    {
        std::array<typename Ops::Moments, 2> moments{};
        for (Index signal = 0; signal < m_signals; ++signal)
            moments[signal] = m_ops.measure(linesOf(signal, bundle));

        std::array<typename Ops::Shaping, 2> shapings{};
        std::array<std::array<double, 2>, width> sizes{};
        for (Index lane = 0, line = bundle * width; lane < count; ++lane, ++line) {
            const bool usable
                = std::isfinite(moments[0].sum.reals()[lane] + moments[1].sum.reals()[lane]) && m_weights[line] >= 0;
            m_totals[line][usable ? PowerSums::Weight : PowerSums::Skipped] += usable ? m_weights[line] : 1;
            for (Index signal = 0; signal < m_signals && usable; ++signal)
                sizes[lane][signal] = fitLine(moments[signal], signal, line, shapings[signal]);
        }

        // As the energies of PowerSums: of A, of B, and of both.
        std::array<Point, 3> energies{};
        std::array<Point, 3> factors{};
        for (Index signal = 0; signal < m_signals; ++signal)
            energies[signal]
                = m_ops.shape(linesOf(signal, bundle), shapings[signal], m_setup.window.data(), m_work[signal].data());
        if (m_signals > 1)
            energies[2] = m_ops.dot(m_work[0].data(), m_work[1].data(), m_length);
        for (Index kind = 0; kind < 2 * m_signals - 1; ++kind) {
            for (Index lane = 0, line = bundle * width; lane < count; ++lane, ++line) {
                const double peaks = sizes[lane][kind % 2] * sizes[lane][std::min<Index>(kind, 1)];
                const double factor = peaks > 0 ? peaks * m_weights[line] : 0;
                m_totals[line][PowerSums::EnergyA + kind] += factor * energies[kind].reals()[lane];
                factors[kind].reals()[lane] = static_cast<Real>(factor / 4);
            }
        }
        for (Index signal = 0; signal < m_signals; ++signal)
            m_setup.fft.run(m_work[signal].data(), m_ahead);
        m_ops.addPower(m_work[0].data(), m_signals > 1 ? m_work[1].data() : nullptr, m_setup.fft.places(), factors,
                       m_sums[bundle % m_sums.size()].data());
    }

    const Setup<Real>& m_setup;
    Ops m_ops = Ops::best();
    LineOps<Real> m_lineOps = LineOps<Real>::best();
    bool m_across;
    Index m_length;
    double m_perPoint = 1 / static_cast<double>(m_length);
    Index m_signals;
    Index m_tileStride;
    RowEvaluator m_rows;
    Lookahead m_ahead;
    std::vector<double> m_weights;
    std::vector<std::array<double, PowerSums::TotalCount>> m_totals;
    std::array<std::vector<double>, 2> m_firsts;
    std::array<std::vector<Point>, 2> m_gathered, m_work;
    std::vector<std::vector<Point>> m_sums; ///< For each bundle of a tile, or one for all if they share a cell.
    Index m_lines = 0; ///< The most of any tile since the last flush.
    Index m_pending = 0;
};

/// Of the other axes, the fastest that fills a bundle, or else the longest.
std::size_t laneAxisOf(const PowerTask& task, std::size_t lineAxis, Index width)
{
    std::size_t best = lineAxis;
    const auto lanes
        = [&](std::size_t axis) { return axis == lineAxis ? 0 : std::min(task.kernel.extents[axis], width); };
    for (std::size_t axis = 0; axis < task.axes.size(); ++axis)
        best = lanes(axis) >= lanes(best) ? axis : best;
    return best;
}

template <class Real>
std::optional<PowerSums> inBundles(const PowerTask& task, const Job& job)
{
    constexpr Index width = Bundle<Real>::realLines;
    const std::size_t lineAxis = std::ranges::find(task.axes, Axis::Transformed) - task.axes.begin();
    const Index length = task.kernel.extents[lineAxis];
    const std::size_t laneAxis = laneAxisOf(task, lineAxis, width);
    if (task.windows.size() > 1 || length > BundleFft<Real>::longest || laneAxis == lineAxis
        || 4 * task.kernel.extents[laneAxis] < width)
        return std::nullopt;

    const bool across = laneAxis == task.kernel.rowAxis() || length <= shortLine;
    Setup<Real> setup{task,
                      lineAxis,
                      {laneAxis, width},
                      signalPlan(task, across ? laneAxis : lineAxis),
                      BundleFft<Real>(length),
                      {task.windows[0].begin(), task.windows[0].end()}};
    if (across) {
        const Index bundles = std::clamp<Index>(Tiling::bytes / (length * Index{sizeof(Bundle<Real>)}), 1, mostPending);
        setup.tiling.size = std::min(bundles * width, setup.plan.block);
    }
    return sumOverTiles(task, setup.tiling, job, [&] { return std::make_unique<BundleWorker<Real>>(setup); });
}

} // namespace

std::optional<PowerSums> bundledPower(const PowerTask& task, const Job& job)
{
    return task.single ? inBundles<float>(task, job) : inBundles<double>(task, job);
}

} // namespace halocline
