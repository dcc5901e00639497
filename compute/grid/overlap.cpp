#include "compute/grid/overlap.h"

#include "compute/grid/facts.h"
#include "compute/grid/spherical_cells.h"

#include <algorithm>
#include <map>

namespace halocline {
namespace {

/// The rows that a tripolar grid folds onto each other.
constexpr Index foldRows = 4;

struct Row {
    Values longitudes, latitudes;

    [[nodiscard]] double arc(Index a, Index b) const
    {
        return arcBetween(longitudes[a], latitudes[a], longitudes[b], latitudes[b]);
    }
};

/// None unless the row goes round the globe, or round a pole.
std::optional<Halo> overlapOf(const Row& row)
{
    const Index last = std::ssize(row.longitudes) - 1;
    const double step = std::min(row.arc(0, 1), row.arc(last - 1, last));
    const auto coincide = [&](Index a, Index b) { return row.arc(a, b) < step / 100; };
    for (const Index width : {1, 2})
        if (last > 2 * width + 1 && coincide(0, last + 1 - 2 * width) && coincide(2 * width - 1, last))
            return Halo{width, width};
    if (coincide(0, last))
        return Halo{0, 1};
    const bool closes = last > 3 && std::abs(row.arc(last, 0) - step) < step / 4;
    return closes ? std::optional(Halo()) : std::nullopt;
}

/// The indices, in the last rows, of the interior points that repeat an earlier one.
Shape foldedPoints(const Row& rows, Index columns, Halo halo)
{
    std::map<std::pair<long, long>, Shape> places;
    for (Index i = 0; i < std::ssize(rows.longitudes); ++i) {
        const double turn = std::fmod(std::fmod(rows.longitudes[i], 360) + 360, 360);
        if (i % columns >= halo.low && i % columns < columns - halo.high && std::isfinite(turn + rows.latitudes[i]))
            places[{std::lround(turn * 1e4), std::lround(rows.latitudes[i] * 1e4)}].push_back(i);
    }
    Shape repeated;
    // More than two at one place are a pole, or the filling of unused coordinates.
    for (const auto& [place, points] : places)
        if (points.size() == 2)
            repeated.push_back(points[1]);
    return repeated;
}

void weighFold(Dataset& dataset, const Positions& lattice, Halo halo)
{
    Dimension x = *lattice.latitude.axis(Role::X);
    const Dimension y = *lattice.latitude.axis(Role::Y);
    if (y.size < 2 * foldRows || lattice.dims().back().role != Role::X)
        return;
    const Box top = stripOf(lattice, Role::Y, y.size - foldRows, foldRows);
    const Shape repeated
        = foldedPoints({degreesOf(lattice.longitude, top), degreesOf(lattice.latitude, top)}, x.size, halo);
    if (std::ssize(repeated) < x.size / 4)
        return;
    x.halo = halo;
    const std::string unique = addLazyInternal(dataset, {y, x}, [repeated, rows = y.size, columns = x.size] {
        Values shares(rows * columns, 1);
        for (const Index point : repeated)
            shares[(rows - foldRows) * columns + point] = 0;
        return shares;
    });
    for (Variable& field : dataset.variables)
        if (!field.auxiliary && field.spans(Role::X) && field.spans(Role::Y)
            && lieAlike({*field.axis(Role::Y), *field.axis(Role::X)}, {y, x}))
            field.weights.push_back({unique, {Role::Y}, "1 for each place that the northern fold repeats"});
}

} // namespace

void findOverlap(Dataset& dataset, const Positions& lattice)
{
    const Dimension x = *lattice.latitude.axis(Role::X);
    if (x.size < 4 || x.metric != Metric::Linear || x.why.halo || x.topology == Topology::Bounded)
        return;
    const Box middle = stripOf(lattice, Role::Y, lattice.latitude.axis(Role::Y)->size / 2, 1);
    const auto halo = overlapOf({degreesOf(lattice.longitude, middle), degreesOf(lattice.latitude, middle)});
    if (!halo)
        return;
    weighFold(dataset, lattice, *halo);
    forEachDimension(dataset, [&](Dimension& dim) {
        if (dim.role != Role::X || dim.size != x.size)
            return;
        dim.topology = Topology::Periodic;
        dim.why.topology = "its rows go round the globe";
        dim.halo = *halo;
        if (*halo != Halo())
            dim.why.halo = "the outer columns repeat inner ones";
    });
}

} // namespace halocline
