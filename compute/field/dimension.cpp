#include "compute/field/dimension.h"

#include "compute/core/error.h"
#include "compute/field/dates.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

namespace halocline {
namespace {

constexpr std::array roleNames{"x", "y", "z", "time", "other"};

template <class T>
std::vector<T> part(const std::vector<T>& values, Index begin, Index count)
{
    return values.empty() ? values : std::vector(values.begin() + begin, values.begin() + begin + count);
}

/// A row that lies within one spacing of a pole reaches it, as on a Gaussian grid.
double outerEdge(double node, double neighbour, Metric metric)
{
    const double outward = node - neighbour;
    if (metric == Metric::Latitude && std::abs(node + 0.99 * outward) > 90)
        return std::copysign(90.0, node);
    return node + outward / 2;
}

std::vector<double> midwayEdges(const std::vector<double>& nodes, Metric metric)
{
    std::vector<double> edges{outerEdge(nodes[0], nodes[1], metric)};
    for (std::size_t i = 1; i < nodes.size(); ++i)
        edges.push_back((nodes[i - 1] + nodes[i]) / 2);
    edges.push_back(outerEdge(nodes.back(), nodes[nodes.size() - 2], metric));
    return edges;
}

/// Edge i of `cells` is node `i + shift` of `bounds`. An end that `bounds` lacks mirrors the other side of its cell.
std::vector<double> edgesFrom(const Dimension& cells, const Dimension& bounds, Index shift)
{
    if (shift < -1 || cells.size + shift > bounds.size || cells.size < 2)
        return {};
    std::vector<double> edges(cells.size + 1);
    for (Index i = std::max<Index>(-shift, 0); i <= cells.size && i + shift < bounds.size; ++i)
        edges[i] = bounds.nodes[i + shift];
    if (shift < 0)
        edges.front() = 2 * cells.nodes.front() - edges[1];
    if (cells.size + shift == bounds.size)
        edges.back() = 2 * cells.nodes.back() - edges[cells.size - 1];
    return edges;
}

} // namespace

std::string nameOf(Role role)
{
    return roleNames[static_cast<std::size_t>(role)];
}

std::string nameOf(Location location)
{
    return location == Location::Centre ? "centre" : "face";
}

std::string nameOf(Topology topology)
{
    return std::array{"unknown", "bounded", "periodic"}[static_cast<std::size_t>(topology)];
}

std::optional<Role> roleNamed(std::string_view name)
{
    const auto* const found = std::ranges::find(roleNames, name);
    return found == roleNames.end() ? std::nullopt : std::optional(static_cast<Role>(found - roleNames.begin()));
}

std::vector<double> Dimension::allNodes() const
{
    std::vector<double> all(size);
    for (Index i = 0; i < size; ++i)
        all[i] = node(i);
    return all;
}

std::string Dimension::format(double coordinate) const
{
    return formatCoordinate(coordinate, nodeUnits(), calendar);
}

void Dimension::setNodes(std::vector<double> coordinates)
{
    nodes = std::move(coordinates);
    size = std::ssize(nodes);
    edges.clear();
    bounds.clear();
}

double Dimension::stepAfter(Index i) const
{
    const double step = nodes[i + 1] - nodes[i];
    return metric == Metric::Longitude && std::abs(step) > 180 ? std::remainder(step, 360) : step;
}

Dimension Dimension::interior() const
{
    if (size == 0)
        throw Error("Axis {} is empty.", key());
    if (haloUnknown)
        throw UsageError("The file does not say how much of axis {} is halo. Give the extents with --halo, such as "
                         "--halo 3, or --halo 0 for none.",
                         key());
    if (halo.low >= size || halo.high >= size - halo.low)
        throw UsageError("A halo of {}:{} leaves nothing of axis {}, which has {} stored cells. The two sides may add "
                         "up to {} at most.",
                         halo.low, halo.high, key(), size, size - 1);
    Dimension inner = *this;
    inner.size = interiorSize();
    inner.first += halo.low;
    inner.halo = {};
    inner.nodes = part(nodes, halo.low, inner.size);
    inner.edges = part(edges, halo.low, inner.size + 1);
    inner.bounds = part(bounds, 2 * halo.low, 2 * inner.size);
    inner.labels = part(labels, halo.low, inner.size);
    if (inner.edges.empty() && inner.nodes.size() > 1 && ordered)
        inner.edges = midwayEdges(inner.nodes, metric);
    return inner;
}

Dimension Dimension::window(Range range) const
{
    Dimension inner = *this;
    inner.size = range.size();
    inner.first += range.begin;
    inner.halo = {std::max<Index>(halo.low - range.begin, 0), std::max<Index>(halo.high - (size - range.end), 0)};
    inner.nodes = part(nodes, range.begin, inner.size);
    inner.edges = part(edges, range.begin, inner.size + 1);
    inner.bounds = part(bounds, 2 * range.begin, 2 * inner.size);
    inner.labels = part(labels, range.begin, inner.size);
    if (isPeriodic() && inner.interiorSize() < interiorSize())
        inner.topology = Topology::Bounded;
    return inner;
}

Dimension Dimension::dual() const
{
    const bool toFaces = location == Location::Centre;
    Dimension other = *this;
    other.location = toFaces ? Location::Face : Location::Centre;
    other.bounds.clear();
    other.labels.clear();
    other.size = isPeriodic() ? size : size + (toFaces ? 1 : -1);
    if (edges.empty() || nodes.empty())
        return other;
    other.nodes = part(edges, toFaces ? 0 : 1, other.size);
    other.edges.clear();
    // Edges run on where longitudes jump by a turn, so the nodes that bound the dual's cells must too.
    Dimension self = *this;
    for (Index i = 0; i < size && metric == Metric::Longitude; ++i)
        self.nodes[i] += 360 * std::round((edges[i] / 2 + edges[i + 1] / 2 - nodes[i]) / 360);
    if (toFaces)
        shareEdges(self, other);
    else
        shareEdges(other, self);
    other.spacing = other.size == 1 ? nodes.back() - nodes.front() : spacing;
    return other;
}

double Dimension::coordinateNoise() const
{
    if (nodes.empty())
        return 0;
    const auto fitsFloat = [](double value) { return static_cast<double>(static_cast<float>(value)) == value; };
    // Whole numbers, such as seconds since an epoch, are exact however large they are.
    const bool rounded = std::ranges::any_of(nodes, [](double value) { return value != std::round(value); });
    const double epsilon = rounded && std::ranges::all_of(nodes, fitsFloat) ? 0x1p-23 : 0x1p-52;
    return 4 * epsilon * std::fmax(std::fmax(std::abs(nodes.front()), std::abs(nodes.back())), 0);
}

bool Dimension::isStretched() const
{
    const double tolerance = coordinateNoise() + 1e-13 * std::abs(width(0));
    for (Index i = 1; i < std::ssize(edges) - 1; ++i)
        if (std::abs(width(i) - width(0)) > tolerance)
            return true;
    return false;
}

bool looksAlike(const Dimension& a, const Dimension& b)
{
    const auto looks = [](const Dimension& dim) {
        return std::tuple(dim.key(), dim.location, dim.first, dim.size, dim.firstNumber, dim.hasCoordinates(),
                          dim.nodeUnits(), dim.downward, dim.isPeriodic(), dim.caption, dim.listed, dim.bins,
                          dim.calendar);
    };
    const auto same = [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); };
    return looks(a) == looks(b) && a.labels == b.labels && std::ranges::equal(a.nodes, b.nodes, same);
}

void shareEdges(Dimension& centres, Dimension& faces)
{
    if (centres.nodes.empty() || faces.nodes.empty())
        return;
    centres.edges = edgesFrom(centres, faces, centres.first - faces.first);
    faces.edges = edgesFrom(faces, centres, faces.first - centres.first - 1);
    const bool wraps = faces.isPeriodic() && faces.size == centres.size && faces.first == centres.first;
    if (wraps && !faces.edges.empty() && faces.halo.low == 0)
        faces.edges.front() = faces.nodes.front() - (centres.edges.back() - centres.nodes.back());
}

} // namespace halocline
