#include "compute/io/conventions/staggering.h"

#include "compute/grid/facts.h"
#include "compute/io/conventions/axis_names.h"

#include <algorithm>
#include <ranges>

namespace halocline {
namespace {

/// The grid index of the first face, if the two sets of coordinates alternate.
std::optional<Index> interleaving(const Dimension& centres, const Dimension& faces)
{
    if (centres.nodes.size() < 2 || faces.nodes.size() < 2 || std::abs(centres.size - faces.size) > 1)
        return std::nullopt;
    const double direction = centres.nodes[1] - centres.nodes[0];
    const auto before = [&](double a, double b) { return (b - a) * direction > 0; };
    const Index first = before(faces.nodes[0], centres.nodes[0]) ? 0 : 1;
    for (Index i = 0; i < faces.size; ++i) {
        const Index cell = i + first;
        if (cell > centres.size || (cell > 0 && !before(centres.nodes[cell - 1], faces.nodes[i]))
            || (cell < centres.size && !before(faces.nodes[i], centres.nodes[cell])))
            return std::nullopt;
    }
    return first;
}

/// The likelier centre by name, then the shorter, then the one that starts later.
auto meritAsCentres(const Dimension& dim)
{
    const int byLocation = dim.location == Location::Centre ? 3 : -1;
    return std::tuple(dim.why.location ? byLocation : centreLikeness(dim.name), -dim.size, dim.node(0));
}

/// PALM stores a value on the ground below its lowest cell.
void dropGroundLevel(Dimension& centres, const Dimension& faces)
{
    if (!centres.name.starts_with("zu") || !faces.name.starts_with("zw") || centres.nodes.size() < 3
        || faces.nodes.empty() || centres.nodes[0] != faces.nodes[0] || centres.halo.low > 0)
        return;
    centres.halo.low = 1;
    centres.first = -1;
    centres.why.halo = "the first level lies on the ground, and is no cell";
}

void pair(Dimension& centres, Dimension& faces)
{
    dropGroundLevel(centres, faces);
    const bool bothLackCoordinates = centres.nodes.empty() && faces.nodes.empty();
    const auto first = interleaving(centres.first < 0 ? centres.window({1, centres.size}) : centres, faces);
    if (bothLackCoordinates && centres.role == Role::Z && faces.size == centres.size + 1 && !faces.why.location
        && faces.name.starts_with(centres.name)) {
        faces.location = Location::Face;
        faces.why.location = "it is one longer than " + centres.name;
    }
    if (!first || meritAsCentres(centres) <= meritAsCentres(faces))
        return;
    faces.location = Location::Face;
    faces.first = *first;
    if (!faces.why.location)
        faces.why.location = "its coordinates lie between those of " + centres.name;
    shareEdges(centres, faces);
}

/// Each named axis in space, once.
std::vector<const Dimension*> spatialAxesOf(const std::vector<Variable>& variables, bool withCoordinates)
{
    std::map<std::string, const Dimension*> byName;
    for (const Variable& variable : variables)
        for (const Dimension& dim : variable.dims)
            if (dim.isNamed && dim.isSpatial() && dim.size > 1 && dim.hasCoordinates() == withCoordinates
                && !dim.isMesh)
                byName.try_emplace(dim.name, &dim);
    const auto axes = std::views::values(byName);
    return {axes.begin(), axes.end()};
}

void warnOfUnlikeCuts(const std::vector<const Dimension*>& axes, Names& warnings)
{
    for (const Dimension* faces : axes) {
        const Dimension* nearest = nullptr;
        const auto misfit = [&](const Dimension* centres) { return std::abs(centres->size - faces->size); };
        for (const Dimension* dim : axes)
            if (dim->role == faces->role && dim->location == Location::Centre
                && (!nearest || misfit(dim) < misfit(nearest)))
                nearest = dim;
        if (nearest && misfit(nearest) > 1)
            warnings.push_back(fmt::format("{} has {} cells and {} has {} faces, so they were not cut alike. They are "
                                           "taken to begin together; if they do not, cut both.",
                                           nearest->name, nearest->size, faces->name, faces->size));
    }
}

/// Whether they would be the faces of the centres if they were reversed. Only in z is that assumed with no help from
/// their name, since a file may hold two unrelated horizontal grids.
bool areReversedFaces(Dimension faces, const Dimension& centres)
{
    std::ranges::reverse(faces.nodes);
    const bool mayBeFaces = faces.location == Location::Face
                            || (faces.role == Role::Z && meritAsCentres(centres) > meritAsCentres(faces));
    return mayBeFaces && interleaving(centres, faces);
}

/// Sorting a dataset by one coordinate leaves its other axes as they were.
void warnOfOppositeFaces(const std::vector<const Dimension*>& axes, Names& warnings)
{
    for (const Dimension* centres : axes) {
        if (centres->location != Location::Centre || !centres->edges.empty())
            continue;
        const auto faces = std::ranges::find_if(axes, [&](const Dimension* dim) {
            return dim != centres && dim->role == centres->role && areReversedFaces(*dim, *centres);
        });
        if (faces != axes.end())
            warnings.push_back(oppositeFacesWarning(centres->name, (*faces)->name));
    }
}

} // namespace

void pairStaggered(const std::vector<Dimension*>& dimensions)
{
    for (Dimension* faces : dimensions)
        for (Dimension* centres : dimensions)
            if (centres->isSpatial() && centres->role == faces->role && centres->location == Location::Centre)
                pair(*centres, *faces);
}

Names misfitWarnings(const std::vector<Variable>& variables)
{
    Names warnings;
    warnOfUnlikeCuts(spatialAxesOf(variables, false), warnings);
    warnOfOppositeFaces(spatialAxesOf(variables, true), warnings);
    return warnings;
}

} // namespace halocline
