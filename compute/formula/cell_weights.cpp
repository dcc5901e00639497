#include "compute/formula/cell_weights.h"

#include "compute/formula/cell_sizes.h"

#include <algorithm>
#include <cmath>

namespace halocline {
namespace {

bool hasWalls(const Dimension& dim)
{
    return dim.location == Location::Face && !dim.isPeriodic();
}

/// Cells of coordinates in no order are taken to be equally wide, and narrow.
std::pair<double, double> endsOfCell(const Dimension& dim, Index i)
{
    constexpr double narrow = 1e-3;
    if (!dim.bounds.empty())
        return {dim.bounds[2 * i], dim.bounds[2 * i + 1]};
    if (!dim.edges.empty())
        return {dim.edges[i], dim.edges[i + 1]};
    const double middle = dim.metric == Metric::Latitude && !std::isnan(dim.node(i)) ? dim.node(i) : 0;
    return {middle - narrow, middle + narrow};
}

/// `spherical` turns the widths of latitudes into the areas of their bands.
std::vector<double> relativeWidths(const Dimension& dim, bool spherical, bool halved)
{
    std::vector<double> widths;
    for (Index i = 0; i < dim.size; ++i) {
        auto [from, to] = endsOfCell(dim, i);
        const double node = dim.edges.empty() ? (from + to) / 2 : dim.node(i);
        from = halved && i == 0 ? node : from;
        to = halved && i == dim.size - 1 ? node : to;
        widths.push_back(spherical ? bandArea(from, to) : std::abs(to - from));
    }
    return widths;
}

/// Whether coordinates are equally spaced once they are sorted, but for one jump, as across the date line.
bool areEvenOnceSorted(std::vector<double> nodes)
{
    std::erase_if(nodes, [](double node) { return std::isnan(node); });
    std::ranges::sort(nodes);
    std::vector<double> steps;
    for (std::size_t i = 1; i < nodes.size(); ++i)
        steps.push_back(nodes[i] - nodes[i - 1]);
    std::ranges::sort(steps);
    return steps.size() < 3 || steps[steps.size() - 2] <= 1.01 * steps[0];
}

bool hasOwnLengths(const Dimension* dim)
{
    return dim->metric != Metric::Linear || Units(dim->units).inMetres();
}

} // namespace

CellWeights::CellWeights(KnownGrid& known, bool halfWalls)
    : m_known(known)
    , m_halfWalls(halfWalls)
{
}

std::vector<CellWeights::Factor> CellWeights::of(const Node& value, const Names& over)
{
    // A field with latitude and no longitude is a zonal mean, whose rows stand for whole bands.
    Mean mean{
        .grid = value.grid, .field = anchorOf(value), .withLongitude = contains(over, "x") || !axisOf(value.grid, "x")};
    for (const char* key : {"x", "y"})
        mean.isOfRows = mean.isOfRows || (contains(value.consumed, key) && !axisOf(value.grid, key));
    for (const Dimension* dim : value.grid) {
        if (!contains(over, dim->key()) || dim->size == 1)
            continue;
        if (dim->isHorizontal())
            mean.horizontal.push_back(dim);
        else if (dim->role == Role::Z)
            mean.z = dim;
    }
    if (const auto volume = mean.z ? m_known.on(GridQuantity::Volume, mean.grid, mean.field) : KnownGrid::Found()) {
        addStated(mean, volume, mean.z);
        return mean.factors;
    }
    if (mean.z)
        addVertical(mean);
    if (!mean.horizontal.empty())
        addHorizontal(mean);
    return mean.factors;
}

void CellWeights::addHorizontal(Mean& mean)
{
    const auto spanned
        = std::ranges::count_if(mean.grid, [](const Dimension* dim) { return dim->isHorizontal() && dim->size > 1; });
    const bool isAlongLine = std::ssize(mean.horizontal) < spanned;
    const bool isLatLon = std::ranges::count(mean.grid, Metric::Latitude, &Dimension::metric) > 0;
    // Along one axis of a latitude-longitude grid a mean weighs by length, whether or not the areas are at hand.
    if (const auto area = m_known.on(GridQuantity::Area, mean.grid, mean.field);
        area && !(isAlongLine && isLatLon && area.isFieldsOwn)) {
        mean.factors.push_back({area.node, std::string(area.origin)});
        return;
    }
    bool areStated = false;
    for (const Dimension* dim : mean.grid) {
        const bool isAveraged = std::ranges::count(mean.horizontal, dim) > 0;
        // A volume has both horizontal lengths.
        const bool counts = (dim->role == Role::X || dim->role == Role::Y) && (isAveraged || mean.z);
        if (const auto length = counts ? statedLength(m_known, dim->role, mean.grid, mean.field) : KnownGrid::Found()) {
            addStated(mean, length, isAveraged ? dim : nullptr);
            areStated = true;
        } else if (counts && isAveraged) {
            addWidths(mean, dim);
        }
    }
    if (!areStated && mean.isOfRows && !std::ranges::all_of(mean.horizontal, hasOwnLengths))
        m_known.note(fmt::format("The rows along {} count equally in their mean.", mean.horizontal[0]->key()));
    else if (!areStated && !mean.isOfRows)
        warnOfEqualAreas(mean);
}

void CellWeights::warnOfEqualAreas(const Mean& mean)
{
    if (m_known.warnOfAssumptions(GridQuantity::Area, mean.field))
        return;
    const bool isCurved
        = m_known.mentions(GridQuantity::Area, mean.field) || m_known.mentions(GridQuantity::Dx, mean.field);
    for (const Dimension* dim : mean.horizontal)
        if (dim->isMesh || (isCurved && !hasOwnLengths(dim)))
            m_known.warn(fmt::format("No cell areas fit axis {}, so its cells count equally. Give a file that has them "
                                     "with --grid, or name them with --weights.",
                                     dim->key()));
}

void CellWeights::addVertical(Mean& mean)
{
    if (const auto thickness = m_known.on(GridQuantity::Dz, mean.grid, mean.field))
        return addStated(mean, thickness, mean.z);
    for (const GridQuantity what : {GridQuantity::Pressure, GridQuantity::Height}) {
        if (const auto step = verticalStep(m_known, what, mean.grid, mean.field)) {
            const std::string reason = fmt::format("layer thickness{} (from {})",
                                                   what == GridQuantity::Height ? "" : " in pressure", step.origin);
            return addStated(mean, {m_known.graph().apply(Op::Abs, {step.node}), reason}, mean.z);
        }
    }
    addWidths(mean, mean.z);
    const bool areLevels = holdsLevels(m_known, *mean.z, mean.field) && !Units(mean.z->units).inPascals();
    if (!m_known.warnOfAssumptions(GridQuantity::Dz, mean.field) && areLevels)
        m_known.warn("No thicknesses fit the levels of z, so they count by the steps of its coordinate, or equally. "
                     "Give a file that has them with --grid, or name the cells' volumes with --weights.");
}

void CellWeights::addWidths(Mean& mean, const Dimension* dim)
{
    const bool spherical = dim->metric == Metric::Latitude && mean.withLongitude;
    const bool halved = m_halfWalls && hasWalls(*dim);
    if (!dim->ordered && !dim->listed && dim->bounds.empty() && !areEvenOnceSorted(dim->nodes))
        m_known.warn(
            fmt::format("The coordinates of {} are uneven and in no order, so its cells are taken to be equally "
                        "wide. Sort them, or name their sizes with --weights.",
                        dim->key()));
    if (!spherical && !halved && !dim->isStretched() && dim->bounds.empty())
        return;
    NodeId& table = m_widths.try_emplace({dim, spherical}, noNode).first->second;
    if (table == noNode)
        table = m_known.graph().table(dim, relativeWidths(*dim, spherical, halved), Units::one());
    mean.factors.push_back({table, spherical ? "cell area on the sphere" : "cell width in " + dim->key()});
}

/// `dim` is the averaged axis that it is a size along, or null.
void CellWeights::addStated(Mean& mean, const KnownGrid::Found& found, const Dimension* dim)
{
    mean.factors.push_back({found.node, std::string(found.origin)});
    if (!dim || !m_halfWalls || !hasWalls(*dim))
        return;
    NodeId& table = m_walls.try_emplace(dim, noNode).first->second;
    if (table == noNode) {
        std::vector<double> shares(dim->size, 1);
        shares.front() = shares.back() = 0.5;
        table = m_known.graph().table(dim, std::move(shares), Units::one());
    }
    mean.factors.push_back({table, "half cells at the walls of " + dim->key()});
}

} // namespace halocline
