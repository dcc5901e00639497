#include "compute/formula/seawater.h"

#include <ranges>

namespace halocline {
namespace {

/// TEOS-10's 75 terms of specific volume (Roquet, Madec, McDougall and Barker 2015), by their powers of pressure,
/// temperature and salinity.
const std::vector<std::vector<std::vector<double>>> specificVolume{
    {{1.0769995862e-3, -3.1038981976e-4, 6.6928067038e-4, -8.5047933937e-4, 5.8086069943e-4, -2.1092370507e-4,
      3.1932457305e-5},
     {-1.5649734675e-5, 3.5009599764e-5, -4.3592678561e-5, 3.4532461828e-5, -1.1959409788e-5, 1.3864594581e-6},
     {2.7762106484e-5, -3.7435842344e-5, 3.5907822760e-5, -1.8698584187e-5, 3.8595339244e-6},
     {-1.6521159259e-5, 2.4141479483e-5, -1.4353633048e-5, 2.2863324556e-6},
     {6.9111322702e-6, -8.7595873154e-6, 4.3703680598e-6},
     {-8.0539615540e-7, -3.3052758900e-7},
     {2.0543094268e-7}},
    {{-6.0799143809e-5, 2.4262468747e-5, -3.4792460974e-5, 3.7470777305e-5, -1.7322218612e-5, 3.0927427253e-6},
     {1.8505765429e-5, -9.5677088156e-6, 1.1100834765e-5, -9.8447117844e-6, 2.5909225260e-6},
     {-1.1716606853e-5, -2.3678308361e-7, 2.9283346295e-6, -4.8826139200e-7},
     {7.9279656173e-6, -3.4558773655e-6, 3.1655306078e-7},
     {-3.4102187482e-6, 1.2956717783e-6},
     {5.0736766814e-7}},
    {{9.9856169219e-6, -5.8484432984e-7, -4.8122251597e-6, 4.9263106998e-6, -1.7811974727e-6},
     {-1.1736386731e-6, -5.5699154557e-6, 5.4620748834e-6, -1.3544185627e-6},
     {2.1305028740e-6, 3.9137387080e-7, -6.5731104067e-7},
     {-4.6132540037e-7, 7.7618888092e-9},
     {-6.3352916514e-8}},
    {{-1.1309361437e-6, 3.6310188515e-7, 1.6746303780e-8}, {-3.6527006553e-7, -2.7295696237e-7}, {2.8695905159e-7}},
    {{1.0531153080e-7, -1.1147125423e-7}, {3.1454099902e-7}},
    {{-1.2647261286e-8}},
    {{1.9613503930e-9}}};

NodeId polynomial(Graph& graph, const double& coefficient, std::span<const NodeId>)
{
    return graph.constant(coefficient);
}

/// By Horner's rule, in the first variable and then within each of its coefficients.
template <class Inner>
NodeId polynomial(Graph& graph, const std::vector<Inner>& coefficients, std::span<const NodeId> variables)
{
    NodeId sum = noNode;
    for (const Inner& coefficient : coefficients | std::views::reverse) {
        const NodeId term = polynomial(graph, coefficient, variables.subspan(1));
        const bool starts = sum == noNode || graph.constantOf(variables[0]) == 0.0;
        sum = starts ? term : graph.apply(Op::Add, {graph.apply(Op::Multiply, {sum, variables[0]}), term});
    }
    return sum;
}

} // namespace

NodeId seawaterDensity(Graph& graph, NodeId salinity, NodeId temperature, NodeId pressure)
{
    const Grid grid = graph.gridOf({salinity, temperature, pressure});
    const auto scaled = [&](NodeId id, double unit) {
        return graph.apply(Op::Multiply, {graph.place(id, grid), graph.constant(1 / unit)}, Units::one());
    };
    const NodeId shifted = graph.apply(Op::Add, {salinity, graph.constant(24)});
    const std::array variables{scaled(pressure, 1e4), scaled(temperature, 40),
                               graph.apply(Op::Sqrt, {scaled(shifted, 40 * 35.16504 / 35)})};
    const NodeId density = graph.apply(Op::Divide, {graph.constant(1), polynomial(graph, specificVolume, variables)});
    return graph.inUnits(density, Units("kg m-3"));
}

} // namespace halocline
