#include "app/cli/commands.h"
#include "app/inputs.h"
#include "compute/field/description.h"
#include "compute/request/overrides.h"
#include "compute/service/explain.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <iostream>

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

/// Fields on one grid are listed together, above one account of it.
void printText(const Dataset& dataset, const Request& request)
{
    std::cout << fmt::format("{}: {}\n", dataset.name, dataset.format);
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
    for (const std::string& grid : grids)
        std::cout << '\n' << members[grid] << grid;
    Names offered;
    for (const Definition& definition : offeredQuantities(dataset, request))
        offered.push_back(definition.name);
    if (!offered.empty())
        std::cout << "\nNamed quantities: " << join(offered) << '\n';
    for (const Names* remarks : {&dataset.notes, &dataset.warnings})
        for (const std::string& remark : *remarks)
            std::cout << '\n' << remark << '\n';
}

} // namespace

void infoCommand(const Request& request, bool asJson)
{
    const Dataset dataset = withOverrides(openInputs(request), request);
    if (asJson)
        std::cout << jsonOf(dataset, request).dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
    else
        printText(dataset, request);
}

} // namespace halocline
