#include "compute/formula/known_grid.h"

#include "compute/core/error.h"

#include <algorithm>

namespace halocline {
namespace {

/// Along how many axes values must move to lie on a grid. None if they cannot.
std::optional<int> movesBetween(const Grid& from, const Grid& to)
{
    int moves = 0;
    for (const Dimension* dim : from) {
        const Dimension* target = axisOf(to, dim->key());
        if (dim->size == 1)
            continue;
        if (!target || target->size == 1)
            return std::nullopt;
        try {
            moves += needsMove(*dim, *target) ? 1 : 0;
        } catch (const UsageError&) {
            return std::nullopt;
        }
    }
    return moves;
}

/// A fact with no axis in common with a grid tells nothing of it, as the areas of cells tell nothing of edges.
bool sharesAnAxis(const Grid& fact, const Grid& grid)
{
    return fact.empty() || std::ranges::any_of(fact, [&](const Dimension* dim) { return axisOf(grid, dim->key()); });
}

Units unitsOfFact(GridQuantity what)
{
    constexpr std::array names{"m", "m", "m", "m2", "m3", "degrees_east", "degrees_north", "m", "Pa", "1", "1"};
    return Units(names[static_cast<std::size_t>(what)]);
}

} // namespace

KnownGrid::KnownGrid(const Dataset& dataset, Graph& graph, Builder build)
    : m_dataset(dataset)
    , m_graph(graph)
    , m_build(std::move(build))
{
}

std::vector<const GridFact*> KnownGrid::factsOf(GridQuantity what, const Variable* field) const
{
    std::vector<const GridFact*> found;
    for (const GridFacts* facts : {field ? &field->facts : nullptr, &m_dataset.facts})
        for (const GridFact& fact : facts ? std::span(*facts) : std::span<const GridFact>())
            if (fact.what == what)
                found.push_back(&fact);
    return found;
}

/// noNode where the terms of its formula do not fit each other, as when they were saved at other times.
NodeId KnownGrid::nodeOf(const GridFact& fact)
{
    const auto [entry, isNew] = m_nodes.try_emplace(&fact, noNode);
    try {
        if (isNew && !fact.formula.empty())
            entry->second = m_graph.inUnits(m_build(fact.formula), unitsOfFact(fact.what));
    } catch (const UsageError&) {
        return noNode;
    }
    return entry->second;
}

KnownGrid::Found KnownGrid::nearest(GridQuantity what, const Grid& grid, const Variable* field,
                                    std::optional<Location> level)
{
    const GridFact* best = nullptr;
    std::pair<Provenance, int> bestRank;
    for (const GridFact* fact : factsOf(what, field)) {
        const NodeId node = nodeOf(*fact);
        if (node == noNode || !sharesAnAxis(m_graph[node].grid, grid))
            continue;
        const Dimension* z = axisOf(m_graph[node].grid, "z");
        const auto moves = movesBetween(m_graph[node].grid, grid);
        if (!moves || (level && (!z || z->location != *level)))
            continue;
        if (const std::pair rank(fact->known, *moves); !best || rank < bestRank)
            std::tie(best, bestRank) = std::pair(fact, rank);
    }
    if (!best)
        return {};
    const bool isAssumed = best->known == Provenance::Assumed;
    if (isAssumed)
        warn(best->remark);
    const bool isOwn = field && std::ranges::any_of(field->facts, [&](const GridFact& own) { return &own == best; });
    return {nodeOf(*best), isAssumed ? "assumed cell sizes" : std::string_view(best->remark), isOwn};
}

KnownGrid::Found KnownGrid::on(GridQuantity what, const Grid& grid, const Variable* field)
{
    Found found = nearest(what, grid, field);
    if (found)
        found.node = m_graph.place(found.node, grid);
    return found;
}

const Dimension* KnownGrid::dualOf(const Dimension& dim)
{
    if (dim.isResampled())
        return m_graph.intern(dim.dual());
    for (const Variable& variable : m_dataset.variables)
        for (const Dimension& other : variable.dims)
            if (other.key() == dim.key() && other.location != dim.location && other.interiorSize() > 1
                && std::abs(other.interiorSize() - dim.size) <= 1 && !variable.internal
                && (other.hasCoordinates() || !dim.hasCoordinates() || !variable.auxiliary))
                return m_graph.intern(other.interior());
    return m_graph.intern(dim.dual());
}

Grid KnownGrid::usualGrid(const std::vector<Role>& roles, const std::vector<GridQuantity>& facts)
{
    Grid grid;
    for (const GridQuantity what : facts)
        for (const GridFact* fact : factsOf(what, nullptr))
            if (grid.empty() && nodeOf(*fact) != noNode)
                grid = m_graph[nodeOf(*fact)].grid;
    Grid centres;
    for (const Dimension& dim : m_dataset.axes())
        if (std::ranges::count(roles, dim.role) > 0 || axisOf(grid, dim.key()))
            centres.push_back(m_graph.intern(dim.interior()));
    // As fields are stored: time, z, y, x and the cells of a mesh.
    std::ranges::stable_sort(centres, std::greater{},
                             [](const Dimension* dim) { return dim->isMesh ? -1 : static_cast<int>(dim->role); });
    return centres;
}

bool KnownGrid::mentions(GridQuantity what, const Variable* field) const
{
    return !factsOf(what, field).empty();
}

bool KnownGrid::warnOfAssumptions(GridQuantity what, const Variable* field)
{
    const std::vector<const GridFact*> facts = factsOf(what, field);
    const auto assumed = std::ranges::find_if(facts, [](const GridFact* fact) { return fact->formula.empty(); });
    if (assumed != facts.end())
        warn((*assumed)->remark);
    return assumed != facts.end();
}

bool KnownGrid::dropWarningsAfter(std::size_t count)
{
    if (m_warnings.size() == count)
        return false;
    m_warnings.resize(count);
    m_checkedForLand.clear();
    return true;
}

void KnownGrid::warnOfLand(const Variable& field)
{
    if (!mentions(GridQuantity::Land, &field) || !m_checkedForLand.insert(&field).second
        || std::ranges::none_of(field.dims, &Dimension::isHorizontal) || isComplex(field.source->type()))
        return;
    Box firstLevel = wholeBox(field.source->shape());
    for (std::size_t dim = 0; dim < field.dims.size(); ++dim) {
        constexpr Index widestSample = 2048;
        firstLevel[field.storageAxis(dim)].end
            = std::min(field.dims[dim].size, field.dims[dim].isHorizontal() ? widestSample : 1);
    }
    if (std::ranges::none_of(field.source->readDoubles(firstLevel), [](double value) { return std::isnan(value); }))
        warnOfAssumptions(GridQuantity::Land, &field);
}

const Variable* anchorOf(const Node& node)
{
    const auto merit = [&](const Variable* field) {
        const bool sitsHere = std::ranges::all_of(field->dims, [&](const Dimension& dim) {
            const Dimension* own = axisOf(node.grid, dim.key());
            return !own || own->location == dim.location;
        });
        return std::pair(!field->auxiliary, sitsHere);
    };
    return node.fields.empty() ? nullptr : *std::ranges::max_element(node.fields, {}, merit);
}

} // namespace halocline
