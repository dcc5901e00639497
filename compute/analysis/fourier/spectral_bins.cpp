#include "compute/analysis/fourier/spectral_bins.h"

#include "compute/device/fourier_tasks.h"

#include <algorithm>
#include <mutex>

namespace halocline {
namespace {

double binWidth(const FourierAxis& axis, bool angular)
{
    return axis.wavenumbers(angular).bins.cycle / (static_cast<double>(axis.size) * std::abs(axis.step));
}

Shape storedShape(const std::vector<FourierAxis>& axes, const std::vector<std::size_t>& storageOrder)
{
    Shape shape;
    for (const std::size_t axis : storageOrder)
        shape.push_back(axes[axis].size);
    shape.back() = shape.back() / 2 + 1;
    return shape;
}

RingMap makeRings(const Shape& sizes, const std::vector<double>& widths, std::string key)
{
    std::vector<double> squares{0};
    for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
        const Index stored = axis + 1 < sizes.size() ? sizes[axis] : sizes[axis] / 2 + 1;
        for (const double outer : std::exchange(squares, {}))
            for (Index i = 0; i < stored; ++i)
                squares.push_back(outer
                                  + std::pow(widths[axis] * static_cast<double>(std::min(i, sizes[axis] - i)), 2));
    }
    RingMap rings{std::move(key)};
    // A bin halfway between two rings goes to the outer one, however its radius rounds.
    for (const double square : squares)
        rings.ofBin.push_back(static_cast<int>(std::floor(std::sqrt(square) + 0.5 + 1e-9)));
    rings.outermost = std::ranges::max(rings.ofBin);
    return rings;
}

/// Keeps the last, unless it is large: making it takes longer than a GPU takes for the whole spectrum.
std::shared_ptr<const RingMap> ringsFor(const Shape& sizes, const std::vector<double>& widths)
{
    constexpr std::size_t mostKeptBins = std::size_t{1} << 24;
    static std::mutex mutex;
    static std::shared_ptr<const RingMap> last;
    std::string key;
    for (std::size_t axis = 0; axis < sizes.size(); ++axis)
        key += fmt::format("{} bins of {}; ", sizes[axis], widths[axis]);
    const std::scoped_lock lock(mutex);
    if (last && last->key == key)
        return last;
    auto rings = std::make_shared<const RingMap>(makeRings(sizes, widths, key));
    last = rings->ofBin.size() <= mostKeptBins ? rings : nullptr;
    return rings;
}

} // namespace

SpectralBins::SpectralBins(const std::vector<FourierAxis>& axes, const std::vector<std::size_t>& storageOrder,
                           bool radial, bool angular)
{
    if (radial)
        layOutRings(axes, storageOrder, angular);
    else
        layOutBins(axes, storageOrder, angular);
}

/// The last axis is one-sided; the others ascend through zero.
void SpectralBins::layOutBins(const std::vector<FourierAxis>& axes, const std::vector<std::size_t>& storageOrder,
                              bool angular)
{
    Shape shape;
    Shape lowest;
    for (const FourierAxis& axis : axes) {
        const bool last = &axis == &axes.back();
        shape.push_back(last ? axis.size / 2 + 1 : axis.size);
        lowest.push_back(last ? 0 : -(axis.size / 2));
        Dimension& wavenumbers = m_axes.emplace_back(axis.wavenumbers(angular));
        const double width = binWidth(axis, angular);
        for (Index i = 0; i < shape.back(); ++i)
            wavenumbers.nodes.push_back(static_cast<double>(lowest.back() + i) * width);
        wavenumbers.size = shape.back();
        wavenumbers.bins.endsAtNyquist = last && axis.size % 2 == 0;
        m_measure *= width;
        m_perWavenumber = m_perWavenumber * axis.units();
    }
    const Shape stored = storedShape(axes, storageOrder);
    forEachIndex(shape, [&](const Shape& index) {
        const auto binAlong = [&](std::size_t axis, Index sign) {
            return ((lowest[axis] + index[axis]) * (axes[axis].step < 0 ? -sign : sign) + axes[axis].size)
                   % axes[axis].size;
        };
        // A bin that the device does not store is the conjugate of its mirror image.
        const Index sign = binAlong(storageOrder.back(), 1) < stored.back() ? 1 : -1;
        Index bin = 0;
        for (std::size_t place = 0; place < stored.size(); ++place)
            bin = bin * stored[place] + binAlong(storageOrder[place], sign);
        m_entries.push_back(
            {bin, static_cast<double>(mirrorCount(index.back(), axes.back().size)), static_cast<double>(sign)});
    });
}

/// Rings are centred on multiples of the largest bin width, and reach the corner.
void SpectralBins::layOutRings(const std::vector<FourierAxis>& axes, const std::vector<std::size_t>& storageOrder,
                               bool angular)
{
    if (axes.size() < 2)
        throw UsageError("--radial needs two or three axes, such as --along x,y.");
    m_measure = 0;
    for (const FourierAxis& axis : axes) {
        const bool mixed = (axis.dim->role == Role::Time) != (axes[0].dim->role == Role::Time);
        if (mixed || axis.units() != axes[0].units())
            throw UsageError("--radial needs axes in the same units, and {} and {} differ.", axes[0].dim->key(),
                             axis.dim->key());
        m_measure = std::max(m_measure, binWidth(axis, angular));
    }
    Shape sizes;
    std::vector<double> widths;
    for (const std::size_t axis : storageOrder) {
        sizes.push_back(axes[axis].size);
        widths.push_back(binWidth(axes[axis], angular) / m_measure);
    }
    m_rings = ringsFor(sizes, widths);
    Dimension& radius = m_axes.emplace_back(axes[0].wavenumbers(angular));
    radius.name = "k";
    radius.size = m_rings->outermost + 1;
    radius.bins.of = Bins::Of::Rings;
    for (const FourierAxis& axis : axes)
        radius.bins.completeUpTo
            = std::min(radius.bins.completeUpTo, binWidth(axis, angular) * static_cast<double>(axis.size) / 2);
    for (int ring = 0; ring <= m_rings->outermost; ++ring) {
        radius.nodes.push_back(ring * m_measure);
        m_entries.push_back({ring, 1, 0});
    }
    m_perWavenumber = axes[0].units();
}

void SpectralBins::appendDensity(const double* sums, double scale, bool odd, Values& out) const
{
    out.resize(out.size() + m_entries.size());
    std::ranges::transform(m_entries, out.end() - size(), [=, perBin = scale / m_measure](const Entry& entry) {
        return sums[entry.bin] * (odd ? entry.parity : 1) * entry.factor * perBin + 0.0;
    });
}

} // namespace halocline
