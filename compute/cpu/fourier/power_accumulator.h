#pragma once

#include "compute/cpu/fourier/row_spectra.h"
#include "compute/device/fourier_tasks.h"

namespace halocline {

/// The values of one line (or plane, or cube), by rows.
template <class Real>
struct GatheredLine {
    struct Signal {
        std::vector<const Real*> rows; ///< A copy, each value less the first; or the field itself.
        double first = 0;
        Real reference = 0; ///< What must still be taken away: the first value, unless the rows are such a copy.
    };

    std::array<Signal, 2> signals;
    double weight = 1;
};

/// What the threads of one power task share. A line is `rows` rows along its last axis.
template <class Real>
struct PowerSetup {
    PowerSetup(const PowerTask& task, LastLineFft& plans);

    const PowerTask& task;
    LineOps<Real> ops = LineOps<Real>::best();
    Shape sizes;
    Index width, rows, half;
    std::vector<double> rowWindow; ///< The product of the other axes' windows, for each row.
    RowFft<Real> alongRow;
    std::vector<BundleFft<Real>> acrossRows; ///< For each of the other axes.
    std::vector<int> places; ///< Where those leave each row.
    /// For rings: the places of each row and of that of the negated wavenumbers, or `rows` if that is the same.
    std::vector<std::array<int, 2>> opposites;
    /// By bundle of columns, pair of opposites and lane: ring · lanes + lane.
    std::vector<int> ringSlots;

private:
    void layOutRings();
};

/// Detrends, windows and transforms lines, and sums their power, for one thread. The rows go first, and then the
/// columns in bundles.
template <class Real>
class PowerAccumulator {
public:
    explicit PowerAccumulator(const PowerSetup<Real>& setup);

    void add(const GatheredLine<Real>& line, const Lookahead& nextLine);

    /// Adds all that has been summed to one cell, and starts afresh.
    void flush(double* power, double* totals);

private:
    [[nodiscard]] double meanOfRows(const GatheredLine<Real>::Signal& signal, Index step) const;
    void shapeRows(const GatheredLine<Real>& line, std::size_t signal, double level);
    /// Returns their energy, or nothing if they have a gap.
    std::optional<double> transformRows(const GatheredLine<Real>& line, std::size_t signal, Index step);
    void transformColumns(Bundle<Real>* columns, Lookahead& ahead);
    void addChannel(Index channel, Index firstColumn);

    static constexpr Index lanes = laneCount<Real>;

    const PowerSetup<Real>& m_setup;
    BundleOps<Real> m_ops = BundleOps<Real>::best();
    std::array<std::vector<RowShape<Real>>, 2> m_shapes;
    std::vector<RowSpectra<Real>> m_rowSpectra;
    std::array<Bundle<Real>*, 2> m_columns{};
    std::vector<Bundle<Real>> m_line;
    /// By channel, and then by bin, or by ring and lane: neighbours share rings, and would wait for each other's sums.
    std::vector<double> m_power;
    std::array<double, PowerSums::TotalCount> m_totals{};
};

} // namespace halocline
