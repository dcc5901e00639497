#include "compute/cpu/power_accumulator.h"

#include <cmath>
#include <cstring>

namespace halocline {
namespace {

/// Pairs summed in the transform's precision, before float64 takes over.
constexpr int mostPairs = 32;

/// Columns separated together, so that each cache line of the rows is fetched once.
constexpr Index columnBlock = 8;

Shape leading(Shape sizes)
{
    sizes.pop_back();
    return sizes;
}

/// The least-squares slope along each axis. On a box, the centred coordinates are orthogonal.
template <class Real>
std::vector<double> slopesOf(const Real* values, const Shape& sizes)
{
    std::vector<double> slopes(sizes.size());
    const auto fromMiddle = [&](Index i, std::size_t axis) {
        return static_cast<double>(i) - 0.5 * static_cast<double>(sizes[axis] - 1);
    };
    forEachIndex(leading(sizes), [&](const Shape& row) {
        double sum = 0;
        for (Index i = 0; i < sizes.back(); ++i, ++values) {
            sum += *values;
            slopes.back() += *values * fromMiddle(i, row.size());
        }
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
            return (row.values[i] - row.level - row.slope * static_cast<double>(i)) * window[i] * row.scale;
        };
        total += shaped(a) * shaped(b);
    }
    return total;
}

} // namespace

template <class Real>
PowerSetup<Real>::PowerSetup(const PowerTask& task, FftwCache& plans)
    : task(task)
    , sizes(task.extentsOf(PowerTask::Axis::Transformed))
    , width(sizes.back())
    , rows(product(sizes) / width)
    , half(width / 2 + 1)
    , entries(task.rings.empty() ? rows * half : task.ringCount)
    , window(task.windows.back().begin(), task.windows.back().end())
    , alongRow(plans.plan<Real>({width}))
    , acrossRows(plans.plan<Real>(leading(sizes)))
{
    forEachIndex(leading(sizes), [&](const Shape& row) {
        double& factor = rowWindow.emplace_back(1);
        for (std::size_t axis = 0; axis < row.size(); ++axis)
            factor *= task.windows[axis][row[axis]];
    });
    for (Index column = 0; column < half && !task.rings.empty(); ++column)
        for (Index row = 0; row < rows; ++row)
            ringsByColumn.push_back(task.rings[row * half + column]);
}

template <class Real>
PowerAccumulator<Real>::PowerAccumulator(const PowerSetup<Real>& setup)
    : m_setup(setup)
    , m_pairsLines(setup.rows == 1 && !setup.task.cross)
    , m_rowStride(paddedLength(setup.width))
    , m_columnStride(paddedLength(setup.rows + 1))
    , m_row(m_rowStride)
    , m_squares(m_pairsLines ? 2 * setup.width : setup.rows)
    , m_power(setup.task.channels() * setup.entries)
{
    for (std::size_t signal = 0; signal < (setup.task.cross ? 2 : 1); ++signal) {
        m_shapes[signal].resize(setup.rows);
        m_rowSpectra[signal].resize(ceilDiv(setup.rows, 2) * m_rowStride);
        m_columns[signal].resize(columnBlock * m_columnStride);
        m_spectrum[signal].resize(m_columnStride);
    }
}

template <class Real>
void PowerAccumulator<Real>::shapeRows(const GatheredLine<Real>& line, std::size_t signal)
{
    const Shape& sizes = m_setup.sizes;
    const Detrend detrend = m_setup.task.detrend;
    const double level = detrend == Detrend::None
                             ? -line.firsts[signal]
                             : line.sums[signal] / static_cast<double>(m_setup.rows * m_setup.width);
    const double scale = std::sqrt(line.weight);
    for (Index row = 0; row < m_setup.rows; ++row)
        m_shapes[signal][row] = {line.signals[signal] + row * m_setup.width, static_cast<Real>(level), 0,
                                 static_cast<Real>(scale * m_setup.rowWindow[row])};
    if (detrend != Detrend::Linear)
        return;
    const std::vector<double> slopes = slopesOf(line.signals[signal], sizes);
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

template <class Real>
void PowerAccumulator<Real>::add(const GatheredLine<Real>& line)
{
    if (!std::isfinite(line.sums[0] + line.sums[1]) || !(line.weight >= 0)) {
        ++m_totals[PowerSums::Skipped];
        // The waiting line's place is about to be reused.
        if (m_waiting)
            addPair(*m_waiting, {m_waiting->values, 0, 0, 0});
        return;
    }
    m_totals[PowerSums::Weight] += line.weight;
    shapeRows(line, 0);
    if (!m_pairsLines)
        addWhole(line);
    else if (m_waiting)
        addPair(*m_waiting, m_shapes[0][0]);
    else
        m_waiting = m_shapes[0][0];
}

template <class Real>
void PowerAccumulator<Real>::addPair(RowShape<Real> a, RowShape<Real> b)
{
    m_waiting.reset();
    m_totals[PowerSums::EnergyA] += m_setup.ops.pair(a, b, m_setup.window.data(), m_setup.width, m_row.data());
    m_setup.alongRow.run(m_row.data(), m_rowSpectra[0].data());
    m_setup.ops.addSquares(reinterpret_cast<const Real*>(m_rowSpectra[0].data()), 2 * m_setup.width, m_squares.data());
    if (++m_pairs == mostPairs)
        foldPairs();
}

/// The powers of two real lines at k add up to (|Z[k]|² + |Z[n − k]|²) / 2.
template <class Real>
void PowerAccumulator<Real>::foldPairs()
{
    const auto norm = [&](Index k) { return static_cast<double>(m_squares[2 * k]) + m_squares[2 * k + 1]; };
    for (Index k = 0; k < m_setup.half; ++k)
        m_power[k] += (norm(k) + norm(k == 0 ? 0 : m_setup.width - k)) / 2;
    std::ranges::fill(m_squares, 0);
    m_pairs = 0;
}

template <class Real>
void PowerAccumulator<Real>::addWhole(const GatheredLine<Real>& line)
{
    const std::size_t count = m_setup.task.cross ? 2 : 1;
    if (m_setup.task.cross) {
        shapeRows(line, 1);
        for (Index row = 0; row < m_setup.rows; ++row)
            m_totals[PowerSums::EnergyAB] += dotOf(m_shapes[0][row], m_shapes[1][row], m_setup.window);
    }
    for (std::size_t signal = 0; signal < count; ++signal) {
        for (Index row = 0; row < m_setup.rows; row += 2) {
            const RowShape<Real>& first = m_shapes[signal][row];
            const RowShape<Real> second
                = row + 1 < m_setup.rows ? m_shapes[signal][row + 1] : RowShape<Real>{first.values, 0, 0, 0};
            m_totals[PowerSums::EnergyA + signal]
                += m_setup.ops.pair(first, second, m_setup.window.data(), m_setup.width, m_row.data());
            m_setup.alongRow.run(m_row.data(), &m_rowSpectra[signal][row / 2 * m_rowStride]);
        }
    }
    for (Index column = 0; column < m_setup.half; ++column) {
        for (std::size_t signal = 0; signal < count; ++signal) {
            if (column % columnBlock == 0)
                separateColumns(m_rowSpectra[signal].data(), column, std::min(columnBlock, m_setup.half - column),
                                m_columns[signal].data());
            m_setup.acrossRows.run(&m_columns[signal][column % columnBlock * m_columnStride],
                                   m_spectrum[signal].data());
        }
        addColumn(column, m_spectrum[0].data(), m_spectrum[1].data());
    }
}

/// Gives twice the spectrum of each row, from that of each pair.
template <class Real>
void PowerAccumulator<Real>::separateColumns(const Complex* pairs, Index first, Index count, Complex* columns) const
{
    using Four __attribute__((vector_size(4 * sizeof(Real)))) = Real;
    using Two __attribute__((vector_size(2 * sizeof(Real)))) = Real;
    const auto partsOf = [](const Complex& value) {
        Two parts;
        std::memcpy(&parts, &value, sizeof parts);
        return parts;
    };
    const Index rows = m_setup.rows;
    const Index width = m_setup.width;
    const Index rowStride = m_rowStride;
    const Index stride = m_columnStride;
    for (Index row = 0; row < rows; row += 2, pairs += rowStride) {
        __builtin_prefetch(pairs + first + columnBlock, 0, 2);
        __builtin_prefetch(pairs + width - first - 2 * columnBlock, 0, 2);
        const Complex* mirror = first == 0 ? pairs : pairs + width - first;
        for (Index i = 0; i < count; mirror = pairs + width - first - ++i) {
            const Two z = partsOf(pairs[first + i]);
            const Two m = partsOf(*mirror);
            const Four both = __builtin_shufflevector(z + m, z - m, 0, 3, 1, 2) * Four{1, 1, 1, -1};
            std::memcpy(static_cast<void*>(columns + i * stride + row), &both, sizeof both);
        }
    }
}

template <class Real>
void PowerAccumulator<Real>::addColumn(Index column, const Complex* a, const Complex* b)
{
    const Index rows = m_setup.rows;
    const auto addChannel = [&](Index channel) {
        double* const sums = &m_power[channel * m_setup.entries];
        if (m_setup.ringsByColumn.empty()) {
            for (Index row = 0; row < rows; ++row)
                sums[column * rows + row] += 0.25 * m_squares[row];
            return;
        }
        // In a plane, opposite rows share their ring.
        const Index count = m_setup.sizes.size() == 2 ? rows / 2 + 1 : rows;
        Real* const squares = m_squares.data();
        for (Index row = count; row < rows; ++row)
            squares[rows - row] += squares[row];
        // Rows half a column apart lie in other rings, so their additions do not wait for each other.
        const int* const rings = &m_setup.ringsByColumn[column * rows];
        const double factor = 0.25 * mirrorCount(column, m_setup.width);
        const Index middle = count / 2;
        for (Index row = 0; row < middle; ++row) {
            sums[rings[row]] += factor * squares[row];
            sums[rings[row + middle]] += factor * squares[row + middle];
        }
        sums[rings[count - 1]] += count % 2 == 1 ? factor * squares[count - 1] : 0;
    };
    for (Index channel = 0; channel < m_setup.task.channels(); ++channel) {
        if (channel < 2)
            m_setup.ops.norms(channel == 0 ? a : b, rows, m_squares.data());
        for (Index row = 0; channel >= 2 && row < rows; ++row)
            m_squares[row] = channel == 2 ? a[row].real() * b[row].real() + a[row].imag() * b[row].imag()
                                          : a[row].real() * b[row].imag() - a[row].imag() * b[row].real();
        addChannel(channel);
    }
}

template <class Real>
void PowerAccumulator<Real>::flush(double* power, double* totals)
{
    if (m_waiting)
        addPair(*m_waiting, {m_waiting->values, 0, 0, 0});
    if (m_pairs > 0)
        foldPairs();
    const Index rows = m_setup.ringsByColumn.empty() ? m_setup.rows : 1;
    const Index columns = m_setup.entries / rows;
    for (Index channel = 0; channel < m_setup.task.channels(); ++channel)
        for (Index row = 0; row < rows; ++row)
            for (Index column = 0; column < columns; ++column)
                *power++ += std::exchange(m_power[channel * m_setup.entries + column * rows + row], 0);
    for (double& total : m_totals)
        *totals++ += std::exchange(total, 0);
}

template struct PowerSetup<float>;
template struct PowerSetup<double>;
template class PowerAccumulator<float>;
template class PowerAccumulator<double>;

} // namespace halocline
