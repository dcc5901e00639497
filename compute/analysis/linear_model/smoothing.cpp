#include "compute/analysis/linear_model/smoothing.h"

#include "compute/core/parallel.h"
#include "compute/engine/domain_array.h"
#include "compute/engine/staging.h"

#include <numbers>
#include <set>

namespace halocline {
namespace {

/// The Gaussian along one axis of a map.
class AxisSmoother {
public:
    /// `step` is the size of an image's voxel, or 0 to follow the axis's own coordinates.
    AxisSmoother(const Dimension& dim, double width, double step, Index stride)
        : m_stride(stride)
        , m_taps(dim.size)
    {
        const double sigma = width / std::sqrt(8 * std::numbers::ln2);
        const auto cellWidth = [&](Index i) { return step > 0 ? step : std::abs(dim.width(i)); };
        const auto toNext = [&](Index i) {
            const bool hasNodes = step == 0 && dim.hasCoordinates() && i + 1 < dim.size;
            return hasNodes ? std::abs(dim.stepAfter(i)) : (cellWidth(i) + cellWidth((i + 1) % dim.size)) / 2;
        };
        for (Index centre = 0; centre < dim.size; ++centre) {
            m_taps[centre].push_back({centre, cellWidth(centre)});
            for (const Index way : {-1, 1}) {
                double distance = 0;
                for (Index from = centre, count = 1; count <= mostTurns * dim.size; ++count) {
                    const Index to = (from + way + dim.size) % dim.size;
                    distance += toNext(way > 0 ? from : to);
                    if ((to != from + way && !dim.isPeriodic()) || distance > 4 * sigma + cellWidth(to) / 2)
                        break;
                    m_taps[centre].push_back({to, cellWidth(to) * std::exp(-0.5 * std::pow(distance / sigma, 2))});
                    from = to;
                }
            }
        }
    }

    void apply(const Values& in, Values& out) const
    {
        out.assign(in.size(), 0);
        for (Index start = 0; start < std::ssize(in); start += m_stride * std::ssize(m_taps)) {
            for (double* target = &out[start]; const std::vector<Tap>& taps : m_taps) {
                for (const auto [index, weight] : taps)
                    std::transform(target, target + m_stride, &in[start + index * m_stride], target,
                                   [weight](double sum, double value) { return sum + weight * value; });
                target += m_stride;
            }
        }
    }

private:
    /// Around a periodic axis, for a kernel that is far wider than it.
    static constexpr Index mostTurns = 4;

    struct Tap {
        Index index;
        double weight;
    };

    Index m_stride;
    std::vector<std::vector<Tap>> m_taps; ///< For each index of the axis.
};

double voxelSizeAlong(const Dimension& dim, const std::optional<ImageGeometry>& geometry)
{
    if (!geometry || !dim.isSpatial())
        return 0;
    const auto axis = static_cast<std::size_t>(dim.role);
    return std::hypot(geometry->affine[0][axis], geometry->affine[1][axis], geometry->affine[2][axis]);
}

std::string unitsAlong(const Dimension& dim, const std::optional<ImageGeometry>& geometry)
{
    if (geometry && dim.isSpatial())
        return geometry->lengthUnits;
    if (dim.metric != Metric::Linear)
        return "degrees";
    return dim.hasCoordinates() ? dim.units : "points";
}

double widthAlong(const Dimension& dim, const std::map<std::string, double>& widths)
{
    for (const auto& [axis, width] : widths)
        if (!axis.empty() && dim.answersTo(axis))
            return width;
    return widths.contains("") && (dim.isSpatial() || dim.isMesh) ? widths.at("") : 0;
}

std::vector<AxisSmoother> smoothersOf(const std::vector<Dimension>& dims, const std::map<std::string, double>& widths,
                                      Result& result)
{
    const std::optional<ImageGeometry>& geometry = result.report.places.geometry;
    for (const auto& [axis, width] : widths)
        if (!axis.empty() && std::ranges::none_of(dims, [&](const Dimension& dim) { return dim.answersTo(axis); }))
            throw UsageError("--smooth names {}, which is no axis of the map.", axis);
    std::vector<AxisSmoother> smoothers;
    Names described;
    std::set<std::string> units;
    for (auto stride = denseStrides(shapeOf(dims)); const Dimension& dim : dims) {
        const double width = widthAlong(dim, widths);
        const Index own = stride[&dim - dims.data()];
        if (width == 0 || dim.size == 1)
            continue;
        if (dim.listed || dim.isMesh || !dim.ordered)
            throw UsageError("--smooth needs neighbours, and the points of {} are not in order.", dim.name);
        smoothers.emplace_back(dim, width, voxelSizeAlong(dim, geometry), own);
        units.insert(unitsAlong(dim, geometry));
        described.push_back(
            fmt::format("{} along {}", trimmed(fmt::format("{:g} {}", width, unitsAlong(dim, geometry))), dim.name));
    }
    if (smoothers.empty())
        throw UsageError("--smooth found no axis in space to smooth along. Name the axes, as in --smooth lat=2,lon=2.");
    if (widths.size() == 1 && units.size() > 1)
        throw UsageError("--smooth would be {}. Give a width for each axis to smooth, as in --smooth x=2,y=2.",
                         join(described));
    result.notes.push_back(
        fmt::format("Smoothed inside the mask, with a FWHM of {}.", join({described.rbegin(), described.rend()})));
    return smoothers;
}

Values smoothedAlong(const std::vector<AxisSmoother>& smoothers, Values values)
{
    Values other;
    for (const AxisSmoother& smoother : smoothers) {
        smoother.apply(values, other);
        std::swap(values, other);
    }
    return values;
}

/// About one of its values, so that a constant image stays exactly so.
Values smoothedImage(const std::vector<AxisSmoother>& smoothers, Values image)
{
    const auto isPresent = [](double value) { return std::isfinite(value); };
    const auto first = std::ranges::find_if(image, isPresent);
    const double reference = first == image.end() ? 0 : *first;
    Values sums(image.size());
    Values weights(image.size());
    std::ranges::transform(image, sums.begin(), [&](double value) { return isPresent(value) ? value - reference : 0; });
    std::ranges::transform(image, weights.begin(), isPresent);
    sums = smoothedAlong(smoothers, std::move(sums));
    weights = smoothedAlong(smoothers, std::move(weights));
    for (std::size_t voxel = 0; voxel < image.size(); ++voxel)
        image[voxel] = isPresent(image[voxel]) ? reference + sums[voxel] / weights[voxel] : gap;
    return image;
}

/// The images of some samples, from their values in the order of the grid.
std::vector<Values> imagesIn(const Values& values, const Region& region, std::size_t sampleAxis)
{
    Index run = 1;
    for (const Indices& indices : std::span(region).subspan(sampleAxis + 1))
        run *= indices.size();
    std::vector<Values> images(region[sampleAxis].size());
    for (Index start = 0; start < std::ssize(values); start += run) {
        Values& image = images[start / run % std::ssize(images)];
        image.insert(image.end(), values.begin() + start, values.begin() + start + run);
    }
    return images;
}

} // namespace

Variable smoothedSamples(Study& study, const Patch& patch, const std::string& sampleAxis,
                         const std::map<std::string, double>& widths, Result& result)
{
    const std::vector<Dimension> dims = study.keptAxes(patch, {sampleAxis});
    const std::vector<AxisSmoother> smoothers = smoothersOf(dims, widths, result);
    Patch part{study.kept(patch.node), patch.region};
    study.means().resolve(std::vector{part});
    const auto axis = static_cast<std::size_t>(findAxis(study.graph()[patch.node].grid, sampleAxis));
    const Index samples = patch.region[axis].size();
    const Index voxels = product(shapeOf(dims));

    Job& job = study.engine().job();
    Room room = roomFor(study.engine(), 16 * static_cast<double>(samples * voxels));
    room.isShare = false;
    Sink sink(Scalar::Float64, {samples, voxels}, room);
    const Index batch = std::max<Index>(std::min(job.memory / 8, Index{256} << 20) / (16 * voxels), 1);
    for (const Box& some : tiles({{0, samples}}, {batch})) {
        job.report(static_cast<double>(some[0].begin) / static_cast<double>(samples));
        part.region[axis] = patch.region[axis].sliced(some[0]);
        std::vector<Values> images
            = imagesIn(Staging(study.engine(), study.graph(), study.means().known()).valuesOf(part), part.region, axis);
        inParallel(job, some[0].size(), 1,
                   [&](Index own, Index) { images[own] = smoothedImage(smoothers, std::move(images[own])); });
        for (Index sample = some[0].begin; const Values& image : images) {
            sink.write({{sample, sample + 1}, {0, voxels}}, image.data());
            ++sample;
        }
    }
    Variable smoothed{.name = "smoothed", .dims = {{.name = sampleAxis, .size = samples}}};
    for (const Dimension& dim : dims)
        smoothed.dims.push_back({.name = dim.key(), .size = dim.size});
    smoothed.source = sink.source(smoothed.shape());
    return smoothed;
}

} // namespace halocline
