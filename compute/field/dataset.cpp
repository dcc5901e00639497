#include "compute/field/dataset.h"

#include "compute/core/error.h"

#include <algorithm>
#include <tuple>

namespace halocline {

Shape Variable::shape() const
{
    return shapeOf(dims);
}

Shape shapeOf(const std::vector<Dimension>& dims)
{
    Shape shape(dims.size());
    std::ranges::transform(dims, shape.begin(), &Dimension::size);
    return shape;
}

const Dimension* Variable::axis(Role role) const
{
    const auto found = std::ranges::find(dims, role, &Dimension::role);
    return found == dims.end() ? nullptr : &*found;
}

std::string Variable::locationCode() const
{
    std::string code = "---";
    for (const Dimension& dim : dims)
        if (dim.isSpatial())
            code[static_cast<std::size_t>(dim.role)] = nameOf(dim.location).front();
    return code;
}

const Variable* Dataset::find(std::string_view nameOrPath) const
{
    auto found = std::ranges::find(variables, nameOrPath, &Variable::name);
    if (found == variables.end())
        found = std::ranges::find_if(
            variables,
            [path = std::string(nameOrPath.substr(nameOrPath.starts_with('/') ? 1 : 0))](const Variable& variable) {
                return variable.path == path || variable.path == path + "/data";
            });
    return found == variables.end() ? nullptr : &*found;
}

const Variable* Dataset::find(Statistic statistic) const
{
    const auto found = std::ranges::find(variables, statistic, &Variable::statistic);
    return found == variables.end() ? nullptr : &*found;
}

const Variable& Dataset::at(std::string_view nameOrPath) const
{
    if (const Variable* found = find(nameOrPath))
        return *found;
    throw UsageError("There is no variable '{}'. There are: {}.", nameOrPath, listed(fieldNames()));
}

const Variable& Dataset::at(Statistic statistic) const
{
    if (const Variable* found = find(statistic))
        return *found;
    throw UsageError("The result has no '{}'. It has: {}.", nameOf(statistic), listed(fieldNames()));
}

Names Dataset::fieldNames() const
{
    Names names;
    for (const bool auxiliary : {false, true})
        for (const Variable& variable : variables)
            if (variable.auxiliary == auxiliary && !variable.internal)
                names.push_back(variable.name);
    return names;
}

bool Dataset::hasDimension(std::string_view dimension) const
{
    return std::ranges::any_of(variables, [&](const Variable& variable) {
        return std::ranges::count(variable.dims, dimension, &Dimension::name) > 0;
    });
}

std::vector<Dimension> Dataset::axes() const
{
    const auto merit = [](const Dimension& dim) { return std::pair(dim.size > 1, dim.location == Location::Centre); };
    std::vector<Dimension> axes;
    for (const Variable& variable : variables) {
        for (const Dimension& dim : variable.dims) {
            const auto known = std::ranges::find(axes, dim.key(), &Dimension::key);
            if (known == axes.end())
                axes.push_back(dim);
            else if (!variable.auxiliary && merit(dim) > merit(*known))
                *known = dim;
        }
    }
    std::ranges::stable_sort(axes, {}, &Dimension::role);
    return axes;
}

std::string Dataset::axisKey(std::string_view axis) const
{
    if (const auto alias = axisAliases.find(std::string(axis)); alias != axisAliases.end())
        return alias->second;
    for (const bool byRole : {true, false})
        for (const Variable& variable : variables)
            for (const Dimension& dim : variable.dims)
                if (axis == (byRole ? dim.key() : dim.name))
                    return dim.key();
    Names known;
    for (const Dimension& dim : axes()) {
        if (dim.keepsName && axis == nameOf(dim.role))
            return dim.key();
        known.push_back(dim.key() == dim.name ? dim.name : fmt::format("{} ({})", dim.key(), dim.name));
    }
    throw UsageError("{} has no axis '{}'. Its axes are: {}.", name, axis, listed(known));
}

Names Dataset::axisKeys(const Names& axes) const
{
    Names mesh;
    Names others;
    for (const Dimension& dim : this->axes())
        (dim.isMesh ? mesh : others).push_back(dim.key());
    Names keys;
    for (const std::string& axis : axes) {
        const bool meansMesh = (axis == "x" || axis == "y") && !mesh.empty() && !contains(others, axis);
        for (const std::string& key : meansMesh ? mesh : Names{axisKey(axis)})
            addOnce(keys, key);
    }
    return keys;
}

std::vector<Dimension> namelessDimensions(const Shape& shape)
{
    std::vector<Dimension> dims(shape.size());
    for (std::size_t i = 0; i < shape.size(); ++i) {
        dims[i].size = shape[i];
        dims[i].role = static_cast<Role>(std::min<std::size_t>(shape.size() - 1 - i, 4));
        dims[i].name = dims[i].role == Role::Other ? fmt::format("dim{}", i) : nameOf(dims[i].role);
        dims[i].why.role = "by position, as the axis has no name";
    }
    return dims;
}

Variable makeVariable(std::string name, SourcePtr source)
{
    Variable variable;
    variable.path = name;
    variable.name = std::move(name);
    variable.storedType = std::array{"float32", "float64", "complex64", "complex128"}[static_cast<int>(source->type())];
    variable.dims = namelessDimensions(source->shape());
    variable.source = std::move(source);
    return variable;
}

} // namespace halocline
