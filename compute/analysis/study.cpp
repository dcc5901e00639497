#include "compute/analysis/study.h"

#include "compute/analysis/new_axes.h"
#include "compute/field/dates.h"

#include <algorithm>

namespace halocline {
namespace {

/// Those of --define, and the quantities of the form `name = formula`.
std::vector<Definition> definitionsIn(const Dataset& dataset, const Request& request)
{
    std::vector<Definition> definitions;
    for (const Names* texts : {&request.quantities, &request.definitions}) {
        for (const std::string& text : *texts) {
            const std::string name = dataset.find(text) ? "" : parseFormula(text).name;
            const auto earlier = std::ranges::find(definitions, name, &Definition::name);
            if (name.empty() && texts == &request.definitions)
                throw UsageError("--define {} must have the form NAME=FORMULA.", text);
            if (earlier != definitions.end() && earlier->text != text)
                throw UsageError("'{}' is defined twice: as {} and as {}.", name, earlier->text, text);
            if (!name.empty())
                definitions.push_back({name, text, ""});
        }
    }
    return definitions;
}

std::string keyOfSamples(const Dataset& dataset, const Request& request)
{
    if (!request.samples.empty())
        return dataset.axisKey(request.samples);
    if (!dataset.sampleFiles.empty())
        return "sample";
    // The groups of an ensemble may be a text coordinate, which tells its axis.
    for (const LabelledTexts& texts : request.groups.empty() ? dataset.texts : std::vector<LabelledTexts>()) {
        const std::string name = texts.path.substr(texts.path.rfind('/') + 1);
        const bool isUsed = contains(request.columns, name) || request.model->find(name) >= 0;
        if (isUsed && dataset.hasDimension(texts.dimension))
            return dataset.axisKey(texts.dimension);
    }
    return "time";
}

} // namespace

Study::Study(const Dataset& dataset, const Request& request, Engine& engine)
    : m_dataset(dataset)
    , m_request(request)
    , m_engine(engine)
    , m_selection(dataset, axisChoices(request))
    , m_surveyor(std::make_unique<DataSurveyor>(*this, request))
    , m_formulas(dataset, scopeOf(dataset, request, m_surveyor.get()))
    , m_means(engine, m_formulas, m_selection)
{
    for (const AxisChoice& choice : request.path.isGiven() ? axisChoices(request) : std::vector<AxisChoice>())
        if (dataset.axisKey(choice.axis) == "y")
            throw UsageError("--select {} does not fit --path, which makes one axis, distance, of x and y.",
                             choice.text());
}

Study::Quantity Study::quantity(const std::string& text)
{
    const NodeId node = m_formulas.resampled(m_formulas.build(text));
    requireDistinctPoints(graph()[node]);
    return {m_formulas.heading(text), {node, m_selection.on(graph()[node].grid)}};
}

Study::Quantity Study::companion(const std::string& text)
{
    const Patch host = quantity(m_request.onPointsOf).patch;
    const Grid grid = graph()[host.node].grid;
    const NodeId placed = m_formulas.placedWithin(m_formulas.verticalCoordinate(text), grid, text);
    return {m_formulas.heading(text), {graph().broadcast(placed, grid), host.region}};
}

void Study::requireDistinctPoints(const Node& node) const
{
    const bool averages = m_request.analysis != Analysis::Field && requestOption(m_request.analysis, "over");
    const Names averaged = averages ? averagedAxes(m_dataset, m_request) : Names();
    // Each sample of an F map counts in its test, and each voxel in its corrections.
    for (const Dimension* dim : node.grid)
        if (contains(averaged, dim->key()) || m_request.analysis == Analysis::Fmap)
            m_selection.requireDistinct(*dim);
}

Pass Study::pass(const Patch& patch, const Names& reduced, const Names& whole)
{
    m_means.resolve(std::vector{patch});
    return {m_engine, graph(), m_means.known(), Domain::of(graph(), patch, reduced, whole)};
}

std::vector<Study::Quantity> Study::quantities()
{
    if (!m_request.onPointsOf.empty())
        return {companion(m_request.quantities.at(0))};
    std::vector<Quantity> all;
    for (const std::string& text : m_request.quantities.empty() ? Names{onlyField(m_dataset)} : m_request.quantities)
        all.push_back(quantity(text));
    return all;
}

NodeId Study::keep(NodeId node)
{
    const Grid& grid = graph()[node].grid;
    const NodeId mask = m_formulas.mask(grid, graph()[node].consumed);
    if (m_request.where.empty())
        return mask;
    const NodeId condition = m_formulas.condition(m_request.where, grid);
    return mask == noNode ? condition : graph().apply(Op::Min, {mask, condition});
}

NodeId Study::kept(NodeId node)
{
    const NodeId condition = keep(node);
    return condition == noNode ? node : graph().apply(Op::Keep, {node, condition});
}

std::vector<Dimension> Study::keptAxes(const Patch& patch, const Names& consumed) const
{
    const Grid& grid = m_formulas.graph()[patch.node].grid;
    std::vector<Dimension> axes;
    for (std::size_t dim = 0; dim < grid.size(); ++dim)
        if (!contains(consumed, grid[dim]->key()) && !m_selection.drops(grid[dim]->key()))
            axes.push_back(resultAxis(*grid[dim], patch.region[dim]));
    return axes;
}

void Study::describePlace(const Quantity& quantity, std::map<std::string, Names>& quantitiesAt, Result& result) const
{
    const Node& node = m_formulas.graph()[quantity.patch.node];
    for (std::size_t i = 0; i < node.grid.size(); ++i) {
        const Dimension& dim = *node.grid[i];
        const Indices& taken = quantity.patch.region[i];
        // Listed voxels are no longer evenly spaced.
        if (dim.isSpatial() && (taken.isList() || dim.isResampled()) && m_request.analysis != Analysis::Field)
            result.geometry.reset();
        if (dim.isSpatial() && result.geometry)
            result.geometry->origin[static_cast<std::size_t>(dim.role)] = dim.first + taken.at(0);
        if (m_selection.drops(dim.key())) {
            const Label place = placeOn(dim, taken.at(0), dim.title());
            if (!quantitiesAt.contains(place.plain))
                result.report.selections.push_back(place);
            quantitiesAt[place.plain].push_back(quantity.heading);
        }
        if (const auto warning = m_selection.warning(dim))
            addOnce(result.warnings, *warning);
        if (const auto note = m_selection.note(dim))
            addOnce(result.notes, *note);
    }
    if (const std::string place = describe(node.grid);
        std::ranges::count(node.fields, false, &Variable::auxiliary) > 1 && !place.empty() && node.consumed.empty())
        result.notes.push_back(fmt::format("{} sits at {}.", quantity.heading, place));
}

void Study::describePrimes(const Quantity& quantity, Result& result) const
{
    const Node& node = m_formulas.graph()[quantity.patch.node];
    if (!node.hasPrime)
        return;
    result.report.hasPrimes = true;
    const Names& axes = m_formulas.scope().primeAxes;
    Names spanned;
    for (const std::string& key : axes)
        if (const int axis = findAxis(node.grid, key); axis >= 0 && quantity.patch.region[axis].size() > 1)
            spanned.push_back(key);
    addOnce(result.notes, fmt::format("Primes are about the mean over {}.", join(axes)));
    if (spanned.empty())
        result.warnings.push_back(fmt::format("The primes of {} are about one point only along {}, where variances and "
                                              "fluxes are 0. If the file holds averages, take its own.",
                                              quantity.heading, join(axes)));
    const auto isFlat = [&](const std::string& key) {
        return findAxis(node.grid, key) < 0 || node.grid[findAxis(node.grid, key)]->size == 1;
    };
    if (spanned == Names{"time"} && isFlat("x") && isFlat("y") && (contains(axes, "x") || contains(axes, "y")))
        result.warnings.push_back(
            fmt::format("The primes of {} are about one point only along x and y, so it holds just the change of the "
                        "mean flow in time. If the file holds averages, take its own.",
                        quantity.heading));
    if (!m_request.primesAbout.isGiven() && spanned.size() > 1 && std::erase(spanned, "time") > 0)
        addOnce(result.notes,
                fmt::format("Primes include the change of that mean in time. To leave it out, give --primes-about {}.",
                            join(spanned, ",")));
}

void Study::warnOfGuessedRoles(const Quantity& quantity, Result& result) const
{
    // A request that names the file's own dimensions rests on no role.
    const auto isRole = [](const std::string& axis) { return roleNamed(axis).has_value(); };
    const bool averagesByRole = requestOption(m_request.analysis, "over")
                                && (!m_request.over.isGiven() || std::ranges::any_of(*m_request.over, isRole));
    if (!averagesByRole && std::ranges::none_of(*m_request.along, isRole))
        return;
    Names guesses;
    for (const Dimension* dim : m_formulas.graph()[quantity.patch.node].grid)
        if (dim->roleGuessed && dim->size > 1)
            guesses.push_back(fmt::format("{} as {}", dim->name, dim->key()));
    if (!guesses.empty())
        addOnce(result.warnings, fmt::format("The file does not say what its axes are, so they are taken by position: "
                                             "{}. Give their roles with --axes.",
                                             join(guesses)));
}

void Study::warnOfSelectedLevels(const Quantity& quantity, Result& result) const
{
    const Node& node = m_formulas.graph()[quantity.patch.node];
    const std::vector<Dimension> axes = m_dataset.axes();
    const auto z = std::ranges::find(axes, Role::Z, &Dimension::role);
    for (const AxisChoice& choice : z == axes.end() ? std::vector<AxisChoice>() : axisChoices(m_request)) {
        if (m_dataset.axisKey(choice.axis) != z->key())
            continue;
        const auto isBeyond = [&](const std::optional<AxisChoice::Bound>& end) {
            return end && end->isCoordinate
                   && std::abs(end->value) > std::max(std::abs(z->node(0)), std::abs(z->node(z->size - 1))) + 1;
        };
        if (!m_formulas.scope().levels.quantity.empty()) {
            if (contains(node.consumed, "z") && !axisOf(node.grid, "z") && !node.hasPrime)
                addOnce(result.warnings,
                        fmt::format("--select {} chooses among the new levels, and {} covers the model's whole column. "
                                    "--mask limits that, as in --mask \"depth < 50\".",
                                    choice.text(), quantity.heading));
        } else if (m_formulas.grid().mentions(GridQuantity::Height, nullptr) && !Units(z->units).inMetres()
                   && (isBeyond(choice.from) || isBeyond(choice.to))) {
            addOnce(
                result.warnings,
                fmt::format("--select {} counts model levels, and not metres. For those, give --levels, --layers, or "
                            "--mask \"depth < 50\".",
                            choice.text()));
        }
    }
}

Result Study::result(const std::vector<Quantity>& quantities) const
{
    Result result{{.name = m_dataset.name,
                   .format = "Halocline result",
                   .warnings = m_dataset.warnings,
                   .fastestFirst = m_dataset.fastestFirst,
                   .geometry = m_dataset.geometry},
                  {.analysis = m_request.analysis}};
    std::map<std::string, Names> quantitiesAt;
    for (const Quantity& quantity : quantities) {
        describePlace(quantity, quantitiesAt, result);
        describePrimes(quantity, result);
        warnOfGuessedRoles(quantity, result);
        warnOfSelectedLevels(quantity, result);
    }
    for (const auto& [place, typeset] : result.report.selections)
        if (quantitiesAt[place].size() < quantities.size())
            result.notes.push_back(fmt::format("At {}: {}.", place, join(quantitiesAt[place])));
    if (!m_formulas.weightReasons().empty())
        result.notes.push_back(fmt::format("Weighted by {}.", join(m_formulas.weightReasons(), " and ")));
    result.foundFiles = m_dataset.foundFiles;
    std::ranges::copy(m_dataset.gridNotes, std::back_inserter(result.notes));
    std::ranges::copy(m_formulas.grid().notes(), std::back_inserter(result.notes));
    std::ranges::copy(m_formulas.grid().warnings(), std::back_inserter(result.warnings));
    return result;
}

Names transformedAxes(const Dataset& dataset, const Request& request)
{
    return dataset.axisKeys(*request.along);
}

Names averagedAxes(const Dataset& dataset, const Request& request)
{
    const Names transformed = transformedAxes(dataset, request);
    Names axes = dataset.axisKeys(*request.over);
    for (const std::string& key : axes)
        if (contains(transformed, key))
            throw UsageError("Axis {} cannot be both transformed and averaged.", key);
    for (const Dimension& dim : request.over.isGiven() ? std::vector<Dimension>() : dataset.axes())
        if (dim.isHorizontal() && !contains(transformed, dim.key()) && !request.path.isGiven())
            axes.push_back(dim.key());
    if (request.path.isGiven())
        std::erase(axes, "y");
    return axes;
}

std::string onlyField(const Dataset& dataset)
{
    if (std::ranges::count(dataset.variables, false, &Variable::auxiliary) > 1)
        throw UsageError("{} holds several fields, so name one with -v. They are: {}.", dataset.name,
                         listed(dataset.fieldNames()));
    return dataset.fieldNames().front();
}

const Dimension& sampleAxisOf(const Dataset& dataset, const Request& request, const Grid& grid)
{
    const std::string key = keyOfSamples(dataset, request);
    const int axis = findAxis(grid, key);
    if (grid.empty() || (axis < 0 && !request.samples.empty()))
        throw UsageError("The quantity has no axis {} to take samples from.", key);
    return *grid[std::max(axis, 0)];
}

Scope scopeOf(const Dataset& dataset, const Request& request, Surveyor* surveyor)
{
    Names usual = transformedAxes(dataset, request);
    std::ranges::copy(averagedAxes(dataset, request), std::back_inserter(usual));
    const bool hasSamples = request.analysis == Analysis::Fmap && !request.primesAbout.isGiven();
    return {.primeAxes = request.primesAbout.isGiven() ? dataset.axisKeys(*request.primesAbout) : usual,
            .mask = request.mask,
            .weights = request.weights.empty() ? "auto" : request.weights,
            .halfWalls = *request.walls == Walls::Half,
            .definitions = definitionsIn(dataset, request),
            .library = request.library.empty() ? std::vector<Definition>() : readDefinitions(request.library),
            .levels = request.layers.isGiven() ? *request.layers : *request.levels,
            .levelsAreLayers = request.layers.isGiven(),
            .path = *request.path,
            .sampleAxis = hasSamples ? keyOfSamples(dataset, request) : "",
            .surveyor = surveyor};
}

} // namespace halocline
