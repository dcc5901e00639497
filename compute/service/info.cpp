#include "compute/service/info.h"

#include "compute/field/description.h"
#include "compute/service/describe.h"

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

Json jsonOf(const Dataset& dataset, const Request& request)
{
    Json fields = Json::array();
    for (const Variable& field : dataset.variables) {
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
                          {"weights", weightingOf(field)},
                          {"axes", axes}});
    }
    Json quantities = Json::array();
    for (const Definition& definition : offeredQuantities(dataset, request))
        quantities.push_back(
            {{"name", definition.name}, {"definition", definition.text}, {"description", definition.description}});
    return {{"file", dataset.name},     {"format", dataset.format}, {"fields", fields},
            {"quantities", quantities}, {"notes", dataset.notes},   {"warnings", dataset.warnings}};
}

std::string gridText(const Dataset& dataset, const Variable& field)
{
    std::string text;
    for (const Dimension& dim : dataset.asListed(field.dims))
        text += fmt::format(
            "  {}{}: {}\n      {}\n", dim.key(), dim.key() == dim.name ? "" : " (" + dim.name + ")", summaryOf(dim),
            reasonsFor(dim).empty() ? "role: none, so it goes by its name" : join(reasonsFor(dim), "; "));
    return text + fmt::format("  weights: {}\n", weightingOf(field));
}

std::string fieldsByGrid(const Dataset& dataset)
{
    Names grids;
    std::map<std::string, std::string> members;
    std::vector<Variable> fields = dataset.variables;
    std::ranges::stable_sort(fields, {}, &Variable::auxiliary);
    for (const Variable& field : fields) {
        const std::string grid = gridText(dataset, field);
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
    std::string text = fmt::format("{}: {}\n{}", dataset.name, dataset.format, fieldsByGrid(overridden));
    Names offered;
    for (const Definition& definition : offeredQuantities(overridden, request))
        offered.push_back(definition.name);
    if (!offered.empty())
        text += fmt::format("\nNamed quantities: {}\n", join(offered));
    for (const Names* remarks : {&dataset.notes, &dataset.warnings})
        for (const std::string& remark : *remarks)
            text += fmt::format("\n{}\n", remark);
    return text;
}

std::string infoJson(const Dataset& dataset, const Request& request)
{
    return jsonOf(withOverrides(dataset, request), request).dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace halocline
