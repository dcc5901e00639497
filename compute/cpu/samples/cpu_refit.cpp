#include "compute/cpu/parallel.h"
#include "compute/cpu/samples/cpu_samples.h"
#include "compute/cpu/samples/refit_screen.h"

#include <Eigen/Core>

#include <atomic>

namespace halocline {
namespace {

constexpr Index refitsAtOnce = 16;

/// Threads share their largest. What one skips cannot pass another's, so the result is the same in any order.
void raiseShared(double& largest, double evidence)
{
    const std::atomic_ref shared(largest);
    for (double known = shared; known < evidence && !shared.compare_exchange_weak(known, evidence);) { }
}

/// The float64 arithmetic of one thread.
template <int kind>
class Refitter {
public:
    explicit Refitter(const RefitTask& task)
        : m_task(task)
        , m_refit{{task.fixedRows.data(), nullptr, static_cast<int>(task.columns.samples),
                   static_cast<int>(task.fixedCount()), static_cast<int>(task.nuisanceRows),
                   static_cast<int>(task.rows)},
                  task.leverage,
                  task.slack()}
        , m_moving(task.movingCount())
        , m_spans(spansOfRows(task))
        , m_products(refitsAtOnce * m_moving * columnsInPanel)
        , m_scratch(fitting::fitScratch(m_refit.model.count))
    {
    }

    /// Of one panel, for at most `refitsAtOnce` shuffles.
    void writeMaps(Range shuffles, Range voxels, std::span<double> largest, float* maps)
    {
        const Index samples = m_task.columns.samples;
        double* const panel = columnAt(m_task.columns, voxels.begin).first;
        for (Index row = 0; row < m_moving; ++row)
            m_ops.products({samples, m_moving, 0, rowsOf(shuffles.begin) + row * samples}, shuffles.size(),
                           m_spans[row], panel, &m_products[row * columnsInPanel]);
        for (Index shuffle = shuffles.begin; shuffle < shuffles.end; ++shuffle) {
            double* const products = &m_products[(shuffle - shuffles.begin) * m_moving * columnsInPanel];
            const std::span map(maps + shuffle * m_task.columns.voxels + voxels.begin, voxels.size());
            const double known = std::atomic_ref(largest[shuffle]).load(std::memory_order_relaxed);
            if (kind == FitKind::FitComplete && writeLowMap(products, known, map))
                continue;
            for (Index lane = 0; lane < voxels.size(); ++lane)
                map[lane] = static_cast<float>(weigh(shuffle, panel + lane, products + lane, 0, largest[shuffle]));
        }
    }

    /// Of the voxels of one panel whose bits are set.
    void raise(Index shuffle, Range voxels, std::uint64_t bits, double& largest)
    {
        const Index samples = m_task.columns.samples;
        double* const panel = columnAt(m_task.columns, voxels.begin).first;
        m_ops.products({samples, 1, 0, rowsOf(shuffle)}, m_moving, {0, samples}, panel, m_products.data());
        for (Index lane = 0; lane < voxels.size(); ++lane)
            if ((bits >> lane & 1U) != 0)
                weigh(shuffle, panel + lane, &m_products[lane], std::atomic_ref(largest), largest);
    }

private:
    [[nodiscard]] const double* rowsOf(Index shuffle) const
    {
        return &m_task.movingRows[shuffle * m_moving * m_task.columns.samples];
    }

    /// Returns the evidence, or 0 if it is below `bar`.
    double weigh(Index shuffle, double* column, double* products, double bar, double& largest)
    {
        m_refit.model.movingRows = rowsOf(shuffle);
        const double evidence = fitting::evidenceOf<kind>(m_refit, {column, columnsInPanel}, {products, columnsInPanel},
                                                          {m_scratch.data(), 1}, bar);
        raiseShared(largest, m_task.isOneSided ? evidence : std::abs(evidence));
        return evidence;
    }

    /// Most panels have no voxel that comes near `bar`, or near an exact fit, so that the plain ratio serves. Returns
    /// whether this is one.
    bool writeLowMap(const double* products, double bar, std::span<float> map) const
    {
        using Row = Eigen::Array<double, columnsInPanel, 1>;
        Row effect = Row::Zero();
        Row residual = Row::Ones();
        for (Index row = m_refit.model.fixed; row < m_task.rows; ++row, products += columnsInPanel) {
            const Row squares = Eigen::Map<const Row>(products).square();
            residual -= squares;
            if (row >= m_task.nuisanceRows)
                effect += squares;
        }
        if (!(bar > 0) || (effect - 0.999 * bar * bar * (residual - 1e-9)).maxCoeff() >= 0)
            return false;
        const double* const along = products - columnsInPanel;
        const Eigen::Array<float, columnsInPanel, 1> sizes = (effect.cast<float>() / residual.cast<float>()).sqrt();
        for (Index lane = 0; lane < std::ssize(map); ++lane)
            map[lane] = std::copysign(sizes[lane], static_cast<float>(along[lane]));
        return true;
    }

    const RefitTask& m_task;
    fitting::Refit m_refit;
    Index m_moving;
    SampleOps m_ops = SampleOps::best();
    std::vector<Range> m_spans;
    AlignedVector<double> m_products;
    std::vector<double> m_scratch;
};

/// At most `size` from `begin` on, of `count`.
Range runOf(Index begin, Index size, Index count)
{
    return {begin, std::min(begin + size, count)};
}

template <int kind>
void refitEveryVoxel(const RefitTask& task, std::span<double> largest, float* maps, const Job& job)
{
    constexpr Index step = 8 * columnsInPanel;
    const Index shuffles = task.shuffles();
    forEachItem(
        ceilDiv(task.columns.voxels, step), job, [&] { return Refitter<kind>(task); },
        [&](Refitter<kind>& refitter, Index part) {
            const Range voxels = runOf(part * step, step, task.columns.voxels);
            for (Index first = 0; first < shuffles && !job.stop.stop_requested(); first += refitsAtOnce)
                for (Index start = voxels.begin; start < voxels.end; start += columnsInPanel)
                    refitter.writeMaps(runOf(first, refitsAtOnce, shuffles), runOf(start, columnsInPanel, voxels.end),
                                       largest, maps);
        });
}

template <int kind>
void raiseByScreened(RefitScreen& screen, Refitter<kind>& refitter, Range voxels, std::span<double> largest)
{
    screen.take(voxels);
    for (Index first = 0; first < std::ssize(largest); first += screenedAtOnce) {
        const Index count = std::min(screenedAtOnce, std::ssize(largest) - first);
        std::array<double, screenedAtOnce> known{};
        for (Index k = 0; k < count; ++k)
            known[k] = std::atomic_ref(largest[first + k]).load(std::memory_order_relaxed);
        const auto survivors = screen.survivors(first, known);
        for (Index k = 0; k < count; ++k)
            for (Index lane = 0; lane < voxels.size(); lane += columnsInPanel)
                if (const std::uint64_t bits = survivors[k] >> lane & ((1U << columnsInPanel) - 1); bits != 0)
                    refitter.raise(first + k, runOf(voxels.begin + lane, columnsInPanel, voxels.end), bits,
                                   largest[first + k]);
    }
}

template <int kind>
std::vector<double> refitAs(const RefitTask& task, float* maps, const Job& job)
{
    std::vector<double> largest(task.shuffles(), -HUGE_VAL);
    if (maps) {
        refitEveryVoxel<kind>(task, largest, maps, job);
        return largest;
    }
    const RoughDesigns designs(task, job);
    forEachItem(
        ceilDiv(task.columns.voxels, RefitScreen::width), job,
        [&] { return std::pair(RefitScreen(designs), Refitter<kind>(task)); },
        [&](auto& state, Index part) {
            const Range voxels = runOf(part * RefitScreen::width, RefitScreen::width, task.columns.voxels);
            raiseByScreened(state.first, state.second, voxels, largest);
        });
    return largest;
}

} // namespace

std::vector<double> refitOnCpu(const RefitTask& task, float* maps, const Job& job)
{
    constexpr std::array byKind{refitAs<FitKind::FitComplete>, refitAs<FitKind::FitWithGaps>,
                                refitAs<FitKind::FitWelch>};
    return byKind.at(task.columns.kind)(task, maps, job);
}

} // namespace halocline
