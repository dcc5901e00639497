#include "compute/grid/facts.h"

#include "compute/field/units.h"
#include "compute/formula/tokens.h"
#include "compute/io/arrays/sources.h"

#include <algorithm>

namespace halocline {

std::string addInternal(Dataset& dataset, std::vector<Dimension> dims, SourcePtr source)
{
    const std::string name = fmt::format("{} {}", internalPrefix, source->id());
    Variable variable = makeVariable(name, std::move(source));
    variable.dims = std::move(dims);
    variable.auxiliary = variable.internal = true;
    dataset.variables.push_back(std::move(variable));
    return quotedName(name);
}

std::string addInternal(Dataset& dataset, const Dimension& dim, Values values)
{
    return addInternal(dataset, std::vector{dim}, memorySource(std::move(values), {dim.size}));
}

std::string addLazyInternal(Dataset& dataset, const std::vector<Dimension>& dims, std::function<Values()> compute)
{
    const auto make = [shape = shapeOf(dims), compute = std::move(compute)] { return memorySource(compute(), shape); };
    return addInternal(dataset, dims, lazySource(Scalar::Float64, shapeOf(dims), make));
}

const Variable* realField(const Dataset& dataset, std::string_view name)
{
    const Variable* field = name.empty() ? nullptr : dataset.find(name);
    return field && !isComplex(field->source->type()) && product(field->shape()) > 0 ? field : nullptr;
}

std::string inSiUnits(const Variable& field)
{
    const Units units(field.units);
    double scale = units.inPascals().value_or(1);
    for (const int power : {1, 2, 3})
        scale = units.inMetres(power).value_or(scale);
    if (contains({"sr", "steradian", "steradians", "rad2", "radian2", "radians2"}, units.text()))
        scale = earthRadius * earthRadius;
    return scale == 1 ? quotedName(field.name) : fmt::format("({}*{})", scale, quotedName(field.name));
}

GridFact factOf(const Variable& field, GridQuantity what)
{
    return {what, Provenance::Stated, inSiUnits(field), field.name};
}

bool stateFields(Dataset& dataset, GridQuantity what, const Names& names)
{
    const std::size_t before = dataset.facts.size();
    for (const std::string& name : names)
        if (const Variable* field = realField(dataset, name))
            dataset.facts.push_back(factOf(*field, what));
    return dataset.facts.size() > before;
}

void assume(Dataset& dataset, GridQuantity what, std::string warning)
{
    dataset.facts.push_back({what, Provenance::Assumed, "", std::move(warning)});
}

bool knows(const Dataset& dataset, GridQuantity what)
{
    return std::ranges::any_of(dataset.facts,
                               [&](const GridFact& fact) { return fact.what == what && !fact.formula.empty(); });
}

std::optional<double> numberIn(const Dataset& dataset, const std::string& name)
{
    double number = dataset.attributes.number(name, gap);
    if (dataset.scalars.contains(name))
        number = dataset.scalars.at(name).value();
    else if (const Variable* field = realField(dataset, name); field && product(field->shape()) == 1)
        number = field->values()[0];
    return std::isfinite(number) ? std::optional(number) : std::nullopt;
}

std::optional<Dimension> dimensionNamed(const Dataset& dataset, std::string_view name)
{
    for (const Variable& variable : dataset.variables)
        if (const auto found = std::ranges::find(variable.dims, name, &Dimension::name); found != variable.dims.end())
            return *found;
    return std::nullopt;
}

void forEachDimension(Dataset& dataset, const std::function<void(Dimension&)>& visit)
{
    for (Variable& variable : dataset.variables)
        std::ranges::for_each(variable.dims, visit);
}

bool lieAlike(const std::vector<Dimension>& a, const std::vector<Dimension>& b)
{
    const auto placesOf = [](const std::vector<Dimension>& dims) {
        std::vector<std::tuple<std::string, Index, Location>> places;
        for (const Dimension& dim : dims)
            if (dim.size > 1)
                places.emplace_back(dim.key(), dim.size, dim.location);
        return places;
    };
    return placesOf(a) == placesOf(b);
}

std::string oppositeFacesWarning(const std::string& centres, const std::string& faces)
{
    return fmt::format("{} and its faces {} run in opposite directions, so the sizes of cells are estimated from the "
                       "centres alone. Reverse both, or neither.",
                       centres, faces);
}

} // namespace halocline
