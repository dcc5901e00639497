// The part of Quantities that applies functions and operators.
#include "compute/field/dates.h"
#include "compute/formula/quantities.h"
#include "compute/formula/seawater.h"

#include <algorithm>
#include <cmath>

namespace halocline {
namespace {

constexpr int largestExpandedPower = 8;

const std::map<std::string, Role> derivativeRoles{{"ddx", Role::X}, {"ddy", Role::Y}, {"ddz", Role::Z}};

/// Of a length or a speed. One with no units is taken as it is.
NodeId inMetresAndSeconds(Graph& graph, NodeId id)
{
    const Units& units = graph[id].units;
    for (const char* time : {"1", "s", "sec", "second", "seconds", "min", "h", "hour", "d", "day"})
        if (const auto metres = (units * Units(time)).inMetres())
            return graph.apply(Op::Multiply, {id, graph.constant(*metres / secondsIn(time).value_or(1))},
                               Units(secondsIn(time) ? "m s-1" : "m"));
    if (!units.text().empty() && units != Units::one())
        throw UsageError("si takes a length or a speed, and its operand is in {}.", units.text());
    return id;
}

} // namespace

Names Quantities::functionNames()
{
    Names names{"ddx", "ddy", "ddz", "ddt", "si", "curl", "div", "content", "seawater_density", "real", "imag"};
    std::ranges::copy(ColumnFunctions::names(), std::back_inserter(names));
    for (const Operation& entry : operations())
        if (!entry.name.empty())
            names.emplace_back(entry.name);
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
    const int arity = op != Op::Constant ? operation(op).arity : takesFlow ? 2 : function == "seawater_density" ? 3 : 1;
    if (std::ssize(args) != arity)
        throw UsageError("{} takes {} argument{}, not {}.", function, arity, arity == 1 ? "" : "s", args.size());
    if (function == "pow")
        return power(args[0], args[1]);
    if (op != Op::Constant)
        return m_graph.apply(op, args);
    if (function == "mean")
        return m_graph.meanOf(prime(args[0], m_scope.primeAxes));
    if (function == "ddt")
        return timeDerivative(m_grid, args[0]);
    if (function == "si")
        return inMetresAndSeconds(m_graph, args[0]);
    if (function == "content")
        return m_resampling.content(args[0]);
    if (function == "seawater_density")
        return densityOf(args);
    if (takesFlow)
        return (function == "curl" ? curl : divergence)(m_grid, args[0], args[1]);
    if (derivativeRoles.contains(function))
        return differentiated(args[0], derivativeRoles.at(function));
    return function == "real" ? args[0] : m_graph.apply(Op::Multiply, {args[0], m_graph.constant(0)});
}

NodeId Quantities::densityOf(const std::vector<NodeId>& args)
{
    const auto says = [&](NodeId id, std::string_view kind) {
        const Variable* field = anchorOf(m_graph[id]);
        return field
               && lowerCase(field->description + field->attributes.text("standard_name")).find(kind)
                      != std::string::npos;
    };
    if (m_insideReadyMade && !(says(args[0], "absolute") && says(args[1], "conservative")))
        m_grid.warn(
            "Density takes the file's salinity as Absolute Salinity in g/kg, and its temperature as Conservative "
            "Temperature in °C. If they are others, convert them in seawater_density(S, T, p).");
    const bool inKelvin = m_insideReadyMade && m_graph[args[1]].units == Units("K");
    return seawaterDensity(m_graph, args[0],
                           inKelvin ? m_graph.apply(Op::Subtract, {args[1], m_graph.constant(273.15)}) : args[1],
                           args[2]);
}

NodeId Quantities::differentiated(NodeId operand, Role role)
{
    const Vertical vertical = m_insideReadyMade && role == Role::Z ? Vertical::MetresUpward : Vertical::AsStored;
    const std::tuple key(operand, role, vertical);
    if (m_graph[operand].kind == Term::Kind::Mean && contains(m_scope.primeAxes, nameOf(role)))
        m_grid.warn(fmt::format(
            "A mean is differentiated along {0}, which it is averaged over, so that gives 0. Leave {0} out of "
            "--primes-about, as in --primes-about x,y.",
            nameOf(role)));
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
