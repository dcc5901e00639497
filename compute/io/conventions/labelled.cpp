#include "compute/io/conventions/labelled.h"

#include "compute/io/arrays/sources.h"
#include "compute/io/conventions/cf_axes.h"
#include "compute/io/models/models.h"

#include <algorithm>

namespace halocline {
namespace {

Packing packingOf(const LabelledArray& array)
{
    const Attributes& attributes = array.attributes;
    Packing packing{.missing = attributes.numbers("_FillValue"),
                    .scale = attributes.number("scale_factor", 1),
                    .offset = attributes.number("add_offset", 0)};
    std::ranges::copy(attributes.numbers("missing_value"), std::back_inserter(packing.missing));
    if (array.element.kind == 'i' && lowerCase(attributes.text("_Unsigned")) == "true")
        packing.wrap = std::ldexp(1, 8 * static_cast<int>(array.element.bytes));
    // Limits are meant for the stored numbers, but many packed files give them in physical units.
    const auto limits = [&](const char* name) {
        const bool usable
            = attributes.contains(name) && packing.wrap == 0 && (!packing.scales() || attributes.at(name).isInteger);
        return usable ? attributes.numbers(name) : std::vector<double>();
    };
    for (const char* name : {"valid_range", "valid_min"})
        packing.validMin = limits(name).empty() ? packing.validMin : limits(name).front();
    for (const char* name : {"valid_range", "valid_max"})
        packing.validMax = limits(name).empty() ? packing.validMax : limits(name).back();
    return packing;
}

std::string withoutDataSuffix(const std::string& path)
{
    return path.ends_with("/data") ? path.substr(0, path.size() - 5) : path;
}

/// The arrays that other arrays name as their coordinates or bounds.
std::set<std::string> describingArrays(const LabelledFile& file)
{
    std::set<std::string> names;
    for (const LabelledArray& array : file.arrays)
        for (const char* attribute : {"coordinates", "bounds"})
            for (const std::string& name : split(array.attributes.text(attribute), " "))
                names.insert(name);
    return names;
}

/// A file of one instant may state its time as a scalar, which places it among other files.
void addStatedTime(const LabelledFile& file, Dataset& dataset)
{
    const std::vector<Dimension> axes = dataset.axes();
    const LabelledArray* time = file.find("time");
    if (!time || !time->source->shape().empty() || isComplex(time->source->type()) || dataset.variables.empty()
        || std::ranges::count(axes, Role::Time, &Dimension::role) > 0)
        return;
    Variable& stated = dataset.variables.emplace_back(makeVariable("stated_time", memorySource(time->values(), {1})));
    stated.dims
        = {{.name = "time", .role = Role::Time, .nodes = time->values(), .units = time->attributes.text("units")}};
    stated.auxiliary = true;
}

} // namespace

std::string Attributes::text(std::string_view name) const
{
    const auto found = find(name);
    return found == end() ? "" : trimmed(found->second.text);
}

std::vector<double> Attributes::numbers(std::string_view name) const
{
    const auto found = find(name);
    if (found == end())
        return {};
    const auto spelled = parseNumber(trimmed(found->second.text));
    return spelled ? std::vector{*spelled} : found->second.numbers;
}

double Attributes::number(std::string_view name, double fallback) const
{
    const std::vector<double> values = numbers(name);
    return values.empty() ? fallback : values[0];
}

SourcePtr LabelledArray::unpacked() const
{
    return unpackedSource(source, packingOf(*this));
}

const LabelledArray* LabelledFile::find(std::string_view path) const
{
    const auto found = std::ranges::find(arrays, path, &LabelledArray::path);
    return found == arrays.end() ? nullptr : &*found;
}

Dataset interpret(const LabelledFile& file)
{
    const CfAxes axes(file);
    const std::set<std::string> describing = describingArrays(file);
    Dataset dataset{.format = file.format};
    for (const LabelledArray& array : file.arrays) {
        if (array.source->shape().empty() || axes.isCoordinate(array))
            continue;
        Variable variable = makeVariable(array.path, array.unpacked());
        variable.dims = axes.dimensionsOf(array);
        variable.units = array.attributes.text("units");
        for (const char* name : {"description", "longname", "long_name"})
            variable.description = array.attributes.contains(name) ? array.attributes.text(name) : variable.description;
        variable.storedType = array.element.name() + (packingOf(array).scales() ? ", packed" : "");
        variable.auxiliary = describing.contains(array.path);
        dataset.variables.push_back(std::move(variable));
    }
    assignShortNames(dataset.variables);
    applyModelConventions(file, dataset);
    addStatedTime(file, dataset);
    return dataset;
}

void assignShortNames(std::vector<Variable>& variables)
{
    const auto rank = [](const Variable* v) {
        return std::pair(v->auxiliary, std::ranges::count(withoutDataSuffix(v->path), '/'));
    };
    std::map<std::string, std::vector<Variable*>> claims;
    for (Variable& variable : variables) {
        variable.name = withoutDataSuffix(variable.path);
        claims[variable.name.substr(variable.name.rfind('/') + 1)].push_back(&variable);
    }
    for (auto& [name, claimants] : claims) {
        std::ranges::stable_sort(claimants, {}, rank);
        if (claimants.size() == 1 || rank(claimants[0]) < rank(claimants[1]))
            claimants[0]->name = name;
    }
}

} // namespace halocline
