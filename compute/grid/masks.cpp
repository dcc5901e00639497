#include "compute/grid/masks.h"

#include "compute/field/derived.h"
#include "compute/formula/tokens.h"
#include "compute/grid/facts.h"
#include "compute/io/arrays/sources.h"

#include <algorithm>
#include <numeric>

namespace halocline {
namespace {

/// Along how many axes a mask must move to lie on a field. None if it cannot.
std::optional<int> movesOnto(const Mask& mask, const Variable& field)
{
    int moves = 0;
    for (const Dimension& dim : mask.dims) {
        const auto own = std::ranges::find(field.dims, dim.key(), &Dimension::key);
        if (dim.size == 1)
            continue;
        if (own == field.dims.end() || own->size == 1)
            return std::nullopt;
        const bool isMoved = own->location != dim.location;
        if (std::abs(own->interiorSize() - dim.interiorSize()) > (isMoved ? 1 : 0))
            return std::nullopt;
        moves += isMoved ? 1 : 0;
    }
    return moves;
}

bool hasLevels(const Mask& mask)
{
    return std::ranges::any_of(mask.dims, [](const Dimension& dim) { return dim.role == Role::Z && dim.size > 1; });
}

} // namespace

Variable anyLevelOf(const Variable& mask)
{
    const auto dim = static_cast<std::size_t>(mask.axis(Role::Z) - mask.dims.data());
    Variable columns = sliceOf(mask, dim, 0);
    const auto gather = [mask, dim, shape = columns.source->shape()] {
        std::vector<float> isWet(product(shape));
        for (Index level = 0; level < mask.dims[dim].size; ++level)
            std::ranges::transform(sliceOf(mask, dim, level).values(), isWet, isWet.begin(),
                                   [](double value, float above) { return std::abs(value) > 0 ? 1.0F : above; });
        return memorySource(std::move(isWet), shape);
    };
    columns.source = lazySource(Scalar::Float32, columns.source->shape(), gather);
    return columns;
}

std::vector<Mask> masksAmong(Dataset& dataset, const Names& names)
{
    std::vector<Mask> masks;
    for (const std::string& name : names) {
        const Variable* field = realField(dataset, name);
        if (!field)
            continue;
        masks.push_back({quotedName(name), field->dims});
        if (field->spans(Role::Z) && !field->columnMajor) {
            const Variable columns = anyLevelOf(*field);
            masks.push_back({addInternal(dataset, columns.dims, columns.source), columns.dims});
        }
    }
    return masks;
}

std::vector<Mask> masksOfLevels(Dataset& dataset, const Variable& column, const std::string& top,
                                const std::string& bottom)
{
    Mask levels{.dims = column.dims};
    const Mask columns{fmt::format("1*({} >= {} and {} > 0)", bottom, top, bottom), column.dims};
    const std::vector<Dimension> axes = dataset.axes();
    const auto z = std::ranges::find(axes, Role::Z, &Dimension::role);
    if (z == axes.end() || z->location == Location::Face)
        return {columns};
    Values numbers(z->size);
    std::iota(numbers.begin(), numbers.end(), static_cast<double>(z->first + 1));
    // As a product it is no comparison, whose operands would be moved onto a face before they are compared.
    levels.formula = fmt::format("1*({} <= {} <= {})", top, addInternal(dataset, *z, std::move(numbers)), bottom);
    levels.dims.push_back(*z);
    return {levels, columns};
}

const Mask* bestMask(const std::vector<Mask>& masks, const Variable& field)
{
    const bool needsLevels = field.spans(Role::Z) && std::ranges::any_of(masks, hasLevels);
    const Mask* best = nullptr;
    std::pair<Index, int> bestMerit;
    for (const Mask& mask : masks) {
        const auto moves = movesOnto(mask, field);
        if (!moves || (needsLevels && !hasLevels(mask)))
            continue;
        const std::pair merit(std::ranges::count_if(mask.dims, [](const Dimension& dim) { return dim.size > 1; }),
                              -*moves);
        if (!best || merit > bestMerit)
            std::tie(best, bestMerit) = std::pair(&mask, merit);
    }
    return best;
}

void applyMasks(Dataset& dataset, const std::vector<Mask>& masks, const std::string& warning,
                const std::function<bool(const Variable&)>& takes)
{
    for (Variable& field : dataset.variables) {
        const auto isWide = [](const Dimension& dim) { return dim.isHorizontal() && dim.size > 1; };
        if (field.auxiliary || !takes(field))
            continue;
        // One level of a deep field may lie under the bottom of columns that hold water.
        const bool isOneLevel = field.axis(Role::Z) && !field.spans(Role::Z) && field.axis(Role::Z)->hasCoordinates()
                                && std::ranges::any_of(masks, hasLevels);
        const Mask* mask = bestMask(masks, field);
        if (mask)
            field.landMask = mask->formula;
        if ((!mask || isOneLevel) && !warning.empty() && std::ranges::any_of(field.dims, isWide))
            field.facts.push_back({GridQuantity::Land, Provenance::Assumed, "", warning});
    }
}

} // namespace halocline
