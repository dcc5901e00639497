#include "compute/analysis/linear_model/cluster_maps.h"

#include "compute/field/dates.h"

#include <algorithm>
#include <numbers>

namespace halocline {
namespace {

/// The shuffles' scores are float32, so a TFCE this near the observed one reaches it.
constexpr double tfceTie = 1e-5;

/// The voxels of one sign, the highest first.
struct RankedVoxels {
    RankedVoxels(std::span<const double> scores, double sign, double floor)
    {
        for (Index voxel = 0; voxel < std::ssize(scores); ++voxel)
            if (sign * scores[voxel] > floor)
                voxels.push_back(voxel);
        std::ranges::stable_sort(voxels, std::greater(), [&](Index voxel) { return sign * scores[voxel]; });
        for (const Index voxel : voxels)
            heights.push_back(std::min(sign * scores[voxel], ClusterRule::highestScore));
    }

    Shape voxels;
    Values heights;
};

void addClusters(const ComponentTree& tree, const RankedVoxels& ranked, double forming, const VoxelVolumes& volumes,
                 Values& sizes, std::vector<Cluster>& clusters)
{
    const Index count = std::ranges::count_if(ranked.heights, [&](double height) { return height > forming; });
    std::map<std::int32_t, std::size_t> placeOf;
    for (auto voxel = ranked.voxels.begin(); const std::int32_t last : tree.lastSteps(count)) {
        const auto [known, isNew] = placeOf.emplace(last, clusters.size());
        if (isNew)
            clusters.push_back({tree.sizes()[last], *voxel});
        clusters[known->second].volume += volumes.of(*voxel);
        sizes[*voxel++] = tree.sizes()[last];
    }
}

Values zerosWhereTested(std::span<const double> scores)
{
    Values zeros(scores.size());
    std::ranges::transform(scores, zeros.begin(), [](double score) { return std::isnan(score) ? gap : 0; });
    return zeros;
}

Values familyWiseOf(Values statistics, const NullMaxima& maxima, double slack)
{
    for (double& value : statistics)
        value = maxima.p(std::abs(value) * (1 - slack));
    return statistics;
}

double volumeOfImageVoxel(const ImageGeometry::Affine& a)
{
    double determinant = 0;
    for (std::size_t i = 0; i < 3; ++i)
        determinant += a[0][i] * (a[1][(i + 1) % 3] * a[2][(i + 2) % 3] - a[1][(i + 2) % 3] * a[2][(i + 1) % 3]);
    return std::abs(determinant);
}

/// On a sphere, the widths of longitudes and of latitudes multiply to an area.
double widthOfCell(const Dimension& dim, Index i, bool isOnSphere)
{
    constexpr double perDegree = std::numbers::pi / 180;
    const double radius = dim.radius / 1000;
    const auto sineAt = [&](Index edge) { return std::sin(std::clamp(dim.edges[edge], -90.0, 90.0) * perDegree); };
    if (isOnSphere && dim.metric == Metric::Latitude)
        return radius * std::abs(sineAt(i + 1) - sineAt(i));
    return std::abs(dim.width(i)) * (isOnSphere && dim.metric == Metric::Longitude ? radius * perDegree : 1);
}

} // namespace

VoxelVolumes::VoxelVolumes(const std::vector<Dimension>& dims, const std::optional<ImageGeometry>& geometry)
{
    const auto isAngle
        = [](const Dimension& dim) { return dim.metric != Metric::Linear && dim.size > 1 && !dim.edges.empty(); };
    const bool isOnSphere = std::ranges::count_if(dims, isAngle) == 2;
    if (geometry) {
        m_factor = volumeOfImageVoxel(geometry->affine);
        m_powers[geometry->lengthUnits] = 3;
    }
    for (const Dimension& dim : dims) {
        Values& widths = m_widths.emplace_back(dim.size, 1);
        if (geometry || dim.size == 1 || !dim.hasCoordinates())
            continue;
        for (Index i = 0; i < dim.size; ++i)
            widths[i] = widthOfCell(dim, i, isOnSphere);
        const std::string own = dim.units.empty() ? "units of " + dim.name : intervalUnits(dim.units);
        ++m_powers[isOnSphere && isAngle(dim) ? "km" : own];
    }
}

double VoxelVolumes::of(Index voxel) const
{
    double volume = m_factor;
    for (auto widths = m_widths.rbegin(); widths != m_widths.rend(); voxel /= std::ssize(*widths++))
        volume *= (*widths)[voxel % std::ssize(*widths)];
    return volume;
}

std::string VoxelVolumes::units() const
{
    Names factors;
    for (const auto& [unit, power] : m_powers)
        factors.push_back(unit + (power > 1 ? superscript(std::to_string(power)) : ""));
    return factors.empty() ? "voxels" : join(factors, " × ");
}

std::vector<Cluster> addClusterMaps(Maps& maps, const ClusterRule& rule, const std::optional<ClusterMaxima>& maxima,
                                    const VoxelVolumes& volumes, const Room& room)
{
    const Shape shape = maps.at(Statistic::Score)->shape();
    RunReader reader(*maps.at(Statistic::Score));
    const std::span scores = reader.readAll();
    const Lattice lattice(rule.axes, rule.connectivity);
    ComponentTree tree(lattice);
    Values tfce = rule.tfce ? zerosWhereTested(scores) : Values();
    Values sizes = rule.forming ? zerosWhereTested(scores) : Values();
    std::vector<Cluster> clusters;
    for (const double sign : rule.signs) {
        RankedVoxels ranked(scores, sign, rule.floor());
        std::vector<std::int32_t> places;
        for (const Index voxel : ranked.voxels)
            places.push_back(lattice.placeOf(voxel));
        tree.grow(places);
        if (rule.forming)
            addClusters(tree, ranked, *rule.forming, volumes, sizes, clusters);
        tree.enhance(ranked.heights);
        for (std::size_t step = 0; rule.tfce && step < ranked.voxels.size(); ++step)
            tfce[ranked.voxels[step]] = sign * ranked.heights[step];
    }
    const auto put = [&](Statistic statistic, Values values) {
        if (values.empty())
            return;
        Sink sink(Scalar::Float64, shape, room);
        sink.take(wholeBox(shape), std::move(values));
        maps[statistic] = sink.source(shape);
    };
    if (maxima) {
        put(Statistic::TfceP, familyWiseOf(tfce, maxima->tfce, tfceTie));
        put(Statistic::ClusterP, familyWiseOf(sizes, maxima->sizes, 0));
    }
    put(Statistic::Tfce, std::move(tfce));
    put(Statistic::Cluster, std::move(sizes));
    std::ranges::stable_sort(clusters, std::greater(), [&](const Cluster& cluster) {
        return std::pair(cluster.size, std::abs(scores[cluster.peak]));
    });
    return clusters;
}

} // namespace halocline
