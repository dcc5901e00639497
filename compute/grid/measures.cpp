#include "compute/grid/conventions.h"

#include "compute/grid/facts.h"

#include <algorithm>

namespace halocline {
namespace {

const std::map<std::string, GridQuantity> measureKeys{{"area", GridQuantity::Area}, {"volume", GridQuantity::Volume}};

const std::map<std::string, GridQuantity> standardMeasures{
    {"cell_area", GridQuantity::Area}, {"ocean_volume", GridQuantity::Volume}, {"cell_thickness", GridQuantity::Dz}};

const std::map<std::string, GridQuantity> usualMeasures{{"areacello", GridQuantity::Area},
                                                        {"areacella", GridQuantity::Area},
                                                        {"cell_area", GridQuantity::Area},
                                                        {"volcello", GridQuantity::Volume},
                                                        {"thkcello", GridQuantity::Dz}};

/// A volume with no levels is that of whole columns, and an area with no horizontal axis is a total.
bool measuresCells(const Variable& field, GridQuantity what)
{
    if (what != GridQuantity::Area)
        return field.axis(Role::Z) != nullptr;
    return std::ranges::any_of(field.dims, &Dimension::isHorizontal);
}

void addMeasure(Dataset& dataset, const GridFact& fact)
{
    if (std::ranges::count(dataset.facts, fact.formula, &GridFact::formula) == 0)
        dataset.facts.push_back(fact);
}

void describeOwnMeasure(Dataset& dataset, Variable& field, GridQuantity what, const std::string& name)
{
    if (const Variable* measure = realField(dataset, name); measure && measuresCells(*measure, what)) {
        addMeasure(dataset, field.facts.emplace_back(factOf(*measure, what)));
    } else if (!measure && what == GridQuantity::Volume) {
        field.facts.push_back(
            {GridQuantity::Dz, Provenance::Assumed, "",
             fmt::format("The cell volumes are in {}, which is not at hand, so partial cells count as "
                         "whole ones. Give its file with --grid.",
                         name)});
    } else if (!measure && std::ranges::count(field.dims, Metric::Latitude, &Dimension::metric) == 0) {
        field.facts.push_back({what, Provenance::Assumed, "",
                               fmt::format("The cell areas of {} are in {}, which is not at hand, so its means are "
                                           "unweighted. Give that file with --grid.",
                                           field.name, name)});
    }
}

} // namespace

void describeMeasures(Dataset& dataset)
{
    for (Variable& field : dataset.variables)
        for (const auto& [key, name] : field.attributes.terms("cell_measures"))
            if (measureKeys.contains(key))
                describeOwnMeasure(dataset, field, measureKeys.at(key), name);
    for (const Variable& field : dataset.variables) {
        const std::string standardName = field.attributes.text("standard_name");
        const bool isStandard = standardMeasures.contains(standardName);
        if (!isStandard && !usualMeasures.contains(field.name))
            continue;
        const GridQuantity what = isStandard ? standardMeasures.at(standardName) : usualMeasures.at(field.name);
        if (measuresCells(field, what) && realField(dataset, field.name))
            addMeasure(dataset, factOf(field, what));
    }
}

Names missingMeasures(const Dataset& dataset)
{
    Names missing;
    for (const Variable& field : dataset.variables)
        for (const auto& [key, name] : field.attributes.terms("cell_measures"))
            if (measureKeys.contains(key) && !dataset.find(name))
                addOnce(missing, name);
    return missing;
}

} // namespace halocline
