#include "compute/field/units.h"
#include "widgets/figure/builders.h"
#include "widgets/figure/slicing.h"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>

namespace halocline {
namespace {

constexpr Index mostSpectra = 4;

FigureAxis wavenumberAxis(const ResultAxis& axis, bool log)
{
    const Units distance = Units(axis.cycle == 1 ? "cycles" : "rad") / Units(axis.units);
    return {axis.name,       axis.units, log, false, true, axis.name == "frequency" ? "period" : "wavelength",
            distance.text(), axis.cycle};
}

bool isDensity(const Column& column)
{
    return column.statistic != "coherence" && column.statistic != "phase";
}

FigureAxis densityAxis(const Column& column, const ResultAxis& k, bool premultiplied)
{
    const std::string what = fmt::format("{} of {}", column.statistic.empty() ? "power density" : column.statistic,
                                         typeset(column.quantity));
    const Units perDistance = Units(k.units) / Units(k.cycle == 1 ? "cycles" : "rad");
    if (premultiplied && isDensity(column))
        return {k.name + " × " + what, (Units(column.units) * perDistance).text()};
    return {static_cast<char>(std::toupper(what[0])) + what.substr(1), column.units, column.statistic.empty()};
}

/// Without the zero bin, which a log axis cannot show.
Column withoutZeroBin(const Column& column, bool premultiplied)
{
    Column result = column;
    const std::vector<double>& k = column.axes.back().values;
    result.axes.back().values.erase(result.axes.back().values.begin());
    result.values.clear();
    for (std::size_t i = 0; i < column.values.size(); ++i)
        if (i % k.size() > 0)
            result.values.push_back(column.values[i] * (premultiplied && isDensity(column) ? k[i % k.size()] : 1));
    return result;
}

std::optional<SlopeGuide> guideFor(const FigurePanel& panel, std::string typed)
{
    boost::replace_all(typed, "−", "-");
    if (typed.empty() || typed == "none")
        return std::nullopt;
    const Names parts = split(typed, "/");
    const double slope
        = parseNumber(parts.front()).value_or(gap) / (parts.size() == 2 ? parseNumber(parts.back()).value_or(gap) : 1);
    if (parts.size() > 2 || !(std::abs(slope) < 100))
        throw UsageError("--slope {} is not understood. Write a number or a fraction, such as -3 or -5/3.", typed);
    const std::vector<double>& k = panel.curves[0].x;
    const auto middle = std::min<std::size_t>(
        std::ranges::lower_bound(k, 1.5 * std::sqrt(k.front() * k.back())) - k.begin(), k.size() - 1);
    double highest = 0;
    for (const Curve& curve : panel.curves)
        highest = std::fmax(highest, curve.y[middle]);
    const std::string exponent
        = superscript(parts.front()) + (parts.size() == 2 ? "ᐟ" + superscript(parts.back()) : "");
    return SlopeGuide{slope, (panel.x.name == "frequency" ? "f" : "k") + exponent, k[middle], 3 * highest,
                      std::pow(k.back() / k.front(), 0.22)};
}

/// Their fall would pass for a dissipation range.
void fadeIncompleteRings(FigurePanel& panel, const ResultAxis& k)
{
    const Index complete = std::ranges::upper_bound(k.values, k.completeUpTo * (1 + 1e-9)) - k.values.begin();
    for (std::size_t i = 0, count = panel.curves.size(); i < count && complete > 0 && complete < k.size(); ++i) {
        Curve rest{.colour = panel.curves[i].colour, .style = Curve::Style::Faint};
        for (const auto part : {&Curve::x, &Curve::y}) {
            std::vector<double>& whole = panel.curves[i].*part;
            (rest.*part).assign(whole.begin() + complete - 1, whole.end());
            whole.resize(complete);
        }
        panel.curves.push_back(std::move(rest));
    }
}

FigurePanel linePanel(const Column& whole, const FigureSettings& settings)
{
    const bool premultiplied = !setting(settings, "premultiplied").empty();
    const Column column = withoutZeroBin(whole, premultiplied);
    const std::size_t along = column.axes.size() - 1;
    const ResultAxis& k = column.axes[along];
    FigurePanel panel{.x = wavenumberAxis(k, true), .y = densityAxis(column, k, premultiplied)};
    std::vector<std::size_t> others = longAxes(column);
    std::erase(others, along);
    if (wantsMap(settings, false) && !others.empty() && k.size() > 1) {
        panel.map = mapOf(column, Slicer(settings).cuts(column, {along, others.back()}, 1, panel.title)[0].index, along,
                          others.back());
        panel.map->scale = std::exchange(panel.y, figureAxis(column.axes[others.back()]));
        return panel;
    }
    for (const Cut& cut : Slicer(settings).cuts(column, {along}, mostSpectra, panel.title))
        panel.curves.push_back({.label = cut.label,
                                .x = k.values,
                                .y = lineOf(column, cut.index, along),
                                .colour = static_cast<int>(panel.curves.size())});
    if (panel.y.log)
        panel.guide = guideFor(panel, setting(settings, "slope"));
    fadeIncompleteRings(panel, k);
    return panel;
}

/// Restores the half that a one-sided density folds over, so that zero is in the middle.
Column twoSided(const Column& column)
{
    Column result = column;
    const std::vector<double>& k = column.axes.back().values;
    const Index half = std::ssize(k);
    std::vector<double>& both = result.axes.back().values;
    for (Index i = 1; i < half; ++i)
        both.insert(both.begin(), -k[i]);
    result.values.clear();
    const Shape strides = denseStrides(column.shape());
    const bool odd = column.statistic == "quadrature" || column.statistic == "phase";
    forEachIndex(result.shape(), [&](Shape index) {
        const Index bin = index.back() - (half - 1);
        for (std::size_t axis = 0; bin < 0 && axis + 1 < index.size(); ++axis)
            if (const Index size = column.axes[axis].size(); column.axes[axis].cycle > 0)
                index[axis] = (size / 2 * 2 - index[axis]) % size;
        index.back() = std::abs(bin);
        const bool doubled
            = isDensity(column) && bin != 0 && (std::abs(bin) < half - 1 || !column.axes.back().endsAtNyquist);
        result.values.push_back(column.values[offsetOf(index, strides)] * (doubled ? 0.5 : 1)
                                * (odd && bin < 0 ? -1 : 1));
    });
    return result;
}

FigurePanel planePanel(const Column& oneSided, const FigureSettings& settings)
{
    const Column column = twoSided(oneSided);
    const std::size_t x = column.axes.size() - 1;
    FigurePanel panel{.x = wavenumberAxis(column.axes[x], false), .y = wavenumberAxis(column.axes[x - 1], false)};
    panel.map = mapOf(column, Slicer(settings).cuts(column, {x, x - 1}, 1, panel.title)[0].index, x, x - 1);
    panel.map->scale = densityAxis(column, column.axes[x], false);
    return panel;
}

} // namespace

Figure spectrumFigure(const Result& result, const FigureSettings& settings)
{
    Figure figure;
    for (const Column& column : result.columns) {
        const auto transformed
            = std::ranges::count_if(column.axes, [](const ResultAxis& axis) { return axis.cycle > 0; });
        const bool cancels
            = column.axes.back().name == "k" && (column.statistic == "quadrature" || column.statistic == "phase");
        if (!cancels)
            figure.panels.push_back(transformed > 1 ? planePanel(column, settings) : linePanel(column, settings));
    }
    if (const ResultAxis& k = result.columns[0].axes.back(); k.values.back() > k.completeUpTo * (1 + 1e-9))
        figure.notes = {fmt::format("Rings past k = {:.4g} are incomplete{}.", k.completeUpTo,
                                    figure.panels[0].map ? "" : ", and drawn dotted")};
    return figure;
}

/// The magnitude, over the two fastest axes.
Figure transformFigure(const Result& result, const FigureSettings& settings)
{
    Column magnitude = result.columns[0];
    magnitude.name = fmt::format("|transform of {}|", magnitude.quantity);
    magnitude.statistic.clear();
    magnitude.part.reset();
    magnitude.values.resize(product(magnitude.shape()));
    for (Index i = 0; i < std::ssize(magnitude.values); ++i)
        magnitude.values[i] = std::hypot(result.columns[0].at(i), result.columns[1].at(i));
    FigureSettings asMap = settings;
    asMap.emplace("view", "map");
    Figure figure = profileFigure({.columns = {magnitude}}, asMap);
    FigurePanel& panel = figure.panels[0];
    (panel.map ? panel.map->scale : panel.y).log = true;
    for (Curve& curve : panel.curves)
        curve.style = Curve::Style::Points;
    return figure;
}

} // namespace halocline
