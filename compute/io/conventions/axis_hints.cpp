#include "compute/io/conventions/axis_hints.h"

#include "compute/field/units.h"
#include "compute/grid/positions.h"
#include "compute/io/conventions/axis_names.h"

#include <algorithm>

namespace halocline {
namespace {

bool holdsDates(const LabelledArray& array)
{
    return array.attributes.text("units").find(" since ") != std::string::npos;
}

/// How sure it is that a vector holds the coordinates of its dimension. 0 if it does not.
int meritAsCoordinates(const LabelledArray& vector, std::optional<Role> role, bool isNamedAsOne)
{
    const std::string name = lastPart(vector.path);
    if (holdsDates(vector)) {
        const bool isTheTime = roleOfName(name) == Role::Time || vector.attributes.text("standard_name") == "time";
        return isTheTime && (role == Role::Time || (!role && isNamedAsOne)) ? (name == "time" ? 3 : 2) : 0;
    }
    const Metric angle = angleKindOf(name, vector.attributes);
    if (angle != Metric::Linear)
        return role.value_or(Role::Other) == (angle == Metric::Longitude ? Role::X : Role::Y) || (!role && isNamedAsOne)
                   ? 1
                   : 0;
    // Short names only, since z_mean(z) is a profile.
    const bool isBareName = name.size() <= 2 || contains({"Zp1", "depth", "height"}, name);
    const bool isLength = Units(vector.attributes.text("units")).inMetres().has_value();
    return role && role != Role::Time && roleOfName(name) == role && isBareName && isLength ? 2 : 0;
}

} // namespace

std::string lastPart(const std::string& path)
{
    return path.substr(path.rfind('/') + 1);
}

AxisHints::AxisHints(const LabelledFile& file)
    : m_file(file)
{
    std::set<std::string> corners;
    for (const LabelledArray& array : file.arrays) {
        for (const std::string& name : array.attributes.words("coordinates"))
            m_named.insert(name);
        m_areas.insert(array.attributes.terms("cell_measures")["area"]);
        corners.insert(array.attributes.text("bounds"));
        if (array.dimensions.size() == 1 && !isComplex(array.source->type()))
            m_vectors.emplace(array.dimensions[0], &array);
    }
    for (const LabelledArray& array : file.arrays)
        if (!corners.contains(lastPart(array.path)))
            noteAngles(array);
    for (const LabelledArray& array : file.arrays)
        noteMeshOf(array);
}

void AxisHints::noteAngles(const LabelledArray& array)
{
    const Metric kind = angleKindOf(array.path, array.attributes);
    const Names& dims = array.dimensions;
    if (kind != Metric::Linear && dims.size() == 1)
        m_vectorAngles[dims[0]].insert(kind);
    if (kind != Metric::Latitude || dims.size() < 2 || !m_named.contains(lastPart(array.path)))
        return;
    const auto slow = roleOfName(lastPart(dims[dims.size() - 2]));
    const auto fast = roleOfName(lastPart(dims.back()));
    // A name with another role shows them to be no lattice, but tracks or the corners of a mesh.
    if (slow > Role::Y || fast > Role::Y || namesMesh(lastPart(dims[dims.size() - 2]))
        || namesMesh(lastPart(dims.back())) || m_file.attributes.contains("featureType") || namesNoPlace(dims.back()))
        return;
    const bool isTransposed = slow == Role::X || fast == Role::Y;
    m_latticeRoles.try_emplace(dims.back(), isTransposed ? Role::Y : Role::X);
    m_latticeRoles.try_emplace(dims[dims.size() - 2], isTransposed ? Role::X : Role::Y);
}

void AxisHints::noteMeshOf(const LabelledArray& array)
{
    const std::string name = lastPart(array.path);
    for (const std::string& dimension : array.dimensions) {
        const bool isNodes = lastPart(dimension) == "node" && m_file.find("nv");
        const bool isVertices = lastPart(dimension) == "nVertices" && m_file.find("areaCell");
        if (namesMesh(lastPart(dimension)) || isNodes || isVertices)
            m_meshes.insert(dimension);
    }
    if (array.dimensions.size() == 1) {
        const LabelledArray* corners = m_file.find(array.attributes.text("bounds"));
        const bool hasCorners = corners && corners->source->shape().size() == 2 && corners->source->shape()[1] > 2
                                && angleKindOf(name, array.attributes) != Metric::Linear;
        const bool hasPlaces
            = m_vectorAngles.contains(array.dimensions[0]) && m_vectorAngles.at(array.dimensions[0]).size() == 2;
        const bool isArea = m_areas.contains(name) || array.attributes.text("standard_name") == "cell_area";
        if (hasCorners || isArea || (hasPlaces && lowerCase(name) == "area"))
            m_meshes.insert(array.dimensions[0]);
    }
    // UGRID does not say which dimension is the mesh's, but it is the one of its places.
    if (array.attributes.contains("mesh") && array.attributes.contains("location")) {
        const auto isPlace = [&](const std::string& dimension) {
            return lowerCase(dimension).find(array.attributes.text("location")) != std::string::npos;
        };
        if (const auto own = std::ranges::find_if(array.dimensions, isPlace); own != array.dimensions.end())
            m_meshes.insert(*own);
        else if (!array.dimensions.empty() && !roleOfName(array.dimensions.back()))
            m_meshes.insert(array.dimensions.back());
    }
}

std::optional<Role> AxisHints::latticeRole(const std::string& dimension) const
{
    return m_latticeRoles.contains(dimension) ? std::optional(m_latticeRoles.at(dimension)) : std::nullopt;
}

const LabelledArray* AxisHints::lender(const std::string& dimension, std::optional<Role> role) const
{
    // Longitudes and latitudes on one dimension are the places of stations or cells.
    if (isMesh(dimension)
        || (role != Role::Time && m_vectorAngles.contains(dimension) && m_vectorAngles.at(dimension).size() == 2))
        return nullptr;
    const LabelledArray* best = nullptr;
    int bestMerit = 0;
    for (auto [entry, end] = m_vectors.equal_range(dimension); entry != end; ++entry) {
        const LabelledArray& vector = *entry->second;
        const int merit
            = vector.path == dimension ? 0 : meritAsCoordinates(vector, role, m_named.contains(lastPart(vector.path)));
        if (merit > bestMerit)
            std::tie(best, bestMerit) = std::pair(&vector, merit);
    }
    return best;
}

const LabelledTexts* AxisHints::texts(const std::string& dimension, Role role) const
{
    const auto found = std::ranges::find_if(m_file.texts, [&](const LabelledTexts& list) {
        const std::string name = lastPart(list.path);
        const bool isTimes = role == Role::Time && (roleOfName(name) == Role::Time || name == "xtime");
        return list.dimension == dimension && (list.path == dimension || isTimes || m_named.contains(name));
    });
    return found == m_file.texts.end() ? nullptr : &*found;
}

} // namespace halocline
