#pragma once

#include "compute/analysis/fourier/segments.h"
#include "compute/analysis/fourier/spectral_bins.h"

namespace halocline {

/// What a device adds up for each cell of a region, in the order of the domain.
struct RegionPower {
    Domain domain;
    PowerSums sums;
    Values lines{0};
};

/// The windowed power of the lines of one quantity, and of any that it is crossed with.
class LinePower {
public:
    /// Reads no field. With `like`, it takes the wavenumbers of that where its own are nearly the same. Throws
    /// UsageError.
    LinePower(Study& study, const Request& request, const Study::Quantity& quantity, Names along, Names over,
              const LinePower* like = nullptr);

    /// The quantity, and then any other.
    [[nodiscard]] const std::vector<NodeId>& signals() const { return m_signals; }

    /// As long as one segment.
    [[nodiscard]] const std::vector<FourierAxis>& axes() const { return m_axes; }
    [[nodiscard]] const Names& consumed() const { return m_consumed; }
    [[nodiscard]] const Names& windowNotes() const { return m_windowNotes; }
    [[nodiscard]] const SpectralBins& bins() const { return *m_bins; }
    [[nodiscard]] Index channels() const { return m_signals.size() > 1 ? 4 : 1; }

    /// Of one line, plane or cube.
    [[nodiscard]] double points() const { return m_points; }
    [[nodiscard]] double windowEnergy() const;

    /// The means of any primes must be known.
    RegionPower sum(const Region& region);

private:
    void prepareAxis(FourierAxis& axis);
    [[nodiscard]] PowerTask taskFor(const Domain& domain) const;
    Program lower(Pass& pass, const Region& region);
    void addStretch(RegionPower& total, Region region, const Box& segments, const Merges& merges);

    Study& m_study;
    const Request& m_request;
    NodeId m_node;
    const Grid& m_grid;
    Names m_along;
    Names m_over;
    Names m_consumed;
    std::vector<FourierAxis> m_axes;
    std::vector<std::size_t> m_storageOrder;
    NodeId m_weight = noNode;
    std::vector<NodeId> m_signals;
    std::vector<Segments> m_segments;
    std::vector<std::vector<double>> m_windows;
    Names m_windowNotes;
    std::optional<SpectralBins> m_bins;
    double m_points = 1;
};

} // namespace halocline
