#include "widgets/figure/model_figures.h"

#include "compute/statistics/adjustment.h"
#include "compute/statistics/vectors.h"
#include "widgets/figure/slicing.h"

#include <algorithm>

namespace halocline {
namespace {

/// With more, their names would run into each other.
constexpr std::size_t mostNamedColumns = 8;

std::vector<double> unitEdges(std::size_t cells, double first)
{
    std::vector<double> edges;
    for (std::size_t edge = 0; edge <= cells; ++edge)
        edges.push_back(first + static_cast<double>(edge) - 0.5);
    return edges;
}

double meanOfPoints(const std::vector<double>& values)
{
    return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

Curve fittedLine(const Curve& dots)
{
    const double meanX = meanOfPoints(dots.x);
    const double meanY = meanOfPoints(dots.y);
    double products = 0;
    double squares = 0;
    for (std::size_t i = 0; i < dots.x.size(); ++i) {
        products += (dots.x[i] - meanX) * (dots.y[i] - meanY);
        squares += (dots.x[i] - meanX) * (dots.x[i] - meanX);
    }
    const auto [low, high] = std::ranges::minmax(dots.x);
    const auto at = [&](double x) { return meanY + products / squares * (x - meanX); };
    return {.x = {low, high}, .y = {at(low), at(high)}, .colour = dots.colour, .style = Curve::Style::Steps};
}

Curve barAtMean(const Curve& dots, int group)
{
    const double mean = meanOfPoints(dots.y);
    return {.x = {group - 0.3, group + 0.3}, .y = {mean, mean}, .colour = group, .style = Curve::Style::Steps};
}

Curve dotsOfGroup(const ModelReport& model, const Values& values, int group)
{
    Curve dots{.colour = group, .style = Curve::Style::Points};
    for (std::size_t sample = 0; sample < values.size(); ++sample) {
        if (model.groupOf[sample] != group || std::isnan(values[sample]))
            continue;
        const double scattered = group + 0.04 * static_cast<double>(std::ssize(dots.y) * 3 % 7 - 3);
        dots.x.push_back(model.slope.empty() ? scattered : model.slope[sample]);
        dots.y.push_back(values[sample]);
        dots.pointNames.push_back(model.sampleNames[sample]);
    }
    return dots;
}

} // namespace

Figure designFigure(const ModelReport& model)
{
    const std::size_t width = model.columns.size();
    const bool namesColumns = width <= mostNamedColumns;
    HeatMap map{.xEdges = unitEdges(width, namesColumns ? 0 : 1),
                .yEdges = unitEdges(model.samples.size(), 1),
                .values = Values(width * model.samples.size()),
                .scale = {"entry over its column's largest"},
                .limits = {{-1, 1}},
                .colours = "grey"};
    for (std::size_t column = 0; column < width; ++column) {
        const auto [low, high] = std::ranges::minmax(model.columns[column]);
        for (std::size_t row = 0; row < model.samples.size(); ++row)
            map.values[row * width + column]
                = low == 0 && high == 0 ? 0 : model.columns[column][row] / std::max(-low, high);
    }
    const FigureAxis across{.name = namesColumns ? "" : "column: " + listed(model.columnNames, 5),
                            .tight = true,
                            .categories = namesColumns ? model.columnNames : Names()};
    return {"",
            {{.title = "design matrix",
              .x = across,
              .y = {.name = "sample", .inverted = true, .tight = true},
              .map = map}}};
}

Figure samplesFigure(const ModelReport& model, const Variable& values)
{
    const Values adjusted = adjustedValues(model, picked(values.values(), model.samples));
    const auto groups = static_cast<int>(model.groupLabels.size());
    FigurePanel panel{.title = model.adjustedFor.empty() ? "" : "adjusted for " + listed(model.adjustedFor, 4),
                      .x = {model.slopeName},
                      .y = {typeset(values.name), values.units}};
    if (model.slope.empty())
        panel.x = {
            .name = model.groupsName, .tight = true, .covers = {-0.6, groups - 0.4}, .categories = model.groupLabels};
    for (int group = 0; group < groups; ++group) {
        Curve dots = dotsOfGroup(model, adjusted, group);
        if (dots.y.empty())
            continue;
        Curve summary = model.slope.empty() ? barAtMean(dots, group) : fittedLine(dots);
        summary.label = model.slope.empty() ? "" : model.groupLabels[group];
        panel.curves.push_back(std::move(dots));
        panel.curves.push_back(std::move(summary));
    }
    return {"", {panel}};
}

} // namespace halocline
