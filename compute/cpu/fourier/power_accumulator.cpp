#include "compute/cpu/fourier/power_accumulator.h"

#include <cmath>
#include <numeric>

namespace halocline {
namespace {

constexpr Index sampledRows = 16;

Shape leading(Shape sizes)
{
    sizes.pop_back();
    return sizes;
}

/// The least-squares slope along each axis. On a box, the centred coordinates are orthogonal.
template <class Real>
std::vector<double> slopesOf(std::span<const RowShape<Real>> rows, const Shape& sizes)
{
    std::vector<double> slopes(sizes.size());
    const auto fromMiddle = [&](Index i, std::size_t axis) {
        return static_cast<double>(i) - 0.5 * static_cast<double>(sizes[axis] - 1);
    };
    forEachIndex(leading(sizes), [&](const Shape& row) {
        double sum = 0;
        for (Index i = 0; i < sizes.back(); ++i) {
            const Real value = rows[0].values[i] - rows[0].reference;
            sum += value;
            slopes.back() += value * fromMiddle(i, row.size());
        }
        rows = rows.subspan(1);
        for (std::size_t axis = 0; axis < row.size(); ++axis)
            slopes[axis] += sum * fromMiddle(row[axis], axis);
    });
    for (std::size_t axis = 0; axis < sizes.size(); ++axis)
        slopes[axis] *= 12 / (static_cast<double>(product(sizes)) * static_cast<double>(sizes[axis] * sizes[axis] - 1));
    return slopes;
}

template <class Real>
double dotOf(const RowShape<Real>& a, const RowShape<Real>& b, const std::vector<Real>& window)
{
    double total = 0;
    for (std::size_t i = 0; i < window.size(); ++i) {
        const auto shaped = [&](const RowShape<Real>& row) {
            return (row.values[i] - row.reference - row.level - row.slope * static_cast<double>(i)) * window[i]
                   * row.scale;
        };
        total += shaped(a) * shaped(b);
    }
    return total;
}

} // namespace

template <class Real>
PowerSetup<Real>::PowerSetup(const PowerTask& task, LastLineFft& plans)
    : task(task)
    , sizes(task.extentsOf(PowerTask::Axis::Transformed))
    , width(sizes.back())
    , rows(product(sizes) / width)
    , half(width / 2 + 1)
    , alongRow(width, rows, task.windows.back(), plans)
    , places(rows)
{
    forEachIndex(leading(sizes), [&](const Shape& row) {
        double& factor = rowWindow.emplace_back(1);
        for (std::size_t axis = 0; axis < row.size(); ++axis)
            factor *= task.windows[axis][row[axis]];
    });
    for (const Index size : leading(sizes))
        acrossRows.emplace_back(size);
    std::iota(places.begin(), places.end(), 0);
    if (acrossRows.size() == 1)
        std::ranges::copy(acrossRows[0].places(), places.begin());
    if (!task.rings.empty())
        layOutRings();
}

template <class Real>
void PowerSetup<Real>::layOutRings()
{
    constexpr Index lanes = laneCount<Real>;
    Shape firsts;
    Index row = 0;
    forEachIndex(leading(sizes), [&](const Shape& index) {
        Index opposite = 0;
        for (std::size_t axis = 0; axis < index.size(); ++axis)
            opposite = opposite * sizes[axis] + (sizes[axis] - index[axis]) % sizes[axis];
        if (opposite >= row)
            opposites.push_back(
                {places[firsts.emplace_back(row)], opposite == row ? static_cast<int>(rows) : places[opposite]});
        ++row;
    });
    // In the order of memory, where neighbours are far apart in wavenumber, and so do not wait for each other's sums.
    std::ranges::sort(firsts, {}, [&](Index first) { return places[first]; });
    std::ranges::sort(opposites);
    for (Index column = 0; column < half; column += lanes)
        for (const Index first : firsts)
            for (Index lane = 0; lane < lanes; ++lane)
                ringSlots.push_back(
                    static_cast<int>(task.rings[first * half + std::min(column + lane, half - 1)] * lanes + lane));
}

template <class Real>
PowerAccumulator<Real>::PowerAccumulator(const PowerSetup<Real>& setup)
    : m_setup(setup)
    , m_power(setup.task.channels() * setup.task.entries() * (setup.task.rings.empty() ? 1 : lanes))
{
    Index room = 0;
    for (const BundleFft<Real>& fft : setup.acrossRows)
        room = std::max(room, fft.room());
    m_line.resize(setup.acrossRows.size() > 1 ? room : 0);
    for (std::size_t signal = 0; signal < (setup.task.cross ? 2 : 1); ++signal) {
        m_shapes[signal].resize(setup.rows);
        m_rowSpectra.emplace_back(setup.alongRow, std::max(setup.rows + 1, room));
    }
}

template <class Real>
double PowerAccumulator<Real>::meanOfRows(const GatheredLine<Real>::Signal& signal, Index step) const
{
    double sum = 0;
    for (Index row = 0; row < m_setup.rows; row += step)
        sum += m_setup.ops.sum(signal.rows[row], signal.reference, m_setup.width);
    return sum / static_cast<double>(ceilDiv(m_setup.rows, step) * m_setup.width);
}

template <class Real>
void PowerAccumulator<Real>::shapeRows(const GatheredLine<Real>& line, std::size_t signal, double level)
{
    const Shape& sizes = m_setup.sizes;
    const auto& [rows, first, reference] = line.signals[signal];
    const double scale = std::sqrt(line.weight);
    for (Index row = 0; row < m_setup.rows; ++row)
        m_shapes[signal][row]
            = {rows[row], reference, static_cast<Real>(level), 0, static_cast<Real>(scale * m_setup.rowWindow[row])};
    if (m_setup.task.detrend != Detrend::Linear)
        return;
    const std::vector<double> slopes = slopesOf<Real>(m_shapes[signal], sizes);
    auto shape = m_shapes[signal].begin();
    forEachIndex(leading(sizes), [&](const Shape& row) {
        double start = level;
        for (std::size_t axis = 0; axis < sizes.size(); ++axis)
            start += slopes[axis]
                     * (static_cast<double>(axis < row.size() ? row[axis] : 0)
                        - 0.5 * static_cast<double>(sizes[axis] - 1));
        shape->level = static_cast<Real>(start);
        shape++->slope = static_cast<Real>(slopes.back());
    });
}

/// A pass for the mean alone would read a large plane from memory twice. So the mean of every `step`-th row is taken
/// away first, and the transform is then moved to the true mean. Where that would cost digits, it starts again.
template <class Real>
std::optional<double> PowerAccumulator<Real>::transformRows(const GatheredLine<Real>& line, std::size_t signal,
                                                            Index step)
{
    const double roughMean = meanOfRows(line.signals[signal], step);
    if (!std::isfinite(roughMean))
        return std::nullopt;
    const bool keepsMean = m_setup.task.detrend == Detrend::None;
    const double level = static_cast<Real>(keepsMean ? -line.signals[signal].first : roughMean);
    shapeRows(line, signal, level);
    const ShapedSums sums = m_rowSpectra[signal].transform(m_shapes[signal]);
    if (!std::isfinite(sums.plain))
        return std::nullopt;
    if (keepsMean || step == 1)
        return sums.energy;

    const double rest = sums.plain / static_cast<double>(m_setup.rows * m_setup.width) - level;
    m_rowSpectra[signal].raiseLevel(m_shapes[signal], rest);
    double windowEnergy = 0;
    for (RowShape<Real>& row : m_shapes[signal]) {
        row.level += static_cast<Real>(rest);
        windowEnergy += m_setup.alongRow.windowEnergy * row.scale * row.scale;
    }
    const double energy = sums.energy + rest * (rest * windowEnergy - 2 * sums.overlap);
    return sums.energy > 2 * energy ? transformRows(line, signal, 1) : energy;
}

template <class Real>
void PowerAccumulator<Real>::add(const GatheredLine<Real>& line, const Lookahead& nextLine)
{
    const std::size_t signals = m_setup.task.cross ? 2 : 1;
    const bool takesSample = m_setup.alongRow.bundled && m_setup.task.detrend != Detrend::Linear;
    const Index step = takesSample ? ceilDiv(m_setup.rows, sampledRows) : 1;
    const std::optional<double> ofA = line.weight >= 0 ? transformRows(line, 0, step) : std::nullopt;
    const std::optional<double> ofB = ofA && signals > 1 ? transformRows(line, 1, step) : 0.0;
    if (!ofA || !ofB) {
        ++m_totals[PowerSums::Skipped];
        return;
    }
    m_totals[PowerSums::Weight] += line.weight;
    m_totals[PowerSums::EnergyA] += *ofA;
    m_totals[PowerSums::EnergyB] += *ofB;
    for (Index row = 0; row < m_setup.rows && signals > 1; ++row)
        m_totals[PowerSums::EnergyAB] += dotOf(m_shapes[0][row], m_shapes[1][row], m_setup.alongRow.window);

    for (Index column = 0; column < m_setup.half; column += lanes) {
        for (std::size_t signal = 0; signal < signals; ++signal) {
            Lookahead ahead = column + lanes < m_setup.half ? m_rowSpectra[signal].lookahead(column + lanes) : nextLine;
            m_columns[signal] = m_rowSpectra[signal].columns(column);
            transformColumns(m_columns[signal], ahead);
            // The partner of a row that is its own opposite.
            m_columns[signal][m_setup.rows] = Bundle<Real>();
        }
        for (Index channel = 0; channel < m_setup.task.channels(); ++channel)
            addChannel(channel, column);
    }
}

/// Leaves twice the spectrum of one bundle of columns.
template <class Real>
void PowerAccumulator<Real>::transformColumns(Bundle<Real>* columns, Lookahead& ahead)
{
    if (m_setup.acrossRows.size() == 1)
        return m_setup.acrossRows[0].run(columns, ahead);
    for (Index stride = m_setup.rows; const BundleFft<Real>& fft : m_setup.acrossRows) {
        const Index length = std::ssize(fft.places());
        stride /= length;
        for (Index line = 0; line < m_setup.rows / length; ++line) {
            Bundle<Real>* const first = columns + line / stride * stride * length + line % stride;
            for (Index i = 0; i < length; ++i)
                m_line[i] = first[i * stride];
            fft.run(m_line.data());
            for (Index i = 0; i < length; ++i)
                first[i * stride] = m_line[fft.places()[i]];
        }
    }
}

template <class Real>
void PowerAccumulator<Real>::addChannel(Index channel, Index firstColumn)
{
    const Bundle<Real>* const a = m_columns[channel == 1 ? 1 : 0];
    const Bundle<Real>* const b = m_columns[channel == 0 ? 0 : 1];
    const std::size_t part = channel == 3 ? 1 : 0;
    const Index count = std::min(lanes, m_setup.half - firstColumn);
    if (m_setup.task.rings.empty())
        return m_ops.addBins[part](a, b, m_setup.places, count,
                                   &m_power[channel * m_setup.rows * m_setup.half + firstColumn], m_setup.half);
    std::array<Real, lanes> factors{};
    for (Index lane = 0; lane < count; ++lane)
        factors[lane] = static_cast<Real>(mirrorCount(firstColumn + lane, m_setup.width)) / 4;
    m_ops.addRings[part](a, b, m_setup.opposites, factors, &m_setup.ringSlots[firstColumn * m_setup.opposites.size()],
                         &m_power[channel * m_setup.task.ringCount * lanes]);
}

template <class Real>
void PowerAccumulator<Real>::flush(double* power, double* totals)
{
    const Index each = m_setup.task.rings.empty() ? 1 : lanes;
    for (auto first = m_power.begin(); first != m_power.end(); first += each)
        *power++ += std::accumulate(first, first + each, 0.0);
    std::ranges::fill(m_power, 0);
    for (double& total : m_totals)
        *totals++ += std::exchange(total, 0);
}

template struct PowerSetup<float>;
template struct PowerSetup<double>;
template class PowerAccumulator<float>;
template class PowerAccumulator<double>;

} // namespace halocline
