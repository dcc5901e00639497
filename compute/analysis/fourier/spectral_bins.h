#pragma once

#include "compute/analysis/fourier/fourier_axes.h"

namespace halocline {

/// The ring of each bin of a device's half spectrum.
struct RingMap {
    std::string key; ///< The sizes and bin widths that it follows from.
    std::vector<int> ofBin;
    int outermost = 0;
};

/// Turns the sums of a device's half spectrum into one-sided densities on labelled wavenumbers, or on rings.
class SpectralBins {
public:
    /// `axes` are in the order of the result, and `storageOrder` lists them in the order of the device's bins.
    SpectralBins(const std::vector<FourierAxis>& axes, const std::vector<std::size_t>& storageOrder, bool radial,
                 bool angular);

    [[nodiscard]] const std::vector<Dimension>& axes() const { return m_axes; }

    /// Empty unless radial.
    [[nodiscard]] const RingMap& rings() const { return *m_rings; }

    /// How many values a density has. For rings, that is also how many sums a device gives.
    [[nodiscard]] Index size() const { return std::ssize(m_entries); }

    /// The width, area or volume in wavenumber that each value stands for.
    [[nodiscard]] double measure() const { return m_measure; }
    [[nodiscard]] const Units& perWavenumber() const { return m_perWavenumber; }

    /// Appends the density whose integral is `scale` times the sum over the full spectrum. An `odd` channel, the
    /// quadrature, changes sign with the wavenumber, and so cancels around a ring.
    void appendDensity(const double* sums, double scale, bool odd, Values& out) const;

private:
    struct Entry {
        Index bin = 0;
        double factor = 1;
        double parity = 1;
    };

    void layOutBins(const std::vector<FourierAxis>& axes, const std::vector<std::size_t>& storageOrder, bool angular);
    void layOutRings(const std::vector<FourierAxis>& axes, const std::vector<std::size_t>& storageOrder, bool angular);

    std::vector<Dimension> m_axes;
    std::vector<Entry> m_entries;
    std::shared_ptr<const RingMap> m_rings = std::make_shared<RingMap>();
    double m_measure = 1;
    Units m_perWavenumber = Units::one();
};

} // namespace halocline
