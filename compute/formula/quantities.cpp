// What names, functions and operators mean. Primes, masks and weights are in quantities_means.cpp.
#include "compute/formula/quantities.h"

#include "compute/core/scoped_value.h"
#include "compute/formula/cell_sizes.h"

#include <boost/scope/defer.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace halocline {
namespace {

constexpr std::size_t maxDefinitionNesting = 64;
constexpr int largestExpandedPower = 8;

const std::map<std::string, Role> derivativeRoles{{"ddx", Role::X}, {"ddy", Role::Y}, {"ddz", Role::Z}};
const std::map<std::string, double> constants{{"pi", std::numbers::pi}, {"π", std::numbers::pi}, {"nan", gap}};

bool takesComplex(const Syntax& syntax)
{
    return syntax.kind == Syntax::Kind::Call && syntax.args.size() == 1
           && contains({"real", "imag", "abs"}, syntax.text);
}

} // namespace

Quantities::Quantities(const Dataset& dataset, Scope scope)
    : m_dataset(dataset)
    , m_scope(std::move(scope))
    , m_grid(dataset, m_graph, [this](const std::string& formula) { return ofGrid(formula); })
    , m_cellWeights(m_grid, m_scope.halfWalls)
{
    std::ranges::copy(readyMadeQuantities(), std::back_inserter(m_scope.library));
}

Names Quantities::functionNames()
{
    Names names{"ddx", "ddy", "ddz", "curl", "div", "mean", "real", "imag"};
    for (const Operation& entry : operations())
        if (!entry.name.empty())
            names.emplace_back(entry.name);
    return names;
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
    for (const Syntax& syntax : formula.nodes) {
        std::vector<NodeId> args;
        for (const std::size_t arg : syntax.args)
            args.push_back(built[arg]);
        try {
            built.push_back(buildNode(formula, syntax, args));
        } catch (const FormulaError&) {
            throw;
        } catch (const UsageError& error) {
            if (formula.nodes.size() == 1)
                throw;
            throw FormulaError(text, syntax.offset, error.what());
        }
    }
    return built.back();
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
    return args[0] == noNode ? complexPart(syntax.text, *complexField(formula.nodes[syntax.args[0]]))
                             : called(syntax.text, args);
}

NodeId Quantities::ofGrid(const std::string& formula)
{
    const ScopedValue inside(m_insideGrid, true);
    return buildFormula(formula);
}

NodeId Quantities::named(const std::string& name)
{
    NodeId id = m_insideGrid ? noNode : defined(m_scope.definitions, name, false);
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
    for (const Dimension& dim : m_dataset.axes())
        if (dim.answersTo(name))
            return m_graph.coordinate(m_graph.intern(dim.interior()));
    return noNode;
}

NodeId Quantities::namedBesideFields(const std::string& name)
{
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
        try {
            const ScopedValue inside(m_insideReadyMade, definition.isReadyMade);
            if (!m_built.contains(key))
                m_built.emplace(key, buildFormula(definition.text));
            return m_built.at(key);
        } catch (const UsageError&) {
            if (!mayFail)
                throw;
            m_unfit.insert(definition.text);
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
        if (!taken && definition.name.size() > 1 && defined({definition}, definition.name, true) != noNode)
            fitting.push_back(definition);
    }
    return fitting;
}

Names Quantities::knownNames() const
{
    Names names = m_dataset.fieldNames();
    for (const auto* definitions : {&m_scope.definitions, &m_scope.library})
        for (const Definition& definition : *definitions)
            names.push_back(definition.name);
    return names;
}

NodeId Quantities::complexPart(const std::string& function, const Variable& variable)
{
    if (function != "abs")
        return field(variable, function == "imag" ? 1 : 0);
    return m_graph.apply(functionNamed("hypot"), {field(variable, 0), field(variable, 1)});
}

NodeId Quantities::called(const std::string& function, const std::vector<NodeId>& args)
{
    if (!contains(functionNames(), function))
        throw UsageError("There is no function '{}'.{} The functions are: {}.", function,
                         suggestion(function, functionNames()), join(functionNames()));
    const Op op = functionNamed(function);
    const bool takesFlow = function == "curl" || function == "div";
    const int arity = op != Op::Constant ? operation(op).arity : takesFlow ? 2 : 1;
    if (std::ssize(args) != arity)
        throw UsageError("{} takes {} argument{}, not {}.", function, arity, arity == 1 ? "" : "s", args.size());
    if (function == "pow")
        return power(args[0], args[1]);
    if (op != Op::Constant)
        return m_graph.apply(op, args);
    if (function == "mean")
        return m_graph.meanOf(prime(args[0], m_scope.primeAxes));
    if (takesFlow)
        return (function == "curl" ? curl : divergence)(m_grid, args[0], args[1]);
    if (derivativeRoles.contains(function))
        return differentiated(args[0], derivativeRoles.at(function));
    return function == "real" ? args[0] : m_graph.apply(Op::Multiply, {args[0], m_graph.constant(0)});
}

NodeId Quantities::differentiated(NodeId operand, Role role)
{
    const Vertical vertical = m_insideReadyMade && role == Role::Z ? Vertical::MetresUpward : Vertical::AsStored;
    const std::tuple key(operand, role, vertical);
    try {
        if (!m_derivatives.contains(key))
            m_derivatives.emplace(key, derivative(m_grid, operand, role, vertical));
    } catch (const UsageError& error) {
        m_obstacle = m_insideReadyMade ? error.what() : m_obstacle;
        throw;
    }
    return m_derivatives.at(key);
}

NodeId Quantities::operated(const std::string& symbol, const std::vector<NodeId>& args)
{
    const auto negated = [&](NodeId id) { return m_graph.apply(Op::Equal, {id, m_graph.constant(0)}); };
    if (symbol == "'")
        return prime(args[0], m_scope.primeAxes);
    if (symbol == "not")
        return negated(args[0]);
    if (args.size() == 1)
        return m_graph.apply(Op::Multiply, {args[0], m_graph.constant(-1)});
    if (symbol == "^")
        return power(args[0], args[1]);
    if (symbol == "+" || symbol == "-")
        return m_graph.apply(symbol == "+" ? Op::Add : Op::Subtract, args);
    const Grid grid = m_graph.gridOf(args);
    if (symbol == "and" || symbol == "or")
        return m_graph.apply(symbol == "and" ? Op::Min : Op::Max, {truthOn(args[0], grid), truthOn(args[1], grid)});
    // Placed first, so that swapping the operands of > cannot change where the result sits.
    const NodeId left = m_graph.place(args[0], grid);
    const NodeId right = m_graph.place(args[1], grid);
    if (symbol == "==" || symbol == "!=") {
        const NodeId equal = m_graph.apply(Op::Equal, {left, right});
        return symbol == "==" ? equal : negated(equal);
    }
    const Op op = symbol.ends_with('=') ? Op::LessEqual : Op::Less;
    return symbol.starts_with('<') ? m_graph.apply(op, {left, right}) : m_graph.apply(op, {right, left});
}

/// Small whole powers become products, which are exact, fast, and polynomial in primes.
NodeId Quantities::power(NodeId base, NodeId exponent)
{
    const auto value = m_graph.constantOf(exponent);
    if (value && *value >= 1 && *value <= largestExpandedPower && *value == std::round(*value)) {
        const int whole = static_cast<int>(*value);
        if (whole == 1)
            return base;
        const NodeId root = power(base, m_graph.constant(whole % 2 == 0 ? whole >> 1 : whole - 1));
        return m_graph.apply(Op::Multiply, {root, whole % 2 == 0 ? root : base});
    }
    const Units& units = m_graph[base].units;
    const Units raised = value ? units.power(*value) : units == Units::one() ? units : Units();
    return m_graph.apply(functionNamed("pow"), {base, exponent}, raised);
}

} // namespace halocline
