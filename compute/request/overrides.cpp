#include "compute/request/overrides.h"

#include "compute/grid/facts.h"

#include <algorithm>
#include <map>

namespace halocline {
namespace {

constexpr auto byUser = "set by the user";

void assignRole(Dimension& dim, const std::string& word)
{
    const bool named = dim.name != nameOf(dim.role);
    dim.role = roleNamed(word).value_or(Role::Other);
    if (!roleNamed(word) || !named)
        dim.name = word;
    dim.why.role = byUser;
    dim.roleGuessed = false;
    dim.isMesh = dim.isMesh && dim.role == Role::Other;
}

/// Fields with as many dimensions as there are roles take them by position. The others follow by dimension name.
void overrideAxes(Dataset& dataset, const Setting<AxisRoles>& roles)
{
    const Names words = dataset.asListed(*roles);
    std::map<std::string, std::string> byName;
    for (const Variable& variable : dataset.variables)
        for (std::size_t dim = 0; dim < words.size() && variable.dims.size() == words.size(); ++dim)
            byName.emplace(variable.dims[dim].name, words[dim]);
    if (byName.empty())
        throw UsageError("--axes {} names {} dimensions, but no field of {} has that many: '{}' has {}.", roles.text(),
                         words.size(), dataset.name, dataset.variables[0].name, dataset.variables[0].dims.size());
    for (Variable& variable : dataset.variables) {
        for (std::size_t i = 0; i < variable.dims.size(); ++i) {
            Dimension& dim = variable.dims[i];
            if (variable.dims.size() == words.size() || byName.contains(dim.name))
                assignRole(dim, variable.dims.size() == words.size() ? words[i] : byName.at(dim.name));
            else if (contains(words, dim.key()))
                assignRole(dim, dim.name == dim.key() ? dim.name + "_" : dim.name);
        }
    }
}

void assignHalo(Dimension& dim, Halo halo)
{
    // Where the file fixes the halo, any other extent no longer spans one period.
    const bool periodIsKnown = dim.why.halo || dim.metric == Metric::Longitude;
    if (dim.isPeriodic() && periodIsKnown && halo.low != dim.halo.low + dim.halo.high - halo.high) {
        dim.topology = Topology::Bounded;
        dim.why.topology = "the chosen halo does not leave one period";
    }
    dim.halo = halo;
    dim.haloUnknown = false;
    dim.why.halo = byUser;
}

void overrideHalos(Dataset& dataset, const std::vector<AxisHalo>& entries)
{
    const std::vector<Dimension> axes = dataset.axes();
    std::map<std::string, std::optional<Halo>> halos;
    for (const auto& [named, halo] : entries) {
        if (named)
            halos[dataset.axisKey(*named)] = halo;
        for (const Dimension& axis : axes)
            if (!named && axis.isSpatial() && axis.size > 1)
                halos.emplace(axis.key(), halo);
    }
    forEachDimension(dataset, [&](Dimension& dim) {
        const auto halo = halos.find(dim.key());
        // A slice or a mean has no halo on an axis that other fields span.
        const bool reduced = dim.size == 1 && std::ranges::find(axes, dim.key(), &Dimension::key)->size > 1;
        if (halo != halos.end() && halo->second && !reduced)
            assignHalo(dim, *halo->second);
    });
}

void overrideLocation(Dataset& dataset, const Setting<FieldPlacement>& entry)
{
    const Variable* found = dataset.find(entry->field);
    if (!found)
        throw UsageError("--location {}: {} has no such field. Its fields are: {}.", entry.text(), dataset.name,
                         listed(dataset.fieldNames()));
    for (Dimension& dim : dataset.variables[found - dataset.variables.data()].dims) {
        if (const auto location = dim.isSpatial() ? entry->along[static_cast<std::size_t>(dim.role)] : std::nullopt) {
            dim.location = *location;
            dim.why.location = byUser;
        }
    }
}

void overrideTopology(Dataset& dataset, const Names& list)
{
    const Names periodic = dataset.axisKeys(list);
    forEachDimension(dataset, [&](Dimension& dim) {
        dim.topology = contains(periodic, dim.key()) ? Topology::Periodic : Topology::Bounded;
        dim.why.topology = byUser;
    });
}

void renameLevels(Dataset& dataset, const std::string& name)
{
    const std::string key = dataset.axisKey("z");
    if (std::ranges::none_of(dataset.variables, [](const Variable& field) { return field.spans(Role::Z); }))
        throw UsageError("{} has one level only, so there is nothing to make levels of {} from.", dataset.name, name);
    dataset.axisAliases[name] = key;
}

} // namespace

Dataset withOverrides(Dataset dataset, const Request& request)
{
    checkReadingOptions(request);
    if (request.axes.isGiven())
        overrideAxes(dataset, request.axes);
    if (request.halo.isGiven())
        overrideHalos(dataset, *request.halo);
    for (const Setting<FieldPlacement>& entry : request.locations)
        overrideLocation(dataset, entry);
    if (request.periodic.isGiven())
        overrideTopology(dataset, *request.periodic);
    for (const Setting<LevelList>* levels : {&request.levels, &request.layers})
        if (levels->isGiven())
            renameLevels(dataset, (*levels)->quantity);
    if (request.path.isGiven())
        dataset.axisAliases["distance"] = "x";
    return dataset;
}

} // namespace halocline
