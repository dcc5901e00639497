#include "compute/request/overrides.h"

#include <algorithm>
#include <map>

namespace halocline {
namespace {

constexpr auto byUser = "set by the user";

template <class Visit>
void forEachDimension(Dataset& dataset, Visit visit)
{
    for (Variable& variable : dataset.variables)
        for (Dimension& dim : variable.dims)
            visit(dim);
}

void assignRole(Dimension& dim, const std::string& word)
{
    const bool named = dim.name != nameOf(dim.role);
    dim.role = roleNamed(word).value_or(Role::Other);
    if (!roleNamed(word) || !named)
        dim.name = word;
    dim.why.role = byUser;
}

/// Fields with as many dimensions as there are roles take them by position. The others follow by dimension name.
void overrideAxes(Dataset& dataset, const std::string& list)
{
    const Names words = dataset.asListed(split(list, ","));
    for (const std::string& word : words)
        if (word.empty() || std::ranges::count(words, word) > 1)
            throw UsageError("--axes {} must name each dimension once: x, y, z, time, or a name of your own.", list);
    std::map<std::string, std::string> byName;
    for (const Variable& variable : dataset.variables)
        for (std::size_t dim = 0; dim < words.size() && variable.dims.size() == words.size(); ++dim)
            byName.emplace(variable.dims[dim].name, words[dim]);
    if (byName.empty())
        throw UsageError("--axes {} names {} dimensions, but no field of {} has that many: '{}' has {}.", list,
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

Halo parseHalo(const std::string& extents, const std::string& whole)
{
    const Names sides = split(extents, ":");
    const auto low = parseInteger(sides.front());
    const auto high = parseInteger(sides.back());
    if (sides.size() > 2 || !low || !high || *low < 0 || *high < 0)
        throw UsageError(
            "--halo {} is not understood. Write auto, one count such as 3, or counts by axis and side such "
            "as x=3,y=3,z=1:2.",
            whole);
    return {*low, *high};
}

void assignHalo(Dimension& dim, Halo halo)
{
    // Where the file fixes the halo, any other extent no longer spans one period.
    const bool periodIsKnown = !dim.why.halo.empty() || dim.metric == Metric::Longitude;
    if (dim.isPeriodic() && periodIsKnown && halo.low != dim.halo.low + dim.halo.high - halo.high) {
        dim.topology = Topology::Bounded;
        dim.why.topology = "the chosen halo does not leave one period";
    }
    dim.halo = halo;
    dim.haloUnknown = false;
    dim.why.halo = byUser;
}

void overrideHalos(Dataset& dataset, const std::string& list)
{
    const std::vector<Dimension> axes = dataset.axes();
    std::map<std::string, std::optional<Halo>> halos;
    for (const std::string& entry : split(list, ",")) {
        const auto equals = entry.find('=');
        const std::string extents = trimmed(entry.substr(equals + 1));
        const auto halo = extents == "auto" ? std::nullopt : std::optional(parseHalo(extents, list));
        if (equals != std::string::npos)
            halos[dataset.axisKey(trimmed(entry.substr(0, equals)))] = halo;
        for (const Dimension& axis : axes)
            if (equals == std::string::npos && axis.isSpatial() && axis.size > 1)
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

void overrideLocation(Dataset& dataset, const std::string& entry)
{
    const auto equals = entry.rfind('=');
    const std::string code = lowerCase(trimmed(entry.substr(equals + 1)));
    if (equals == std::string::npos || code.size() != 3 || code.find_first_not_of("cf-") != std::string::npos)
        throw UsageError(
            "--location {} is not understood. Write a field and c or f for each of x, y and z, such as w=ccf.", entry);
    const Variable* found = dataset.find(trimmed(entry.substr(0, equals)));
    if (!found)
        throw UsageError("--location {}: {} has no such field. Its fields are: {}.", entry, dataset.name,
                         listed(dataset.fieldNames()));
    for (Dimension& dim : dataset.variables[found - dataset.variables.data()].dims) {
        const char letter = dim.isSpatial() ? code[static_cast<std::size_t>(dim.role)] : '-';
        if (letter != '-') {
            dim.location = letter == 'f' ? Location::Face : Location::Centre;
            dim.why.location = byUser;
        }
    }
}

void overrideTopology(Dataset& dataset, const std::string& list)
{
    const Names periodic = dataset.axisKeys(list);
    forEachDimension(dataset, [&](Dimension& dim) {
        dim.topology = contains(periodic, dim.key()) ? Topology::Periodic : Topology::Bounded;
        dim.why.topology = byUser;
    });
}

} // namespace

Dataset withOverrides(Dataset dataset, const Request& request)
{
    if (!request.axes.empty())
        overrideAxes(dataset, request.axes);
    if (!request.halo.empty())
        overrideHalos(dataset, request.halo);
    for (const std::string& entry : request.locations)
        overrideLocation(dataset, entry);
    if (!request.periodic.empty())
        overrideTopology(dataset, request.periodic);
    return dataset;
}

} // namespace halocline
