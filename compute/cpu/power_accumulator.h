#pragma once

#include "compute/cpu/fftw_cache.h"
#include "compute/cpu/line_ops.h"
#include "compute/device/fourier_tasks.h"

namespace halocline {

/// The values of one line (or plane, or cube), dense, and each less the first.
template <class Real>
struct GatheredLine {
    std::array<const Real*, 2> signals{};
    std::array<double, 2> firsts{};
    std::array<double, 2> sums{};
    double weight = 1;
};

/// What the threads of one power task share. A line is `rows` rows along its last axis.
template <class Real>
struct PowerSetup {
    PowerSetup(const PowerTask& task, FftwCache& plans);

    const PowerTask& task;
    LineOps<Real> ops = LineOps<Real>::best();
    Shape sizes;
    Index width, rows, half, entries; ///< `entries` counts the bins or rings of one channel.
    std::vector<Real> window; ///< Along a row.
    std::vector<double> rowWindow; ///< The product of the other axes' windows, for each row.
    std::vector<int> ringsByColumn;
    FftwPlan<Real> alongRow;
    FftwPlan<Real> acrossRows;
};

/// Detrends, windows and transforms lines, and sums their power, for one thread. Two real rows always go through
/// one complex transform: those of two lines where a line is one row, and otherwise neighbours within a line.
template <class Real>
class PowerAccumulator {
public:
    explicit PowerAccumulator(const PowerSetup<Real>& setup);

    /// The line must stay in place until the next `add` or `flush` returns.
    void add(const GatheredLine<Real>& line);

    /// Adds all that has been summed to one cell, and starts afresh.
    void flush(double* power, double* totals);

private:
    using Complex = std::complex<Real>;

    /// How to shape each row of one signal.
    void shapeRows(const GatheredLine<Real>& line, std::size_t signal);
    void addPair(RowShape<Real> a, RowShape<Real> b);
    void foldPairs();
    void addWhole(const GatheredLine<Real>& line);
    void separateColumns(const Complex* pairs, Index first, Index count, Complex* columns) const;
    void addColumn(Index column, const Complex* a, const Complex* b);

    const PowerSetup<Real>& m_setup;
    bool m_pairsLines;
    Index m_rowStride;
    Index m_columnStride;
    std::array<std::vector<RowShape<Real>>, 2> m_shapes;
    std::optional<RowShape<Real>> m_waiting;
    int m_pairs = 0;
    AlignedVector<Complex> m_row;
    std::array<AlignedVector<Complex>, 2> m_rowSpectra, m_columns, m_spectrum;
    AlignedVector<Real> m_squares;
    std::vector<double> m_power; ///< By channel, then by ring or by column and row.
    std::array<double, PowerSums::TotalCount> m_totals{};
};

} // namespace halocline
