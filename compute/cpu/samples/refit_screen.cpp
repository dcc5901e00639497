#include "compute/cpu/samples/refit_screen.h"

#include "compute/cpu/parallel.h"

#include <numbers>
#include <numeric>

namespace halocline {
namespace {

constexpr double unitInShorts = 32767;

/// Covers the rounding of floats, and that the unit is not quite 2¹⁵.
constexpr double caution = 0.999;

std::int16_t asShort(double value)
{
    return static_cast<std::int16_t>(value * unitInShorts + std::copysign(0.5, value));
}

} // namespace

RoughDesigns::RoughDesigns(const RefitTask& task, const Job& job)
    : task(task)
    , rowStride(2 * ceilDiv(task.columns.samples, 2))
    , designStride(rowStride * task.movingCount())
    , values((task.shuffles() + screenedAtOnce) * designStride)
{
    const auto rowAt
        = [&](Index row) { return task.movingRows.subspan(row * task.columns.samples, task.columns.samples); };
    for (Index row = 0; row < task.movingCount(); ++row)
        squaredLengths.push_back(std::inner_product(rowAt(row).begin(), rowAt(row).end(), rowAt(row).begin(), 0.0));
    forEachItem(
        task.shuffles() * task.movingCount(), job, [] { return 0; },
        [&](int, Index row) {
            const double scale = 1 / std::sqrt(squaredLengths[row % task.movingCount()]);
            std::ranges::transform(rowAt(row), &values[row * rowStride],
                                   [scale](double value) { return asShort(value * scale); });
        });
}

RefitScreen::RefitScreen(const RoughDesigns& designs)
    : m_designs(designs)
    , m_task(designs.task)
    , m_panel{AlignedVector<std::int16_t>(designs.rowStride * width)}
{
    // Rounding moves each of the two unit vectors by at most this.
    const double shift = std::sqrt(static_cast<double>(m_task.columns.samples)) / 2 / unitInShorts;
    m_panel.tolerance = static_cast<float>(shift * (2 + shift));
    for (const Range span : spansOfRows(m_task))
        m_panel.terms.push_back(
            {std::ssize(m_panel.terms) * designs.rowStride, {span.begin / 2, ceilDiv(span.end, 2)}});
}

void RefitScreen::take(Range voxels)
{
    const auto samples = static_cast<int>(m_task.columns.samples);
    m_mayTestOneRow = false;
    m_room.fill(1);
    for (ScreenPanel::Term& term : m_panel.terms)
        term.weight = term.perBar = {};
    for (Index lane = 0; lane < voxels.size(); ++lane) {
        const fitting::Spaced column = columnAt(m_task.columns, voxels.begin + lane);
        if (!(column[samples + fitting::ExtraLength] > 0))
            continue;
        for (Index sample = 0; sample < samples; ++sample)
            m_panel.pairs[2 * (sample / 2 * width + lane) + sample % 2] = asShort(column[static_cast<int>(sample)]);
        switch (m_task.columns.kind) {
        case FitKind::FitComplete: weighComplete(lane); break;
        case FitKind::FitWithGaps: weighWithGaps(lane, column[samples + fitting::ExtraCount]); break;
        case FitKind::FitWelch: weighWelch(lane, column.from(samples + fitting::columnExtras)); break;
        }
    }
}

void RefitScreen::weighComplete(Index lane)
{
    for (Index row = m_task.fixedCount(); ScreenPanel::Term& term : m_panel.terms) {
        term.weight[lane] = row++ < m_task.nuisanceRows ? 0 : 1;
        term.perBar[lane] = 1;
    }
}

/// While there is room, the gaps cost the model no row.
void RefitScreen::weighWithGaps(Index lane, double count)
{
    m_mayTestOneRow = m_task.rows - m_task.nuisanceRows < 2;
    m_room[lane]
        = static_cast<float>(1 - 1e-6 - (static_cast<double>(m_task.columns.samples) - count) * m_task.leverage);
    for (ScreenPanel::Term& term : m_panel.terms) {
        term.weight[lane] = static_cast<float>(count / 2);
        term.perBar[lane] = 1;
    }
}

/// With u = sum² / (count · squares) for each group, Σ (count − 1) u / (1 − u) is at most Σ (count − 1) u / (1 − Σ u).
void RefitScreen::weighWelch(Index lane, fitting::Spaced groups)
{
    int tested = 0;
    for (int group = 0; group < m_task.columns.groups; ++group) {
        const double count = groups[2 * group];
        const double squares = count * groups[2 * group + 1];
        const double perBar = squares > 1e-20 ? m_designs.squaredLengths[group] / squares : 0;
        m_panel.terms[group].weight[lane] = static_cast<float>(perBar * (count - 1) / 2);
        m_panel.terms[group].perBar[lane] = static_cast<float>(perBar);
        m_room[lane] = count > 0 && perBar == 0 ? 0 : m_room[lane];
        tested += count > 1 ? 1 : 0;
    }
    m_mayTestOneRow = m_mayTestOneRow || tested < 3;
}

/// With z² = df1 · F / 2, a tail is at least exp(−z²), or for one row, that over √(π (z² + 2)).
float RefitScreen::barOf(double largest) const
{
    const double square = largest > 0 ? std::min(largest * largest, 1e9) : 0;
    return static_cast<float>(
        std::max(square - (m_mayTestOneRow ? std::log(std::numbers::pi * (square + 2)) / 2 : 0), 0.0));
}

std::array<std::uint64_t, screenedAtOnce>
RefitScreen::survivors(Index first, const std::array<double, screenedAtOnce>& largest) const
{
    std::array<float, screenedAtOnce> bars{};
    std::array<ScreenRow, screenedAtOnce> margins{};
    for (Index k = 0; k < screenedAtOnce; ++k) {
        bars[k] = barOf(largest[k]);
        for (Index lane = 0; lane < width; ++lane)
            margins[k][lane] = -static_cast<float>(caution) * bars[k] * m_room[lane];
    }
    m_ops.addScreened(m_panel, &m_designs.values[first * m_designs.designStride], m_designs.designStride, bars.data(),
                      margins.data());
    std::array<std::uint64_t, screenedAtOnce> bits{};
    for (Index k = 0; k < screenedAtOnce; ++k) {
        int any = 0;
        for (const float margin : margins[k])
            any |= margin >= 0 ? 1 : 0;
        for (Index lane = 0; any != 0 && lane < width; ++lane)
            bits[k] |= (margins[k][lane] >= 0 ? 1ULL : 0ULL) << lane;
    }
    return bits;
}

} // namespace halocline
