#include "compute/io/conventions/cf_axes.h"

#include "compute/core/error.h"
#include "compute/field/dates.h"
#include "compute/io/conventions/axis_names.h"

#include <algorithm>
#include <cmath>

namespace halocline {
namespace {

/// Coordinates are held in memory, so a damaged length must not decide an allocation.
constexpr Index longestCoordinate = Index{1} << 27;

std::string lastPart(const std::string& path)
{
    return path.substr(path.rfind('/') + 1);
}

Metric metricOf(const std::string& name, const Attributes& attributes)
{
    const std::string units = lowerCase(attributes.text("units"));
    const std::string hint = lowerCase(attributes.text("standard_name") + " " + name);
    const bool degrees = units.starts_with("degree") || units.starts_with("°");
    const auto mentions = [&](const char* word) { return hint.find(word) != std::string::npos; };
    if (degrees ? units.ends_with("north") || units.ends_with('n') || mentions("lat") || mentions("φ")
                : units.empty() && contains({"lat", "latitude"}, lowerCase(name)))
        return Metric::Latitude;
    if (degrees ? units.ends_with("east") || units.ends_with("_e") || mentions("lon") || mentions("λ")
                : units.empty() && contains({"lon", "longitude"}, lowerCase(name)))
        return Metric::Longitude;
    return Metric::Linear;
}

bool isPressure(const std::string& units)
{
    return contains({"pa", "hpa", "kpa", "mb", "mbar", "millibar", "millibars", "dbar", "decibar"}, lowerCase(units));
}

void assignRole(Dimension& dim, const Attributes& attributes)
{
    const std::string axis = lowerCase(attributes.text("axis"));
    const auto assign = [&](std::optional<Role> role, const char* reason) {
        if (role && !dim.why.role) {
            dim.role = *role;
            dim.why.role = reason;
        }
    };
    assign(axis == "t" ? Role::Time : roleNamed(axis), "its axis attribute");
    if (dim.metric != Metric::Linear)
        assign(dim.metric == Metric::Longitude ? Role::X : Role::Y,
               dim.metric == Metric::Longitude ? "a longitude" : "a latitude");
    if (dim.units.find(" since ") != std::string::npos)
        assign(Role::Time, "its units");
    assign(roleOfName(dim.name), "its name");
    if (attributes.contains("positive") || isPressure(dim.units))
        assign(Role::Z, "its attributes");
}

/// Longitudes may jump by a turn. Cells of coordinates in no order are taken to be equal.
void settleOrder(Dimension& dim)
{
    std::vector<double> steps;
    for (Index i = 0; i + 1 < std::ssize(dim.nodes); ++i)
        steps.push_back(dim.stepAfter(i));
    Dimension unwrapped = dim;
    for (std::size_t i = 0; i < steps.size(); ++i)
        if (steps[i] != dim.nodes[i + 1] - dim.nodes[i] || unwrapped.nodes[i] != dim.nodes[i])
            unwrapped.nodes[i + 1] = unwrapped.nodes[i] + steps[i];
    dim.ordered = std::ranges::all_of(steps, [&](double step) { return step * steps[0] > 0; });
    if (dim.edges.empty() && dim.ordered && unwrapped.nodes != dim.nodes)
        dim.edges = unwrapped.interior().edges;
    if (dim.metric != Metric::Longitude || steps.empty() || !dim.ordered)
        return;
    const double span = std::abs(unwrapped.nodes.back() - unwrapped.nodes.front());
    const double step = std::abs(steps[0]);
    if (std::abs(span - 360) < step / 100) {
        dim.halo.high = 1;
        dim.why.halo = "the last longitude repeats the first";
    }
    if (dim.halo.high == 1 || std::abs(span + step - 360) < step / 100) {
        dim.topology = Topology::Periodic;
        dim.why.topology = "the longitudes span 360°";
    }
}

std::vector<double> edgesFromBounds(const std::vector<double>& bounds, const std::vector<double>& nodes)
{
    const bool ascending = nodes.back() >= nodes.front();
    std::vector<double> edges;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const bool inOrder = (bounds[2 * i] <= bounds[2 * i + 1]) == ascending;
        const double from = bounds[2 * i + (inOrder ? 0 : 1)];
        // Cells with spaces between them have no common edges.
        if (i > 0 && !(std::abs(from - edges.back()) <= 1e-4 * std::abs(bounds[2 * i + 1] - bounds[2 * i])))
            return {};
        edges.resize(i + 1, from);
        edges.push_back(bounds[2 * i + (inOrder ? 1 : 0)]);
    }
    return edges;
}

/// The attributes by which Halocline's own files keep their grids.
void readOwnAttributes(Dimension& dim, const Attributes& attributes)
{
    constexpr auto reason = "an attribute of its coordinate";
    const std::vector<double> halo = attributes.numbers("halocline_halo");
    if (halo.size() == 2 && halo[0] >= 0 && halo[1] >= 0 && halo[0] + halo[1] < static_cast<double>(dim.size)) {
        dim.halo = {static_cast<Index>(halo[0]), static_cast<Index>(halo[1])};
        dim.why.halo = reason;
    }
    if (attributes.contains("halocline_location")) {
        dim.location = attributes.text("halocline_location") == "face" ? Location::Face : Location::Centre;
        dim.why.location = reason;
    }
    if (attributes.contains("halocline_topology")) {
        dim.topology = attributes.text("halocline_topology") == "periodic" ? Topology::Periodic : Topology::Bounded;
        dim.why.topology = reason;
    }
}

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

} // namespace

void readTimeUnits(Dimension& dim, const Attributes& attributes, Names& warnings)
{
    dim.units = attributes.text("units");
    if (intervalUnits(dim.units) == dim.units)
        return;
    std::string name = attributes.text(attributes.contains("calendar") ? "calendar" : "calendar_type");
    // Halocline 0.1.0 wrote the calendar after the units, in brackets.
    if (const auto bracket = dim.units.rfind(" ("); bracket != std::string::npos && dim.units.ends_with(')')) {
        if (const std::string written = dim.units.substr(bracket + 2, dim.units.size() - bracket - 3);
            calendarNamed(written)) {
            name = written;
            dim.units.erase(bracket);
        }
    }
    dim.calendar = calendarNamed(name).value_or(Calendar::None);
    if (!calendarNamed(name))
        addOnce(warnings, fmt::format("The calendar '{}' is not one of CF's, so times are plain numbers.", name));
    if (dim.calendar == Calendar::Utc)
        addOnce(warnings, "Dates on the utc calendar leave out leap seconds, and can be up to 27 s late.");
}

CfAxes::CfAxes(const LabelledFile& file)
    : m_file(file)
{
    for (const LabelledArray& array : file.arrays) {
        m_arrays.try_emplace(array.path, &array);
        if (const auto role = array.source->shape().size() == 1 ? roleOfName(lastPart(array.path)) : std::nullopt)
            m_vectors.emplace(array.source->shape()[0], std::pair(*role, array.path));
    }
    for (const LabelledArray& array : file.arrays) {
        const Names names = namesOf(array);
        for (std::size_t axis = 0; axis < names.size(); ++axis)
            if (const Key key(names[axis], array.source->shape()[axis]);
                !key.first.empty() && !m_dimensions.contains(key))
                m_dimensions.emplace(key, describe(key.first, key.second));
    }
    guessRolesByPosition();
    pairStaggered();
}

const LabelledArray* CfAxes::arrayAt(const std::string& path) const
{
    return m_arrays.contains(path) ? m_arrays.at(path) : nullptr;
}

std::string CfAxes::firstVector(Index length, const std::function<bool(Role)>& fits) const
{
    const auto [first, end] = m_vectors.equal_range(length);
    const auto found = std::find_if(first, end, [&](const auto& entry) { return fits(entry.second.first); });
    return found == end ? "" : found->second.second;
}

/// A nameless axis borrows the name of a vector of its length that is called after its role, such as "z".
Names CfAxes::namesOf(const LabelledArray& array) const
{
    const Shape& shape = array.source->shape();
    if (!array.dimensions.empty() || shape.size() < 2)
        return array.dimensions.empty() ? Names(shape.size()) : array.dimensions;
    Names names;
    for (const Dimension& dim : namelessDimensions(shape))
        names.push_back(firstVector(dim.size, [&](Role role) { return role == dim.role; }));
    // An array in another order, such as x, y, z, takes the remaining vectors if they fit all of its axes.
    Names fitted = names;
    const auto isFree = [&](Role role) {
        return std::ranges::none_of(fitted,
                                    [&](const std::string& name) { return roleOfName(lastPart(name)) == role; });
    };
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        if (fitted[axis].empty())
            fitted[axis] = firstVector(shape[axis], isFree);
    return contains(fitted, "") ? names : fitted;
}

Dimension CfAxes::describe(const std::string& path, Index size)
{
    Dimension dim{.name = lastPart(path), .size = size};
    const LabelledArray* coordinate = arrayAt(path);
    if (coordinate && (coordinate->source->shape() != Shape{size} || isComplex(coordinate->source->type())))
        coordinate = nullptr;
    if (const auto location = locationOfName(dim.name)) {
        dim.location = *location;
        dim.why.location = "its name";
    }
    if (coordinate)
        readCoordinate(dim, *coordinate);
    assignRole(dim, coordinate ? coordinate->attributes : Attributes());
    if (coordinate && dim.role == Role::Z) {
        const std::string positive = lowerCase(coordinate->attributes.text("positive"));
        const bool isDepth = lowerCase(dim.name).starts_with("depth")
                             && std::ranges::none_of(dim.nodes, [](double z) { return z < 0; });
        dim.downward = positive == "down" || (positive.empty() && (isPressure(dim.units) || isDepth));
    }
    return dim;
}

void CfAxes::readCoordinate(Dimension& dim, const LabelledArray& coordinate)
{
    if (dim.size > longestCoordinate)
        throw Error("The coordinate {} has {} points; the limit is {}.", dim.name, dim.size, longestCoordinate);
    m_coordinates.insert(coordinate.path);
    // Valid ranges mark missing data, and a coordinate can round just past its own.
    LabelledArray unbounded = coordinate;
    std::erase_if(unbounded.attributes, [](const auto& entry) { return entry.first.starts_with("valid_"); });
    dim.nodes = unbounded.values();
    readTimeUnits(dim, coordinate.attributes, m_warnings);
    dim.metric = metricOf(dim.name, coordinate.attributes);
    const LabelledArray* bounds = arrayAt(coordinate.attributes.text("bounds"));
    if (bounds && dim.size > 0 && bounds->source->shape() == Shape{dim.size, 2})
        dim.edges = edgesFromBounds(bounds->values(), dim.nodes);
    settleOrder(dim);
    readOwnAttributes(dim, coordinate.attributes);
}

/// Only where no name or attribute of the file reveals a spatial axis.
void CfAxes::guessRolesByPosition()
{
    const auto rankOf = [](const LabelledArray& array) { return array.dimensions.size(); };
    const auto largest = std::ranges::max_element(m_file.arrays, {}, rankOf);
    if (largest == m_file.arrays.end()
        || std::ranges::any_of(m_dimensions, [](const auto& entry) { return entry.second.isSpatial(); }))
        return;
    std::vector roles{Role::Z, Role::Y, Role::X};
    for (std::size_t axis = largest->dimensions.size(); axis-- > 0 && !roles.empty();) {
        const auto entry = m_dimensions.find({largest->dimensions[axis], largest->source->shape()[axis]});
        if (entry == m_dimensions.end() || entry->second.role != Role::Other || namesNoPlace(entry->second.name))
            continue;
        entry->second.role = roles.back();
        entry->second.why.role = "guessed by position, as its name is not a known one";
        roles.pop_back();
    }
}

void CfAxes::pairStaggered()
{
    // The likelier centre by name, then the shorter, then the one that starts later.
    const auto merit = [](const Dimension& dim) {
        return std::tuple(!dim.why.location                  ? centreLikeness(dim.name)
                          : dim.location == Location::Centre ? 3
                                                             : -1,
                          -dim.size, dim.node(0));
    };
    for (auto& [faceKey, faces] : m_dimensions) {
        for (auto& [centreKey, centres] : m_dimensions) {
            if (!centres.isSpatial() || centres.role != faces.role || centres.location == Location::Face)
                continue;
            const auto first = interleaving(centres, faces);
            if (!first || merit(centres) <= merit(faces))
                continue;
            faces.location = Location::Face;
            faces.first = *first;
            if (!faces.why.location)
                faces.why.location = "its coordinates lie between those of " + centres.name;
            shareEdges(centres, faces);
        }
    }
}

std::vector<Dimension> CfAxes::dimensionsOf(const LabelledArray& array) const
{
    std::vector<Dimension> dims = namelessDimensions(array.source->shape());
    const Names names = namesOf(array);
    Names taken;
    for (const bool named : {true, false}) {
        for (std::size_t axis = 0; axis < dims.size(); ++axis) {
            if (names[axis].empty() == named)
                continue;
            Dimension& dim = dims[axis] = named ? m_dimensions.at({names[axis], dims[axis].size}) : dims[axis];
            if (contains(taken, dim.key())) {
                dim.role = Role::Other;
                dim.why.role = "another axis has its role";
                dim.name = contains(taken, dim.name) ? fmt::format("{}_{}", named ? dim.name : "dim", axis) : dim.name;
            }
            taken.push_back(dim.key());
        }
    }
    return dims;
}

} // namespace halocline
