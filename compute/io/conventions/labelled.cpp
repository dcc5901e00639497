#include "compute/io/conventions/labelled.h"

#include "compute/io/arrays/sources.h"
#include "compute/io/conventions/cf_axes.h"
#include "compute/io/conventions/staggering.h"
#include "compute/io/models/models.h"

#include <algorithm>

namespace halocline {
namespace {

/// What `_Unsigned` adds to the numbers that it gives the other sign, or 0.
double wrapOf(const LabelledArray& array)
{
    const std::string isUnsigned = lowerCase(array.attributes.text("_Unsigned"));
    const double count = std::ldexp(1, 8 * static_cast<int>(array.element.bytes));
    if (array.element.kind == 'i' && isUnsigned == "true")
        return count;
    return array.element.kind == 'u' && isUnsigned == "false" ? -count : 0;
}

/// Limits are meant for the stored numbers. Many files of packed integers give them as floats in physical units, and
/// others as floats in stored ones, so those cannot be used.
void readValidRange(const LabelledArray& array, Packing& packing)
{
    const auto limits = [&](const char* name) {
        const bool usable = array.attributes.contains(name)
                            && (!packing.scales() || array.element.kind == 'f' || array.attributes.at(name).isInteger);
        return usable ? array.attributes.numbers(name) : std::vector<double>();
    };
    double low = -HUGE_VAL;
    double high = HUGE_VAL;
    for (const char* name : {"valid_range", "valid_min"})
        if (const std::vector<double> given = limits(name); !given.empty())
            low = packing.wrapped(given.front());
    for (const char* name : {"valid_range", "valid_max"})
        if (const std::vector<double> given = limits(name); !given.empty())
            high = packing.wrapped(given.back());
    if (low <= high) {
        packing.validMin = low;
        packing.validMax = high;
    }
}

Packing packingOf(const LabelledArray& array)
{
    const Attributes& attributes = array.attributes;
    Packing packing{.missing = attributes.numbers("_FillValue"),
                    .wrap = wrapOf(array),
                    .scale = attributes.number("scale_factor", 1),
                    .offset = attributes.number("add_offset", 0)};
    std::ranges::copy(attributes.numbers("missing_value"), std::back_inserter(packing.missing));
    readValidRange(array, packing);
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
            for (const std::string& name : array.attributes.words(attribute))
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
    stated.dims = {{.name = "time", .role = Role::Time, .nodes = time->values()}};
    readTimeUnits(stated.dims[0], time->attributes, dataset.warnings);
    stated.auxiliary = true;
}

} // namespace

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
    Dataset dataset{
        .format = file.format, .warnings = axes.warnings(), .texts = file.texts, .attributes = file.attributes};
    for (const LabelledArray& array : file.arrays) {
        const std::string shortName = array.path.substr(array.path.rfind('/') + 1);
        if (array.source->shape().empty() && !isComplex(array.source->type()))
            dataset.scalars.try_emplace(shortName, array.unpacked(), array.attributes);
        if (axes.isCoordinate(array))
            dataset.axisAttributes.try_emplace(shortName, array.attributes);
        if (array.source->shape().empty() || axes.isCoordinate(array))
            continue;
        Packing packing = packingOf(array);
        packing.tally = std::make_shared<RangeTally>();
        Variable variable = makeVariable(array.path, unpackedSource(array.source, packing));
        variable.rangeTally = packing.tally;
        variable.dims = axes.dimensionsOf(array);
        variable.units = array.attributes.text("units");
        for (const char* name : {"description", "longname", "long_name"})
            variable.description = array.attributes.contains(name) ? array.attributes.text(name) : variable.description;
        variable.storedType = array.element.name() + (packing.scales() ? ", packed" : "");
        variable.auxiliary
            = describing.contains(array.path) || describing.contains(shortName) || axes.lendsCoordinates(array);
        variable.attributes = array.attributes;
        dataset.variables.push_back(std::move(variable));
    }
    assignShortNames(dataset.variables);
    applyModelAxes(file, dataset);
    std::ranges::copy(misfitWarnings(dataset.variables), std::back_inserter(dataset.warnings));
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
