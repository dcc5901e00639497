#include "compute/io/conventions/cf_axes.h"

#include "compute/core/error.h"
#include "compute/field/dates.h"
#include "compute/field/units.h"
#include "compute/io/conventions/axis_names.h"
#include "compute/io/conventions/staggering.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

namespace halocline {
namespace {

/// Coordinates are held in memory, so a damaged length must not decide an allocation.
constexpr Index longestCoordinate = Index{1} << 27;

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
    return Units(units).inPascals().has_value();
}

void assignRole(Dimension& dim, const Attributes& attributes)
{
    const std::string axis = lowerCase(attributes.text(attributes.contains("axis") ? "axis" : "cartesian_axis"));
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
    assign(roleOfStandardName(attributes.text("standard_name")), "its standard name");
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

/// Files that were joined in time may repeat their bounds for each record.
void readBounds(Dimension& dim, const LabelledArray& array)
{
    const Shape& shape = array.source->shape();
    if (shape.size() < 2 || shape.size() > 3 || shape[0] == 0 || shape.back() != 2
        || shape[shape.size() - 2] != dim.size || isComplex(array.source->type()))
        return;
    Box first = wholeBox(shape);
    first[0].end = shape.size() == 3 ? 1 : first[0].end;
    std::vector<double> bounds = array.unpacked()->readDoubles(first);
    bool holdNodes = true;
    for (Index i = 0; i < dim.size; ++i) {
        const double node = dim.nodes[i];
        for (double& bound : std::span(bounds).subspan(2 * i, 2))
            if (dim.metric == Metric::Longitude && dim.size > 2 && std::abs(bound - node) > 180)
                bound = node + std::remainder(bound - node, 360);
        holdNodes = holdNodes && (bounds[2 * i] - node) * (bounds[2 * i + 1] - node) <= 0
                    && bounds[2 * i] != bounds[2 * i + 1];
    }
    dim.edges = edgesFromBounds(bounds, dim.nodes);
    if (dim.edges.empty() && holdNodes && intervalUnits(dim.units) == dim.units)
        dim.bounds = std::move(bounds);
}

/// The attributes by which Halocline's own files keep their grids.
void readOwnAttributes(Dimension& dim, const Attributes& attributes)
{
    constexpr auto reason = "an attribute of its coordinate";
    const std::vector<double> halo = attributes.numbers("halocline_halo");
    const bool isCut = wasCut(attributes, dim.size);
    if (isCut) {
        dim.haloUnknown = dim.size > 1 && !halo.empty();
    } else if (halo.size() == 2 && halo[0] >= 0 && halo[1] >= 0 && halo[0] + halo[1] < static_cast<double>(dim.size)) {
        dim.halo = {static_cast<Index>(halo[0]), static_cast<Index>(halo[1])};
        dim.why.halo = reason;
    }
    if (attributes.contains("halocline_location")) {
        dim.location = attributes.text("halocline_location") == "face" ? Location::Face : Location::Centre;
        dim.why.location = reason;
    }
    if (attributes.contains("halocline_topology") && !isCut) {
        dim.topology = attributes.text("halocline_topology") == "periodic" ? Topology::Periodic : Topology::Bounded;
        dim.why.topology = reason;
    }
}

/// COMODO's attribute, which xgcm and xmitgcm write.
void readAxisShift(Dimension& dim, const Attributes& attributes)
{
    const double shift = attributes.number("c_grid_axis_shift", 0);
    if (std::abs(shift) != 0.5)
        return;
    dim.location = Location::Face;
    dim.first = shift > 0 && !dim.name.ends_with("p1") ? 1 : 0;
    dim.why.location = "its c_grid_axis_shift";
}

/// As seconds since the first, or else as labels.
void readTexts(Dimension& dim, Names texts, const Attributes& file)
{
    const std::string stated = file.text("config_calendar_type");
    const Calendar calendar = stated.ends_with("noleap") ? Calendar::NoLeap : Calendar::ProlepticGregorian;
    std::vector<double> times;
    for (std::string text : texts) {
        std::ranges::replace(text, '_', ' ');
        const auto moment = Moment::parse(text);
        times.push_back(moment ? moment->start(calendar).value_or(gap) : gap);
    }
    if (texts.empty() || std::isnan(times[0]) || dim.isSpatial()) {
        dim.labels = std::move(texts);
        return;
    }
    std::ranges::replace(texts[0], '_', ' ');
    dim.units = "seconds since " + texts[0];
    dim.calendar = calendar;
    std::ranges::transform(times, std::back_inserter(dim.nodes), [&](double time) { return time - times[0]; });
    settleOrder(dim);
    if (!dim.why.role) {
        dim.role = Role::Time;
        dim.why.role = "its coordinates are dates";
    }
}

bool pointsDown(const Dimension& dim, const Attributes& attributes)
{
    const std::string positive = lowerCase(attributes.text("positive"));
    const bool isNamedDepth = lowerCase(dim.name).starts_with("depth") || attributes.text("standard_name") == "depth";
    const bool isDepth = isNamedDepth && std::ranges::none_of(dim.nodes, [](double z) { return z < 0; });
    return positive == "down" || (positive.empty() && (isPressure(dim.units) || isDepth));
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

bool wasCut(const Attributes& ofCoordinate, Index size)
{
    return ofCoordinate.number("halocline_length", static_cast<double>(size)) != static_cast<double>(size);
}

CfAxes::CfAxes(const LabelledFile& file)
    : m_file(file)
    , m_hints(file)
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
    std::vector<Dimension*> all;
    for (auto& [key, dim] : m_dimensions)
        all.push_back(&dim);
    pairStaggered(all);
}

const LabelledArray* CfAxes::arrayAt(const std::string& path) const
{
    return m_arrays.contains(path) ? m_arrays.at(path) : nullptr;
}

/// As CF finds a name: by its path, or else in the same group or the nearest one around that.
const LabelledArray* CfAxes::arrayNear(const std::string& user, const std::string& name) const
{
    for (std::filesystem::path group = user; !name.empty() && !group.empty();) {
        group = group.has_relative_path() ? group.parent_path() : "";
        if (const LabelledArray* found = arrayAt((group / name).lexically_normal().relative_path().string()))
            return found;
    }
    return nullptr;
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

/// Another vector's coordinates take the place of mere indices.
const LabelledArray* CfAxes::coordinateOf(const std::string& path, Index size)
{
    const LabelledArray* own = arrayAt(path);
    if (own && (own->source->shape() != Shape{size} || isComplex(own->source->type())))
        own = nullptr;
    if (own)
        m_coordinates.insert(own->path);
    const bool mayBeIndices = own && own->element.kind != 'f' && contains({"", "1"}, own->attributes.text("units"));
    const LabelledArray* lender = !own || mayBeIndices ? m_hints.lender(path, roleOfName(lastPart(path))) : nullptr;
    if (!lender || lender->source->shape() != Shape{size})
        return own;
    m_lenders.insert(lender->path);
    return lender;
}

Dimension CfAxes::describe(const std::string& path, Index size)
{
    Dimension dim{.name = lastPart(path), .size = size, .isNamed = true};
    const LabelledArray* coordinate = coordinateOf(path, size);
    const Attributes attributes = coordinate ? coordinate->attributes : Attributes();
    if (const auto location = locationOfName(dim.name)) {
        dim.location = *location;
        dim.why.location = "its name";
    }
    if (const LabelledArray* own = arrayAt(path))
        readAxisShift(dim, own->attributes);
    if (coordinate)
        readCoordinate(dim, *coordinate);
    assignRole(dim, attributes);
    if (m_hints.isMesh(path) && dim.metric == Metric::Linear && (dim.role <= Role::Y || dim.role == Role::Other)) {
        dim.isMesh = true;
        dim.location = Location::Centre;
        dim.why.role = dim.why.role.value_or("the cells of a mesh");
    } else if (const auto role = dim.why.role ? std::nullopt : m_hints.latticeRole(path)) {
        dim.role = *role;
        dim.why.role = "an axis of the longitudes and latitudes";
    }
    if (const LabelledTexts* texts = coordinate ? nullptr : m_hints.texts(path, dim.role))
        readTexts(dim, texts->read(), m_file.attributes);
    dim.downward = coordinate && dim.role == Role::Z && pointsDown(dim, attributes);
    return dim;
}

void CfAxes::readCoordinate(Dimension& dim, const LabelledArray& coordinate)
{
    if (dim.size > longestCoordinate)
        throw Error("The coordinate {} has {} points; the limit is {}.", dim.name, dim.size, longestCoordinate);
    // Valid ranges mark missing data, and a coordinate can round just past its own.
    LabelledArray unbounded = coordinate;
    std::erase_if(unbounded.attributes, [](const auto& entry) { return entry.first.starts_with("valid_"); });
    dim.nodes = unbounded.values();
    readTimeUnits(dim, coordinate.attributes, m_warnings);
    dim.metric = metricOf(lastPart(coordinate.path), coordinate.attributes);
    const LabelledArray* bounds = arrayNear(coordinate.path, coordinate.attributes.text("bounds"));
    if (bounds && dim.size > 0)
        readBounds(dim, *bounds);
    settleOrder(dim);
    readOwnAttributes(dim, coordinate.attributes);
}

/// Only where no name or attribute of the file reveals a spatial axis.
void CfAxes::guessRolesByPosition()
{
    const auto rankOf = [](const LabelledArray& array) { return array.dimensions.size(); };
    const auto largest = std::ranges::max_element(m_file.arrays, {}, rankOf);
    if (largest == m_file.arrays.end() || std::ranges::any_of(m_dimensions, [](const auto& entry) {
            return entry.second.isSpatial() || entry.second.isMesh;
        }))
        return;
    std::vector roles{Role::Z, Role::Y, Role::X};
    for (std::size_t axis = largest->dimensions.size(); axis-- > 0 && !roles.empty();) {
        const auto entry = m_dimensions.find({largest->dimensions[axis], largest->source->shape()[axis]});
        if (entry == m_dimensions.end() || entry->second.role != Role::Other || namesNoPlace(entry->second.name))
            continue;
        entry->second.role = roles.back();
        entry->second.roleGuessed = true;
        entry->second.why.role = "guessed by position, as its name is not a known one";
        roles.pop_back();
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
