#include "compute/field/result.h"

#include <algorithm>
#include <cmath>

namespace halocline {
namespace {

constexpr double unlike = std::numeric_limits<double>::infinity();

double relativeDifference(const ArraySource& first, const ArraySource& second)
{
    if (first.shape() != second.shape())
        return unlike;
    double scale = 0;
    double difference = 0;
    RunReader firstReader(first);
    RunReader secondReader(second);
    for (const Box& run : runsOf(first.shape(), usualRun)) {
        const std::span a = firstReader.read(run);
        const std::span b = secondReader.read(run);
        for (std::size_t i = 0; i < a.size(); ++i) {
            if (std::isfinite(a[i]) && std::isfinite(b[i])) {
                scale = std::max({scale, std::abs(a[i]), std::abs(b[i])});
                difference = std::max(difference, std::abs(a[i] - b[i]));
            } else if (a[i] != b[i] && !(std::isnan(a[i]) && std::isnan(b[i]))) {
                return unlike;
            }
        }
    }
    return scale == 0 ? 0 : difference / scale;
}

/// Coherence and phase are ratios of other variables, and mere rounding where the power is. A complex variable is
/// there as its parts too.
bool isCompared(const Variable& variable)
{
    return variable.statistic != Statistic::Coherence && variable.statistic != Statistic::Phase
           && !isComplex(variable.source->type());
}

} // namespace

Dimension resultAxis(const Dimension& interior, const Indices& taken)
{
    const Range span = taken.span();
    Dimension axis = interior;
    axis.name = interior.title();
    axis.size = taken.size();
    axis.first += taken.at(0);
    axis.listed = taken.isList() || interior.listed;
    axis.ordered = interior.ordered && !axis.listed;
    axis.numbered = interior.numbered || (axis.listed && interior.nodes.empty());
    axis.nodes.clear();
    axis.edges.clear();
    if (axis.isPeriodic() && (axis.listed || axis.size < interior.size))
        axis.topology = Topology::Bounded;
    if (interior.nodes.empty() && !axis.listed)
        axis.firstNumber += span.begin;
    else
        for (const Index i : taken.members())
            axis.nodes.push_back(interior.node(i));
    axis.bounds.clear();
    for (const Index i : interior.bounds.empty() ? Shape() : taken.members())
        axis.bounds.insert(axis.bounds.end(), {interior.bounds[2 * i], interior.bounds[2 * i + 1]});
    axis.labels.clear();
    for (const Index i : interior.labels.empty() ? Shape() : taken.members())
        axis.labels.push_back(interior.labels[i]);
    if (!interior.edges.empty() && !axis.listed)
        axis.edges.assign(interior.edges.begin() + span.begin, interior.edges.begin() + span.end + 1);
    return axis;
}

Variable variableOf(std::string name, std::vector<Dimension> dims, Values values)
{
    SourcePtr source = memorySource(std::move(values), shapeOf(dims));
    return {.name = std::move(name), .dims = std::move(dims), .source = std::move(source)};
}

Label Report::caption() const
{
    std::string capitalised = method;
    if (!method.empty())
        capitalised[0] = static_cast<char>(std::toupper(method[0]));
    return joinLabels({capitalised, joinLabels(selections)}, " at ");
}

double largestDifference(const Dataset& a, const Dataset& b)
{
    if (a.variables.size() != b.variables.size())
        return unlike;
    double largest = 0;
    for (std::size_t i = 0; i < a.variables.size(); ++i)
        if (isCompared(a.variables[i]))
            largest = std::max(largest, relativeDifference(*a.variables[i].source, *b.variables[i].source));
    return largest;
}

} // namespace halocline
