#include "compute/service/info.h"

#include "compute/field/description.h"
#include "compute/service/describe.h"
#include "compute/service/weighting.h"

#include <algorithm>
#include <fmt/ranges.h>
#include <map>
#include <nlohmann/json.hpp>

namespace halocline {
namespace {

using Json = nlohmann::ordered_json;

Json jsonOf(const Dimension& dim)
{
    return {{"name", dim.name},
            {"role", dim.role == Role::Other ? Json() : Json(nameOf(dim.role))},
            {"stored", dim.size},
            {"size", dim.interiorSize()},
            {"halo", dim.haloUnknown ? Json() : Json{dim.halo.low, dim.halo.high}},
            {"location", nameOf(dim.location)},
            {"topology", nameOf(dim.topology)},
            {"units", dim.units},
            {"summary", summaryOf(dim)},
            {"reasons", reasonsFor(dim)}};
}

Names followedBy(Names first, const Names& second)
{
    std::ranges::copy(second, std::back_inserter(first));
    return first;
}

Json jsonOf(const Dataset& dataset, const Request& request)
{
    Json fields = Json::array();
    Weighting weighting(dataset);
    for (const Variable& field : dataset.variables) {
        if (field.internal)
            continue;
        Json axes = Json::array();
        for (const Dimension& dim : dataset.asListed(field.dims))
            axes.push_back(jsonOf(dim));
        fields.push_back({{"name", field.name},
                          {"path", field.path},
                          {"description", field.description},
                          {"units", field.units},
                          {"type", field.storedType},
                          {"shape", dataset.asListed(field.shape())},
                          {"location", field.locationCode()},
                          {"auxiliary", field.auxiliary},
                          {"weights", weighting.of(field)},
                          {"axes", axes}});
    }
    Json quantities = Json::array();
    for (const Definition& definition : offeredQuantities(dataset, request))
        quantities.push_back(
            {{"name", definition.name}, {"definition", definition.text}, {"description", definition.description}});
    return {{"file", dataset.name},
            {"format", dataset.format},
            {"fields", fields},
            {"quantities", quantities},
            {"notes", followedBy(dataset.notes, dataset.gridNotes)},
            {"warnings", followedBy(dataset.warnings, weighting.warnings())}};
}

std::string gridText(const Dataset& dataset, const Variable& field, Weighting& weighting)
{
    std::string text;
    for (const Dimension& dim : dataset.asListed(field.dims))
        text += fmt::format(
            "  {}{}: {}\n      {}\n", dim.key(), dim.key() == dim.name ? "" : " (" + dim.name + ")", summaryOf(dim),
            reasonsFor(dim).empty() ? "role: none, so it goes by its name" : join(reasonsFor(dim), "; "));
    return text + fmt::format("  weights: {}\n", weighting.of(field));
}

std::string fieldsByGrid(const Dataset& dataset, Weighting& weighting)
{
    Names grids;
    std::map<std::string, std::string> members;
    std::vector<std::reference_wrapper<const Variable>> fields;
    for (const bool auxiliary : {false, true})
        std::ranges::copy_if(dataset.variables, std::back_inserter(fields),
                             [&](const Variable& field) { return field.auxiliary == auxiliary && !field.internal; });
    for (const Variable& field : fields) {
        const std::string grid = gridText(dataset, field, weighting);
        addOnce(grids, grid);
        members[grid]
            += trimmed(fmt::format("{}  ({})  {}  {}  {}", field.name, fmt::join(dataset.asListed(field.shape()), ", "),
                                   field.storedType, field.units, field.description))
               + '\n';
    }
    std::string text;
    for (const std::string& grid : grids)
        text += fmt::format("\n{}{}", members[grid], grid);
    return text;
}

} // namespace

std::string infoText(const Dataset& dataset, const Request& request)
{
    const Dataset overridden = withOverrides(dataset, request);
    Weighting weighting(overridden);
    std::string text = fmt::format("{}: {}\n{}", dataset.name, dataset.format, fieldsByGrid(overridden, weighting));
    Names offered;
    for (const Definition& definition : offeredQuantities(overridden, request))
        offered.push_back(definition.name);
    if (!offered.empty())
        text += fmt::format("\nNamed quantities: {}\n", join(offered));
    for (const Names* remarks : {&dataset.notes, &dataset.gridNotes, &dataset.warnings, &weighting.warnings()})
        for (const std::string& remark : *remarks)
            text += fmt::format("\n{}\n", remark);
    return text;
}

std::string infoJson(const Dataset& dataset, const Request& request)
{
    return jsonOf(withOverrides(dataset, request), request).dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace halocline
