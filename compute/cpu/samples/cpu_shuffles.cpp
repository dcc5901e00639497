#include "compute/cpu/samples/cpu_samples.h"
#include "compute/cpu/samples/unit_residuals.h"

#include <atomic>

namespace halocline {
namespace {

constexpr Index shufflesAtOnce = 32;

/// With more, 16 bits are too coarse to rule out most voxels.
constexpr Index mostSamplesInShorts = 1500;

/// The shuffled designs, in the form that the vector code takes.
struct ShuffledDesigns {
    ShuffledDesigns(const ShuffleTask& task, const Job& job)
        : task(task)
        , used(std::ssize(task.samples))
        , regroupings(task.groupSizes.empty() ? 0 : task.orders.size())
        , doubles(task.groupSizes.empty() ? task.orders.size() * task.rows() : 0)
        , floats(doubles.size())
    {
        forEachItem(task.shuffles(), job, [] { return 0; }, [&](int, Index shuffle) { place(shuffle); });
        for (const Index size : task.groupSizes) {
            const double ratio = static_cast<double>(std::ranges::min(task.groupSizes)) / static_cast<double>(size);
            fractions.push_back(static_cast<std::int16_t>(std::min(std::ceil(32768 * std::sqrt(ratio)), 32767.0)));
        }
    }

    void place(Index shuffle)
    {
        const std::span<const int> order = task.orders.subspan(shuffle * used, used);
        for (int position = 0; position < used && !regroupings.empty(); ++position)
            regroupings[shuffle * used + order[position]] = position;
        for (Index row = 0; row < task.rows() && !doubles.empty(); ++row) {
            const Index first = (shuffle * task.rows() + row) * used;
            std::ranges::transform(order, &doubles[first], [from = task.row(row)](int source) { return from[source]; });
            std::copy_n(&doubles[first], used, &floats[first]);
        }
    }

    template <class Real>
    PanelDesigns<Real> with(const std::vector<Real>& coefficients) const
    {
        return {used,     task.rows(), task.basisRows(), coefficients.data(), regroupings.data(), task.groupSizes,
                fractions};
    }

    const ShuffleTask& task;
    Index used;
    std::vector<int> regroupings;
    std::vector<std::int16_t> fractions;
    std::vector<double> doubles;
    std::vector<float> floats;
};

/// One thread's work on blocks of voxels. A panel of them is screened in `Rough` numbers, and computed in float64 only
/// for the shuffles whose largest share so far it might pass.
template <class Rough>
class ShuffleBlock {
public:
    ShuffleBlock(const ShuffledDesigns& designs, const VoxelBlocks& blocks, std::vector<double>& largest)
        : m_used(designs.used)
        , m_rough(designs.with(designs.floats))
        , m_exact(designs.with(designs.doubles))
        , m_largest(largest)
        , m_residuals(designs.task, blocks)
        , m_panel((m_used + 1) * width)
        , m_bars(largest.size())
    {
        const auto samples = static_cast<double>(m_used);
        if constexpr (inShorts) {
            // No group's sum passes √n / 2. Rounding moves the vector of residuals by at most √n / 2 units,
            // and that of the scaled sums by no more.
            m_scale = (32767 - samples / 2) / (std::sqrt(samples) / 2);
            m_tolerance = std::sqrt(samples) / m_scale + 1e-4;
        } else {
            // Each sum of n terms, whose magnitudes add up to at most √n, is off by at most n·2⁻²⁴ of that. The last
            // group gets the errors of all the others.
            const Shape& sizes = designs.task.groupSizes;
            const double spread
                = sizes.empty() ? std::sqrt(m_rough.rows) : 1 + std::sqrt(samples / static_cast<double>(sizes.back()));
            m_tolerance = 0x1p-24 * (samples + 8) * spread + 0x1p-23 * static_cast<double>(m_rough.rows + 8);
        }
    }

    void run(Index block, const Job& job)
    {
        const Index panels = ceilDiv(m_residuals.read(block).size(), width);
        for (Index panel = 0; panel < panels && !job.stop.stop_requested(); ++panel)
            if (fillPanel(panel * parts))
                screen(panel * parts);
    }

private:
    static constexpr bool inShorts = std::is_integral_v<Rough>;
    static constexpr Index width = panelWidth<Rough>;
    static constexpr Index parts = width / UnitResiduals::width; ///< Panels of doubles.

    /// A share s is passed only if effect + s·nuisance passes s, and the root of that sum is within the tolerance.
    struct Bar {
        float share = 0;
        float squares = -1;
    };

    /// Returns whether any voxel is usable. The last row has the totals.
    bool fillPanel(Index firstPart)
    {
        bool any = false;
        std::ranges::fill(m_panel, 0);
        for (Index part = 0; part < parts; ++part) {
            const double* exact = m_residuals.panel(firstPart + part);
            any = any || exact;
            Rough* const totals = &m_panel[m_used * width + part * UnitResiduals::width];
            for (Index position = 0; exact && position < m_used; ++position) {
                Rough* const row = &m_panel[position * width + part * UnitResiduals::width];
                for (Index i = 0; i < UnitResiduals::width; ++i, ++exact)
                    row[i] = static_cast<Rough>(inShorts ? *exact * m_scale + std::copysign(0.5, *exact) : *exact);
                for (Index i = 0; inShorts && i < UnitResiduals::width; ++i)
                    totals[i] += row[i];
            }
        }
        return any;
    }

    void screen(Index firstPart)
    {
        for (Index first = 0; first < std::ssize(m_bars); first += shufflesAtOnce) {
            const Range designs{first, std::min(first + shufflesAtOnce, std::ssize(m_bars))};
            if constexpr (inShorts)
                m_ops.squaresOfShorts(m_rough, m_panel.data(), designs, m_squares.data());
            else
                m_ops.squaresOfFloats(m_rough, m_panel.data(), designs, m_squares.data());
            for (Index design = designs.begin; design < designs.end; ++design)
                if (mayPass(m_squares[design - first], m_bars[design]))
                    recheck(design, firstPart);
        }
    }

    static bool mayPass(const PanelSquares<float, width>& squares, Bar bar)
    {
        int passing = 0;
        for (Index i = 0; i < width; ++i)
            passing |= squares.effect[i] + (inShorts ? 0 : bar.share * squares.nuisance[i]) >= bar.squares ? 1 : 0;
        return passing != 0;
    }

    void recheck(Index design, Index firstPart)
    {
        double share = 0;
        for (Index part = firstPart; part < firstPart + parts; ++part) {
            PanelSquares<double> squares{};
            if (const double* panel = m_residuals.panel(part))
                m_ops.squaresOfDoubles(m_exact, panel, {design, design + 1}, &squares);
            for (Index i = 0; i < UnitResiduals::width; ++i)
                share = std::max(share, squares.share(i));
        }
        // Threads share their largest. What one skips cannot pass another's, so the result is the same in any order.
        const std::atomic_ref largest(m_largest[design]);
        for (double known = largest; known < share && !largest.compare_exchange_weak(known, share);) { }
        share = std::min<double>(largest, 1);
        const double root = std::max(std::sqrt(share) - m_tolerance, 0.0) * m_scale;
        m_bars[design] = {static_cast<float>(share), static_cast<float>(root * root)};
    }

    Index m_used;
    PanelDesigns<float> m_rough;
    PanelDesigns<double> m_exact;
    std::vector<double>& m_largest;
    SampleOps m_ops = SampleOps::best();
    UnitResiduals m_residuals;
    AlignedVector<Rough> m_panel;
    std::vector<Bar> m_bars;
    std::array<PanelSquares<float, width>, shufflesAtOnce> m_squares{};
    double m_scale = 1;
    double m_tolerance = 0; ///< Of the root of a share.
};

template <class Rough>
std::vector<double> largestShares(const ShuffleTask& task, const Job& job)
{
    const VoxelBlocks blocks(task, UnitResiduals::longestBlock);
    const ShuffledDesigns designs(task, job);
    std::vector<double> largest(task.shuffles());
    forEachItem(
        blocks.count(), job, [&] { return ShuffleBlock<Rough>(designs, blocks, largest); },
        [&](ShuffleBlock<Rough>& state, Index block) { state.run(block, job); });
    return largest;
}

} // namespace

std::vector<double> largestSharesOnCpu(const ShuffleTask& task, const Job& job)
{
    const bool inShorts = !task.groupSizes.empty() && std::ssize(task.samples) <= mostSamplesInShorts;
    return (inShorts ? largestShares<std::int16_t> : largestShares<float>)(task, job);
}

} // namespace halocline
