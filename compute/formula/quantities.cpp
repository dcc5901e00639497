// Walks a formula and finds what its names mean. Functions and operators are in quantities_operations.cpp, and primes,
// masks and weights in quantities_means.cpp.
#include "compute/formula/quantities.h"

#include "compute/core/scoped_value.h"
#include "compute/formula/cell_sizes.h"

#include <boost/scope/defer.hpp>

#include <algorithm>
#include <numbers>

namespace halocline {
namespace {

constexpr std::size_t maxDefinitionNesting = 64;

const std::map<std::string, double> constants{{"pi", std::numbers::pi}, {"π", std::numbers::pi}, {"nan", gap}};

bool takesComplex(const Syntax& syntax)
{
    return syntax.kind == Syntax::Kind::Call && syntax.args.size() == 1
           && contains({"real", "imag", "abs"}, syntax.text);
}

/// Marks the parts of a formula that name axes, and so have no values.
std::vector<bool> axisArgumentsOf(const Formula& formula)
{
    std::vector<bool> isAxis(formula.nodes.size());
    for (std::size_t i = isAxis.size(); i-- > 0;) {
        const Syntax& syntax = formula.nodes[i];
        for (std::size_t position = 0; position < syntax.args.size(); ++position)
            isAxis[syntax.args[position]]
                = isAxis[i]
                  || (syntax.kind == Syntax::Kind::Call && ColumnFunctions::takesAxisAt(syntax.text, position));
    }
    return isAxis;
}

AxisArgument axisArgument(const Formula& formula, const Syntax& syntax)
{
    const bool isReversed = syntax.kind == Syntax::Kind::Operator && syntax.text == "-" && syntax.args.size() == 1;
    const Syntax& name = isReversed ? formula.nodes[syntax.args[0]] : syntax;
    if (name.kind != Syntax::Kind::Name)
        throw UsageError("One of its arguments must name an axis, such as z or -z.");
    return {name.text, isReversed};
}

} // namespace

Quantities::Quantities(const Dataset& dataset, Scope scope)
    : m_dataset(dataset)
    , m_scope(std::move(scope))
    , m_grid(dataset, m_graph, [this](const std::string& formula) { return ofGrid(formula); })
    , m_cellWeights(m_grid, m_scope.halfWalls)
    , m_resampling(m_grid, m_scope, [this](const std::string& text) { return verticalCoordinate(text); })
    , m_columns(*this)
{

    // A model's own hide the general ones.
    const std::vector<Definition> own = parseDefinitions(dataset.quantities, dataset.name);
    for (const Definition& definition : own)
        m_scope.library.emplace_back(definition).isReadyMade = true;
    for (const Definition& definition : readyMadeQuantities())
        if (std::ranges::count(own, definition.name, &Definition::name) == 0)
            m_scope.library.push_back(definition);
}

std::string Quantities::heading(const std::string& text) const
{
    const std::string name = m_dataset.find(text) ? "" : parseFormula(text).name;
    return name.empty() ? text : name;
}

NodeId Quantities::build(const std::string& text)
{
    const bool redefined = std::ranges::count(m_scope.definitions, text, &Definition::name) > 0;
    return m_dataset.find(text) && !redefined ? named(text) : buildFormula(text);
}

NodeId Quantities::buildFormula(const std::string& text)
{
    const Formula formula = parseFormula(text);
    // While `T = T + 300` is expanded, T means the field.
    m_expanding.push_back(formula.name);
    BOOST_SCOPE_DEFER[&]
    {
        m_expanding.pop_back();
    };
    if (m_expanding.size() > maxDefinitionNesting)
        throw UsageError("Definitions build on each other more than {} deep.", maxDefinitionNesting);
    std::vector<NodeId> built;
    const std::vector<bool> isAxis = axisArgumentsOf(formula);
    for (const Syntax& syntax : formula.nodes) {
        std::vector<NodeId> args;
        for (const std::size_t arg : syntax.args)
            args.push_back(built[arg]);
        try {
            built.push_back(isAxis[built.size()] ? noNode : buildNode(formula, syntax, args));
        } catch (const FormulaError&) {
            throw;
        } catch (const UsageError& error) {
            if (formula.nodes.size() == 1)
                throw;
            throw FormulaError(text, syntax.offset, error.what());
        }
    }
    return formula.units.empty() ? built.back() : m_graph.inUnits(built.back(), Units(formula.units));
}

NodeId Quantities::buildNode(const Formula& formula, const Syntax& syntax, const std::vector<NodeId>& args)
{
    const auto complexField = [&](const Syntax& name) {
        const Variable* variable = name.kind == Syntax::Kind::Name ? m_dataset.find(name.text) : nullptr;
        return variable && isComplex(variable->source->type()) ? variable : nullptr;
    };
    switch (syntax.kind) {
    case Syntax::Kind::Number: return m_graph.constant(syntax.number);
    case Syntax::Kind::Operator: return operated(syntax.text, args);
    case Syntax::Kind::Product: return multiplied(args, syntax.text);
    case Syntax::Kind::Name: {
        // A call on one operand directly follows it.
        const bool unwrapped = &syntax != &formula.nodes.back() && takesComplex(*(&syntax + 1));
        return unwrapped && complexField(syntax) ? noNode : named(syntax.text);
    }
    case Syntax::Kind::Call: break;
    }
    if (contains(ColumnFunctions::names(), syntax.text) && (syntax.text != "mean" || args.size() > 1))
        return calledAlongAxes(formula, syntax, args);
    return args[0] == noNode ? complexPart(syntax.text, *complexField(formula.nodes[syntax.args[0]]))
                             : called(syntax.text, args);
}

NodeId Quantities::calledAlongAxes(const Formula& formula, const Syntax& call, const std::vector<NodeId>& args)
{
    std::vector<NodeId> values;
    std::vector<AxisArgument> axes;
    for (std::size_t position = 0; position < args.size(); ++position) {
        if (ColumnFunctions::takesAxisAt(call.text, position))
            axes.push_back(axisArgument(formula, formula.nodes[call.args[position]]));
        else
            values.push_back(args[position]);
    }
    try {
        return m_columns.call(call.text, values, axes);
    } catch (const UsageError& error) {
        m_obstacle = m_insideReadyMade ? error.what() : m_obstacle;
        throw;
    }
}

NodeId Quantities::verticalCoordinate(const std::string& text)
{
    const Variable* field = m_dataset.find(text);
    const bool isDefined = std::ranges::count(m_scope.definitions, text, &Definition::name) > 0;
    const NodeId ofGrid = isDefined || (field && field->spans(Role::Z)) ? noNode : namedBesideFields(text);
    return ofGrid == noNode ? build(text) : ofGrid;
}

NodeId Quantities::ofGrid(const std::string& formula)
{
    const ScopedValue inside(m_insideGrid, true);
    return buildFormula(formula);
}

NodeId Quantities::named(const std::string& name)
{
    NodeId id = m_insideGrid ? noNode : defined(m_scope.definitions, name, false);
    // Interpolation would cross the jump of 360°.
    if (id == noNode && !m_insideGrid && (name == "lon" || name == "longitude") && m_resampling.path()
        && m_resampling.pathIsOnSphere())
        id = m_graph.table(m_resampling.distance(), m_resampling.path()->x, Units("degrees_east"));
    if (id == noNode && m_insideReadyMade && (name == "height" || name == "depth"))
        id = namedBesideFields(name);
    if (id == noNode)
        id = namedInFile(name);
    if (id == noNode && !m_insideGrid)
        id = namedBesideFields(name);
    if (id == noNode)
        refuseName(name);
    return id;
}

NodeId Quantities::namedInFile(const std::string& name)
{
    if (m_dataset.velocity.contains(name) && (m_insideReadyMade || !m_dataset.find(name)))
        return field(m_dataset.at(m_dataset.velocity.at(name)));
    if (const Variable* variable = m_dataset.find(name)) {
        if (isComplex(variable->source->type()))
            throw UsageError("'{0}' is complex. Use real({1}), imag({1}) or abs({1}).", name, quotedName(name));
        return field(*variable);
    }
    const std::vector<Dimension> axes = m_dataset.axes();
    const auto dim = std::ranges::find_if(axes, [&](const Dimension& each) { return each.answersTo(name); });
    if (dim == axes.end())
        return noNode;
    const Units units(dim->nodeUnits());
    if (contains({"height", "depth", "pressure"}, name)
        && units.inMetres().value_or(units.inPascals().value_or(1)) != 1)
        m_grid.warn(fmt::format("As a value in a formula, {} is the file's own coordinate, in {}.", name, dim->units));
    return m_graph.coordinate(m_graph.intern(dim->interior()));
}

NodeId Quantities::namedBesideFields(const std::string& name)
{
    if (const Dimension* along = name == "distance" ? m_resampling.distance() : nullptr)
        return m_graph.table(along, along->nodes, Units(along->units));
    if (name == "curvature")
        return curvature(m_grid);
    if (constants.contains(name))
        return m_graph.constant(constants.at(name));
    if (const NodeId readyMade = defined(m_scope.library, name, true); readyMade != noNode)
        return readyMade;
    if (const auto scalar = m_dataset.scalars.find(name); scalar != m_dataset.scalars.end()) {
        const NodeId value = m_graph.constant(scalar->second.value());
        const std::string units = scalar->second.attributes.text("units");
        return units.empty() ? value : m_graph.inUnits(value, Units(units));
    }
    if (!m_gridQuantities.contains(name))
        m_gridQuantities.emplace(name, gridQuantity(m_grid, name));
    return m_gridQuantities.at(name);
}

void Quantities::refuseName(const std::string& name) const
{
    if (contains(m_expanding, name))
        throw UsageError("'{}' is defined in terms of itself.", name);
    // A name such as u is also an alias, but to the user it is simply a missing field.
    const auto unfit = std::ranges::find(m_scope.library, name, &Definition::name);
    if (unfit != m_scope.library.end() && name.size() > 1 && !m_obstacle.empty())
        throw UsageError("The ready-made {} does not fit {}. {}", unfit->text, m_dataset.name, m_obstacle);
    if (unfit != m_scope.library.end() && name.size() > 1)
        throw UsageError("The ready-made {} does not fit {}, whose fields are: {}.", unfit->text, m_dataset.name,
                         listed(m_dataset.fieldNames()));
    throw UsageError("{} has no field '{}'.{} Its fields are: {}.", m_dataset.name, name,
                     suggestion(name, knownNames()), listed(m_dataset.fieldNames()));
}

NodeId Quantities::defined(const std::vector<Definition>& definitions, const std::string& name, bool mayFail)
{
    for (const Definition& definition : definitions) {
        if (definition.name != name || contains(m_expanding, name) || (mayFail && m_unfit.contains(definition.text)))
            continue;
        const std::string key = (m_insideMask ? "mask " : "") + definition.text;
        const std::size_t warnings = m_grid.warnings().size();
        try {
            const ScopedValue inside(m_insideReadyMade, definition.isReadyMade);
            if (!m_built.contains(key))
                m_built.emplace(key, buildFormula(definition.text));
            return m_built.at(key);
        } catch (const UsageError&) {
            if (!mayFail)
                throw;
            m_unfit.insert(definition.text);
            // What it was built of may serve again, and must then warn again.
            if (m_grid.dropWarningsAfter(warnings)) {
                m_built.clear();
                m_derivatives.clear();
                m_gridQuantities.clear();
            }
        }
    }
    return noNode;
}

std::vector<Definition> Quantities::offered()
{
    std::vector<Definition> fitting;
    for (const Definition& definition : m_scope.library) {
        const bool taken
            = m_dataset.find(definition.name) || std::ranges::count(fitting, definition.name, &Definition::name) > 0;
        if (!taken && definition.name.size() > 1 && !definition.name.starts_with('_')
            && defined({definition}, definition.name, true) != noNode)
            fitting.push_back(definition);
    }
    return fitting;
}

Names Quantities::knownNames() const
{
    Names names = m_dataset.fieldNames();
    for (const auto* definitions : {&m_scope.definitions, &m_scope.library})
        for (const Definition& definition : *definitions)
            if (definitions == &m_scope.definitions
                || (definition.name.size() > 1 && !definition.name.starts_with('_')))
                names.push_back(definition.name);
    return names;
}

} // namespace halocline
