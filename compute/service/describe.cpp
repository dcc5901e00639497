#include "compute/service/describe.h"

#include "compute/analysis/study.h"

#include <cstring>

namespace halocline {
namespace {

/// Higher for what people look at first.
int interestOf(const Variable& field)
{
    const std::string name = lowerCase(field.name);
    const std::string meaning = lowerCase(field.attributes.text("standard_name"));
    if (contains({"t", "temp", "theta", "thetao", "toce", "votemper", "temperature", "ta", "tos", "sst", "tas", "b"},
                 name))
        return 3;
    if (meaning.ends_with("temperature"))
        return 2;
    return contains({"u", "uo", "ua", "w", "s", "salt", "so"}, name) ? 1 : 0;
}

bool explains(const Dataset& dataset, const std::string& quantity)
{
    try {
        explainQuantity(dataset, {.weights = "none"}, quantity);
        return true;
    } catch (const Error&) {
        return false;
    }
}

Names vectorsOf(const Dataset& dataset)
{
    Names pairs;
    if (dataset.velocity.contains("u") && dataset.velocity.contains("v"))
        pairs.push_back(dataset.velocity.at("u") + "," + dataset.velocity.at("v"));
    for (const std::string& name : dataset.fieldNames()) {
        for (const auto& [east, north] : {std::pair{"u", "v"}, {"U", "V"}, {"u_east", "v_north"}, {"taux", "tauy"}}) {
            const std::size_t start = name.find(east);
            std::string partner = name;
            if (start != std::string::npos && dataset.find(partner.replace(start, std::strlen(east), north))
                && !dataset.find(name)->auxiliary)
                addOnce(pairs, join({name, partner}, ","));
        }
    }
    return pairs;
}

Names axisListsOf(const std::vector<Dimension>& axes)
{
    Names lists;
    Names horizontal;
    for (const Dimension& axis : axes) {
        if (axis.size > 1)
            lists.push_back(axis.key());
        if (axis.size > 1 && axis.isHorizontal())
            horizontal.push_back(axis.key());
    }
    std::ranges::sort(horizontal);
    if (horizontal.size() > 1)
        lists.push_back(join(horizontal, ","));
    if (!horizontal.empty() && contains(lists, "time"))
        lists.push_back(join(horizontal, ",") + ",time");
    return lists;
}

} // namespace

std::string explainQuantity(const Dataset& dataset, const Request& request, const std::string& quantity)
{
    const Dataset overridden = withOverrides(dataset, request);
    Quantities formulas(overridden, scopeOf(overridden, request));
    const Node& node = formulas.graph()[formulas.build(quantity)];
    Names sentences{describe(node.grid).empty() ? "Has no location in space."
                                                : fmt::format("Sits at {}.", describe(node.grid))};
    if (!node.units.pretty().empty())
        sentences.push_back(fmt::format("In {}.", node.units.pretty()));
    if (node.hasPrime)
        sentences.push_back(fmt::format("Primes are about the mean over {}.", join(formulas.scope().primeAxes)));
    return join(sentences, " ");
}

std::vector<Definition> offeredQuantities(const Dataset& dataset, const Request& request)
{
    // With no weights, no field is read to see whether it marks its land.
    const Request named{.quantities = request.quantities,
                        .definitions = request.definitions,
                        .library = request.library,
                        .weights = "none"};
    return Quantities(dataset, scopeOf(dataset, named)).offered();
}

Names quantitiesOf(const Dataset& dataset, const Request& request)
{
    return request.quantities.empty() ? Names{onlyField(dataset)} : request.quantities;
}

AxisUses axisUses(const Dataset& dataset, const Request& request)
{
    const Dataset overridden = withOverrides(dataset, request);
    return {averagedAxes(overridden, request), transformedAxes(overridden, request)};
}

TimeChoice chosenTimes(const Dataset& dataset, const Request& request)
{
    const Dataset overridden = withOverrides(dataset, request);
    const std::vector<Dimension> axes = overridden.axes();
    const auto time = std::ranges::find(axes, Role::Time, &Dimension::role);
    const Dimension times = time == axes.end() ? Dimension() : time->interior();
    try {
        return {times, Selection(overridden, axisChoices(request)).on(times).span()};
    } catch (const UsageError&) {
        return {times, {0, times.size}};
    }
}

std::map<std::string, AxisSpan> chosenSpans(const Dataset& dataset, const Request& request)
{
    const Dataset overridden = withOverrides(dataset, request);
    std::map<std::string, AxisSpan> spans;
    for (const Dimension& axis : overridden.axes()) {
        const bool isReplaced = axis.role == Role::Z ? request.levels.isGiven() || request.layers.isGiven()
                                                     : axis.isHorizontal() && request.path.isGiven();
        AxisSpan& span = spans[axis.key()] = {axis};
        try {
            span.axis = axis.interior();
            if (!isReplaced)
                span.chosen = Selection(overridden, axisChoices(request)).on(span.axis).span();
        } catch (const UsageError&) {
            span.chosen.reset();
        }
    }
    return spans;
}

bool followsTerrain(const Dataset& dataset)
{
    Quantities formulas(dataset, {.weights = "none"});
    const Grid centres = formulas.grid().usualGrid({Role::Z}, {GridQuantity::Height});
    return std::ranges::any_of(centres, [](const Dimension* dim) { return dim->isHorizontal() && dim->size > 1; });
}

std::string leadingField(const Dataset& dataset)
{
    const auto merit = [](const Variable& field) {
        const auto spanned = std::ranges::count_if(
            field.dims, [](const Dimension& dim) { return dim.size > 1 && (dim.isSpatial() || dim.isMesh); });
        return std::tuple(!field.internal, !field.auxiliary, spanned > 1, interestOf(field), spanned);
    };
    return std::ranges::max_element(dataset.variables, {}, merit)->name;
}

std::string leadingQuantity(const Dataset& dataset, const std::vector<Definition>& readyMade)
{
    const bool isOffered = std::ranges::count(readyMade, dataset.mainQuantity, &Definition::name) > 0;
    return isOffered ? dataset.mainQuantity : leadingField(dataset);
}

DatasetOffer offerFor(const Dataset& dataset, const std::vector<Definition>& readyMade)
{
    using enum Option::Needs;
    const std::vector<Dimension> axes = dataset.axes();
    const auto count = [&](auto test) {
        return std::ranges::count_if(axes, [&](const Dimension& axis) { return axis.size > 1 && test(axis); });
    };
    const auto hasFaces = [](const Variable& field) { return field.locationCode().find('f') != std::string::npos; };
    DatasetOffer offer{.has = {Nothing}};
    for (const auto& [need, isMet] :
         {std::pair{Columns, count([](const Dimension& axis) { return axis.role == Role::Z; }) > 0},
          {Plane, count([](const Dimension& axis) { return axis.isSpatial() || axis.isMesh; }) > 1},
          {Faces, std::ranges::any_of(dataset.variables, hasFaces)},
          {Geography, explains(dataset, "lon*lat")}})
        if (isMet)
            offer.has.push_back(need);
    Names& quantities = offer.choices[Option::Offers::Quantities] = dataset.fieldNames();
    std::ranges::transform(readyMade, std::back_inserter(quantities), &Definition::name);
    for (const char* level : {"height", "depth", "pressure", "sigma0", "sigma2", "theta"})
        if (explains(dataset, level))
            offer.choices[Option::Offers::Levels].emplace_back(level);
    offer.choices[Option::Offers::Vectors] = vectorsOf(dataset);
    offer.choices[Option::Offers::Axes] = axisListsOf(axes);
    return offer;
}

std::optional<Recipe> recipeCarriedBy(const Dataset& dataset)
{
    const std::string text = dataset.attributes.text("halocline_recipe");
    return text.empty() ? std::nullopt : std::optional(parseRecipe(text, "/", "in " + dataset.name));
}

} // namespace halocline
