#include "compute/io/models/vectors.h"

#include "compute/field/derived.h"

#include <algorithm>

namespace halocline {
namespace {

/// The axes that the components point along, in their order. Empty if the file does not show them.
std::vector<Role> directionsOf(const Dataset& dataset, const Variable& vector, Index count)
{
    for (const std::vector<Dimension>& dims : {vector.dims, dataset.axes()}) {
        std::vector<Role> roles;
        for (const Dimension& dim : dims)
            if (dim.isSpatial() && !dim.roleGuessed && dim.isNamed)
                roles.push_back(dim.role);
        if (std::ssize(roles) == count)
            return roles;
    }
    return {};
}

} // namespace

void addVectorComponents(Dataset& dataset)
{
    std::vector<Variable> components;
    for (const Variable& vector : dataset.variables) {
        const auto axis = std::ranges::find(vector.dims, "component", &Dimension::name);
        if (axis == vector.dims.end() || std::ranges::any_of(axis + 1, vector.dims.end(), [](const Dimension& dim) {
                return dim.name.starts_with("component");
            }))
            continue;
        const bool isVelocity = contains({"u", "velocity", "vel"}, lowerCase(vector.name));
        for (Index index = 0; const Role role : directionsOf(dataset, vector, axis->size)) {
            Variable part = sliceOf(vector, axis - vector.dims.begin(), index++);
            part.path = part.name = fmt::format("{}_{}", vector.name, nameOf(role));
            if (isVelocity)
                dataset.velocity.try_emplace(std::string(1, "uvw"[static_cast<int>(role)]), part.name);
            if (!dataset.find(part.name))
                components.push_back(std::move(part));
        }
    }
    std::ranges::move(components, std::back_inserter(dataset.variables));
}

void placeDedalus(Dataset& dataset)
{
    for (Variable& field : dataset.variables) {
        const Values starts = field.attributes.numbers("local_start");
        const auto places = field.attributes.numbers("ext_mesh").size();
        if (places == 0 || starts.size() + 1 != field.dims.size() || places > 3 || places > starts.size()
            || field.dims.back().isNamed)
            continue;
        field.dims[0] = {
            .name = "time", .role = Role::Time, .size = field.dims[0].size, .why = {.role = "Dedalus stores it first"}};
        for (std::size_t i = 1; i < field.dims.size(); ++i) {
            const std::size_t fromEnd = field.dims.size() - 1 - i;
            Dimension& dim = field.dims[i] = {.name = "component", .size = field.dims[i].size};
            if (fromEnd >= places)
                continue;
            dim.role = fromEnd == 0 && places > 1 ? Role::Z : static_cast<Role>(places - 1 - fromEnd);
            dim.name = nameOf(dim.role);
            dim.isNamed = true;
            dim.tileStart = static_cast<Index>(std::clamp(starts[i - 1], 0.0, 1e9));
        }
        addOnce(dataset.warnings,
                "The file of the whole set is not beside the folder of these pieces, so their coordinates "
                "are unknown: the axes are taken as x, y, z, and all points count equally.");
    }
}

} // namespace halocline
