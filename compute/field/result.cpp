#include "compute/field/result.h"

#include <algorithm>
#include <cmath>

namespace halocline {
namespace {

constexpr double unlike = std::numeric_limits<double>::infinity();

double relativeDifference(const Values& a, const Values& b)
{
    if (a.size() != b.size())
        return unlike;
    double scale = 0;
    double difference = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        if (std::isfinite(a[i]) && std::isfinite(b[i])) {
            scale = std::max({scale, std::abs(a[i]), std::abs(b[i])});
            difference = std::max(difference, std::abs(a[i] - b[i]));
        } else if (a[i] != b[i] && !(std::isnan(a[i]) && std::isnan(b[i]))) {
            return unlike;
        }
    }
    return scale == 0 ? 0 : difference / scale;
}

} // namespace

ResultAxis resultAxis(const Dimension& interior, Range range)
{
    ResultAxis axis{.name = interior.key(),
                    .role = interior.role,
                    .location = interior.location,
                    .first = interior.first + range.begin,
                    .units = interior.nodes.empty() ? "" : interior.units,
                    .hasCoordinates = !interior.nodes.empty(),
                    .downward = interior.downward,
                    .periodic = interior.isPeriodic() && range.size() == interior.size,
                    .caption = interior.caption};
    for (Index i = range.begin; i < range.end; ++i)
        axis.values.push_back(interior.node(i));
    return axis;
}

Shape Column::shape() const
{
    Shape shape(axes.size());
    std::ranges::transform(axes, shape.begin(), &ResultAxis::size);
    return shape;
}

Values Column::doubles() const
{
    if (!part)
        return values;
    Values widened(product(part->array->shape()));
    for (Index index = 0; index < std::ssize(widened); ++index)
        widened[index] = part->at(index);
    return widened;
}

Column Column::inInputOrder() const
{
    Column array = *this;
    std::vector<Index> order = combinedOffsets({Walk(std::ssize(inputPlaces), 0, 1)});
    std::ranges::sort(order, {}, [&](Index axis) { return inputPlaces[axis]; });
    std::vector<Walk> walks;
    for (const Index axis : order) {
        array.axes[walks.size()] = axes[axis];
        walks.emplace_back(axes[axis].size(), 0, denseStrides(shape())[axis]);
    }
    if (!walks.empty())
        array.values = gathered(std::move(array.values), walks);
    array.inputPlaces.clear();
    return array;
}

std::string Result::caption() const
{
    std::string text = method + (method.empty() || selections.empty() ? "" : " at ") + join(selections);
    if (!method.empty())
        text[0] = static_cast<char>(std::toupper(text[0]));
    return text;
}

const Column& Result::column(std::string_view name) const
{
    Names names;
    for (const Column& column : columns) {
        if (column.name == name)
            return column;
        names.push_back(column.name);
    }
    throw UsageError("The result has no column '{}'. It has: {}.", name, listed(names));
}

double largestDifference(const Result& a, const Result& b)
{
    if (a.columns.size() != b.columns.size())
        return unlike;
    double largest = 0;
    for (std::size_t i = 0; i < a.columns.size(); ++i)
        // These are ratios of the other columns, and mere rounding where the power is.
        if (a.columns[i].statistic != "coherence" && a.columns[i].statistic != "phase")
            largest = std::max(largest, relativeDifference(a.columns[i].doubles(), b.columns[i].doubles()));
    return largest;
}

} // namespace halocline
