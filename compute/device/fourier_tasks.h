#pragma once

#include "compute/device/kernel.h"

namespace halocline {

enum class Detrend { Mean, Linear, None };

/// Sums the power of every line (or plane, or cube) of the transformed axes over the averaged ones. Each combination
/// of the kept axes is a cell. A line with a gap is left out and counted.
struct PowerTask {
    enum class Axis { Kept, Averaged, Transformed };

    /// Roughly, for choosing a device.
    static constexpr double flopsPerPoint = 40;

    /// The outputs are the quantity, a second one if `cross`, and last the line's weight.
    Kernel kernel;
    std::vector<Axis> axes;
    bool cross = false;
    bool single = false; ///< Transforms in float32, after the trend has gone. Sums stay float64.
    Detrend detrend = Detrend::Mean;
    std::vector<std::span<const double>> windows; ///< For each transformed axis.

    /// If not empty, the ring of each bin. Rings then take the place of bins, and count the mirror images too.
    std::span<const int> rings;
    Index ringCount = 0;
    std::string_view ringsKey; ///< The same only for the same rings, so that a device can keep its tables of them.

    [[nodiscard]] Shape extentsOf(Axis use) const;
    [[nodiscard]] Index count(Axis use) const { return product(extentsOf(use)); }
    [[nodiscard]] std::vector<bool> members(Axis use) const;

    /// The bins of a real transform: its last axis stops at the Nyquist wavenumber.
    [[nodiscard]] Index bins() const;
    /// The sums of one channel of one cell: bins or rings.
    [[nodiscard]] Index entries() const { return rings.empty() ? bins() : ringCount; }

    /// 1 for |A|²; or 4 for |A|², |B|², and the real and imaginary parts of conj(A)·B.
    [[nodiscard]] Index channels() const { return cross ? 4 : 1; }
};

/// Weighted sums over the lines of each cell.
struct PowerSums {
    enum Total { Weight, Skipped, EnergyA, EnergyB, EnergyAB, TotalCount };

    std::vector<double> power; ///< By cell, channel, and bin or ring; unscaled.
    std::vector<double> totals; ///< By cell and Total. Energies sum the products of the windowed values.
};

/// How many bins of the full transform a stored bin stands for, by its index along the last axis.
constexpr int mirrorCount(Index bin, Index length)
{
    return bin == 0 || 2 * bin == length ? 1 : 2;
}

/// An unnormalised complex transform along some axes. The kernel's two outputs are the real and imaginary parts.
struct TransformTask {
    Kernel kernel;
    std::vector<bool> transformed;
    bool inverse = false;
    bool single = false;
};

} // namespace halocline
