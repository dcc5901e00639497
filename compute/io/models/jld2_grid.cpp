#include "compute/io/models/jld2_grid.h"

#include "compute/core/error.h"
#include "compute/io/models/immersed.h"
#include "compute/io/models/models.h"

#include <algorithm>

namespace halocline {
namespace {

constexpr double mostCells = 1e8;

struct CoordinateNames {
    const char* centres;
    const char* faces;
    Metric metric = Metric::Linear;
};

const std::array<std::vector<CoordinateNames>, 3> coordinateNames{{
    {{"xᶜᵃᵃ", "xᶠᵃᵃ"}, {"xC", "xF"}, {"λᶜᵃᵃ", "λᶠᵃᵃ", Metric::Longitude}},
    {{"yᵃᶜᵃ", "yᵃᶠᵃ"}, {"yC", "yF"}, {"φᵃᶜᵃ", "φᵃᶠᵃ", Metric::Latitude}},
    {{"zᵃᵃᶜ", "zᵃᵃᶠ"}, {"zC", "zF"}, {"cᵃᵃᶜ", "cᵃᵃᶠ"}},
}};

/// Julia's ranges hold their start and step as the sum of two numbers.
long double precise(const Record& number)
{
    return static_cast<long double>(number["hi"].number(number.number(0))) + number["lo"].number(0);
}

/// The elements of a vector or a range, inside any OffsetArray.
std::vector<double> elementsOf(const Record& record)
{
    if (!record["parent"].empty())
        return elementsOf(record["parent"]);
    const double length = record["len"].number(0);
    if (record["step"].empty() || !(length > 0 && length < mostCells))
        return record.numbers;
    std::vector<double> elements(static_cast<std::size_t>(length));
    for (std::size_t i = 0; i < elements.size(); ++i)
        elements[i] = static_cast<double>(precise(record["ref"])
                                          + (static_cast<long double>(i + 1) - record["offset"].number(1))
                                                * precise(record["step"]));
    return elements;
}

Index countIn(const std::vector<Record>& forms, const std::string& name)
{
    for (const Record& form : forms)
        if (const double count = form[name].number(-1); count >= 0 && count < mostCells)
            return static_cast<Index>(count);
    return 0;
}

void readCoordinates(const std::vector<Record>& forms, Dimension& centres, Dimension& faces)
{
    for (const Record& form : forms) {
        const Record& holder = centres.role == Role::Z && !form["z"].members.empty() ? form["z"] : form;
        for (const CoordinateNames& names : coordinateNames[static_cast<std::size_t>(centres.role)]) {
            if (!centres.nodes.empty() || elementsOf(holder[names.centres]).empty())
                continue;
            centres.nodes = elementsOf(holder[names.centres]);
            faces.nodes = elementsOf(holder[names.faces]);
            for (Dimension* dim : {&centres, &faces}) {
                dim->size = std::ssize(dim->nodes);
                dim->metric = names.metric;
                dim->radius = form["radius"].number(dim->radius);
                dim->units = std::array{"m", "degrees_east", "degrees_north"}[static_cast<std::size_t>(names.metric)];
            }
        }
    }
}

/// The numbers inside a Field or an OffsetArray.
const Record* arrayIn(const Record* record)
{
    for (const char* wrapper : {"data", "parent"})
        if (!(*record)[wrapper].empty())
            return arrayIn(&(*record)[wrapper]);
    return record;
}

/// The part of a whole axis that a field stores.
Dimension window(Dimension whole, Index first, Index size)
{
    const Index skipped = first - whole.first;
    const bool covered = skipped >= 0 && skipped + size <= std::ssize(whole.nodes);
    whole.nodes = covered ? std::vector(whole.nodes.begin() + skipped, whole.nodes.begin() + skipped + size)
                          : std::vector<double>();
    whole.edges = covered && !whole.edges.empty()
                      ? std::vector(whole.edges.begin() + skipped, whole.edges.begin() + skipped + size + 1)
                      : std::vector<double>();
    whole.metric = covered ? whole.metric : Metric::Linear;
    whole.first = first;
    whole.size = size;
    return whole;
}

} // namespace

std::string shortTypeName(const Record& type)
{
    const std::string& name = type["name"].text;
    return name.substr(name.rfind('.') + 1);
}

Jld2Grid::Jld2Grid(hid_t file, const std::string& name)
{
    std::vector<Record> forms;
    std::vector<Record> boundaries;
    Record type;
    for (const std::string& path : {name, "serialized/" + name}) {
        Record form = readRecord(file, path);
        m_immersed = m_immersed || !form["underlying_grid"].empty();
        boundaries.push_back(form["immersed_boundary"]);
        forms.push_back(form["underlying_grid"].empty() ? std::move(form) : Record(form["underlying_grid"]));
        type = type.empty() ? juliaTypeOf(file, path) : type;
    }
    // The first parameter of a grid's type is its float type, and the topologies follow.
    const std::vector<Record>& parameters = type["parameters"].items;
    for (std::size_t axis = 0; axis < m_axes.size(); ++axis)
        m_axes[axis] = readAxis(forms, static_cast<Role>(axis),
                                axis + 1 < parameters.size() ? shortTypeName(parameters[axis + 1]) : "");
    for (const Record& boundary : boundaries)
        readBoundary(boundary);
}

void Jld2Grid::readBoundary(const Record& boundary)
{
    const Record& fraction = boundary["minimum_fractional_cell_height"];
    const bool isMask = !boundary["mask"].empty();
    const Record& array = *arrayIn(&boundary[isMask ? "mask" : "bottom_height"]);
    Shape shape = array.shape;
    if (!isMask && shape.size() == 3 && shape[0] == 1)
        shape.erase(shape.begin());
    const Dimension& z = m_axes[2].centres;
    if (m_solid || shape.size() != (isMask ? 3 : 2) || std::ssize(array.numbers) != product(shape) || z.nodes.empty())
        return;
    Variable stored = makeVariable("solid_cells", memorySource(array.numbers, shape));
    stored.auxiliary = true;
    for (Dimension& dim : stored.dims)
        dim = dimension(dim.role, dim.size, {.location = Location::Centre});
    if (std::ranges::any_of(stored.dims, &Dimension::haloUnknown))
        return;
    const auto least = fraction.numbers.empty() ? std::nullopt : std::optional(fraction.numbers[0]);
    m_solid = isMask ? stored : solidBelow(stored, dimension(Role::Z, z.size, {.location = Location::Centre}), least);
    if (least && !isMask)
        m_partialBottom = stored;
}

void Jld2Grid::describeBoundary(Dataset& dataset) const
{
    if (!m_solid)
        return;
    dataset.variables.push_back(*m_solid);
    maskSolidCells(dataset, m_solid->name);
    if (m_partialBottom)
        describePartialCells(dataset, *m_partialBottom, m_solid->dims[0]);
}

Names Jld2Grid::warnings() const
{
    Names warnings;
    if (m_immersed && !m_solid)
        warnings.emplace_back(immersedWarning);

    if (std::ranges::any_of(m_axes, [](const Axis& axis) { return axis.cells > 1 && axis.centres.nodes.empty(); }))
        warnings.emplace_back(
            "The grid's coordinates are in a form that is not understood, so its cells are taken to be equal.");
    return warnings;
}

Jld2Grid::Axis Jld2Grid::readAxis(const std::vector<Record>& forms, Role role, const std::string& topology)
{
    Axis axis{countIn(forms, "N" + nameOf(role)), countIn(forms, "H" + nameOf(role))};
    axis.centres
        = {.name = nameOf(role), .role = role, .first = -axis.halo, .why = {.role = "Oceananigans stores z, y, x"}};
    axis.faces = axis.centres;
    axis.faces.location = Location::Face;
    if (topology != "Flat")
        readCoordinates(forms, axis.centres, axis.faces);
    const bool known
        = contains({"Periodic", "Bounded", "Flat", "FullyConnected", "LeftConnected", "RightConnected"}, topology);
    axis.extraFace = known ? topology == "Bounded" || topology == "LeftConnected" : axis.faces.size > axis.centres.size;
    for (Dimension* dim : {&axis.centres, &axis.faces}) {
        if (!known && dim->nodes.empty())
            continue;
        dim->topology = (known ? topology == "Periodic" : !axis.extraFace) ? Topology::Periodic : Topology::Bounded;
        dim->why.topology = known            ? "the grid is " + topology
                            : axis.extraFace ? "one more face than centres"
                                             : "as many faces as centres";
        dim->joinsBothWays = topology == "FullyConnected";
        dim->halo = {axis.halo, axis.halo};
    }
    shareEdges(axis.centres, axis.faces);
    return axis;
}

Dimension Jld2Grid::dimension(Role role, Index stored, const Placement& placement) const
{
    const Axis& axis = m_axes[static_cast<std::size_t>(role)];
    const bool fitsFacesOnly = axis.extraFace && (stored == axis.cells + 1 || stored == axis.cells + 1 + 2 * axis.halo);
    const Location location = placement.location.value_or(
        fitsFacesOnly || placement.isVelocityComponent ? Location::Face : Location::Centre);
    const Index interior = axis.cells + (location == Location::Face && axis.extraFace ? 1 : 0);
    const Dimension& whole = location == Location::Face ? axis.faces : axis.centres;
    const bool sliced = placement.indices && placement.indices->size() == stored && !placement.reduced;
    if (stored == 1 && (!sliced || axis.cells == 1) && (placement.reduced || whole.nodes.empty() || axis.cells > 1))
        return {.name = whole.name,
                .role = role,
                .why = {.role = whole.why.role, .halo = "a flat or reduced axis has none"}};

    const Index first = sliced ? placement.indices->begin : stored == interior ? 0 : -axis.halo;
    const bool fits = exists() && (sliced || stored == interior || stored == interior + 2 * axis.halo);
    Dimension dim = fits ? window(whole, first, stored)
                         : Dimension{.name = whole.name,
                                     .role = role,
                                     .location = location,
                                     .size = stored,
                                     .why = {.role = whole.why.role}};
    dim.why.location = placement.location ? "the field's stored location" : "inferred from the field's name and length";
    dim.haloUnknown = !fits;
    if (!fits)
        return dim;
    dim.halo = {std::max<Index>(-first, 0), std::max<Index>(first + stored - interior, 0)};
    dim.why.halo = sliced ? fmt::format("the field stores indices {} to {} of {}", first + 1, first + stored, interior)
                          : fmt::format("{} stored, and the grid has {}", stored, interior);
    if (dim.isPeriodic() && dim.interiorSize() != interior) {
        dim.topology = Topology::Bounded;
        dim.why.topology = "only part of the period is stored";
    }
    return dim;
}

} // namespace halocline
