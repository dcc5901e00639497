#include "compute/field/derived.h"
#include "compute/field/units.h"
#include "widgets/figure/builders.h"
#include "widgets/figure/slicing.h"

#include <algorithm>

namespace halocline {
namespace {

constexpr Index mostSpectra = 4;

FigureAxis wavenumberAxis(const Dimension& axis, bool log)
{
    const Units distance = Units(axis.bins.cycle == 1 ? "cycles" : "rad") / Units(axis.nodeUnits());
    return {axis.name,
            axis.nodeUnits(),
            log,
            false,
            true,
            axis.bins.of == Bins::Of::Frequencies ? "period" : "wavelength",
            distance.text(),
            axis.bins.cycle};
}

bool isDensity(const Variable& variable)
{
    return variable.statistic != Statistic::Coherence && variable.statistic != Statistic::Phase;
}

/// Whether it changes sign with the wavenumber.
bool isOdd(const Variable& variable)
{
    return variable.statistic == Statistic::Quadrature || variable.statistic == Statistic::Phase;
}

FigureAxis densityAxis(const Variable& variable, const Dimension& k, bool premultiplied)
{
    const bool isPower = variable.statistic == Statistic::Value || variable.statistic == Statistic::Energy;
    const std::string what = variable.statistic == Statistic::Energy
                                 ? "energy density"
                                 : fmt::format("{} of {}", isPower ? "power density" : nameOf(variable.statistic),
                                               typeset(variable.quantity));
    const Units perDistance = Units(k.units) / Units(k.bins.cycle == 1 ? "cycles" : "rad");
    if (premultiplied && isDensity(variable))
        return {k.name + " × " + what, (Units(variable.units) * perDistance).text()};
    return {static_cast<char>(std::toupper(what[0])) + what.substr(1), variable.units, isPower};
}

/// Without the zero bin, which a log axis cannot show.
Variable withoutZeroBin(const Variable& variable, bool premultiplied)
{
    Variable result = variable;
    const std::vector<double>& k = variable.dims.back().nodes;
    result.dims.back().setNodes({k.begin() + 1, k.end()});
    const Values all = variable.values();
    Values kept;
    for (std::size_t i = 0; i < all.size(); ++i)
        if (i % k.size() > 0)
            kept.push_back(all[i] * (premultiplied && isDensity(variable) ? k[i % k.size()] : 1));
    result.source = memorySource(std::move(kept), result.shape());
    return result;
}

SlopeGuide guideFor(const FigurePanel& panel, const Dimension& axis, const PowerLaw& law)
{
    const std::vector<double>& k = panel.curves[0].x;
    const auto middle = std::min<std::size_t>(
        std::ranges::lower_bound(k, 1.5 * std::sqrt(k.front() * k.back())) - k.begin(), k.size() - 1);
    double highest = 0;
    for (const Curve& curve : panel.curves)
        highest = std::fmax(highest, curve.y[middle]);
    return {law.slope, (axis.bins.of == Bins::Of::Frequencies ? "f" : "k") + law.exponent, k[middle], 3 * highest,
            std::pow(k.back() / k.front(), 0.22)};
}

/// Their fall would pass for a dissipation range.
void fadeIncompleteRings(FigurePanel& panel, const Dimension& k)
{
    const Index complete = std::ranges::upper_bound(k.nodes, k.bins.completeUpTo * (1 + 1e-9)) - k.nodes.begin();
    for (std::size_t i = 0, count = panel.curves.size(); i < count && complete > 0 && complete < k.size; ++i) {
        Curve rest{.colour = panel.curves[i].colour, .style = Curve::Style::Faint};
        for (const auto part : {&Curve::x, &Curve::y}) {
            std::vector<double>& whole = panel.curves[i].*part;
            (rest.*part).assign(whole.begin() + complete - 1, whole.end());
            whole.resize(complete);
        }
        panel.curves.push_back(std::move(rest));
        panel.faintName = "incomplete rings";
    }
}

FigurePanel linePanel(const Variable& whole, const FigureOptions& options)
{
    const bool premultiplied = options.premultiplied;
    const Variable variable = withoutZeroBin(whole, premultiplied);
    const std::size_t along = variable.dims.size() - 1;
    const Dimension& k = variable.dims[along];
    FigurePanel panel{.x = wavenumberAxis(k, true), .y = densityAxis(variable, k, premultiplied)};
    std::vector<std::size_t> others = longAxes(variable);
    std::erase(others, along);
    if (wantsMap(options, false) && !others.empty() && k.size > 1) {
        panel.map = mapOf(variable, Slicer(options).cuts(variable, {along, others.back()}, 1, panel.title)[0].index,
                          along, others.back());
        panel.map->scale = std::exchange(panel.y, figureAxis(variable.dims[others.back()]));
        return panel;
    }
    for (const Cut& cut : Slicer(options).cuts(variable, {along}, mostSpectra, panel.title))
        panel.curves.push_back(
            {.label = cut.label,
             .x = k.nodes,
             .y = lineOf(variable, cut.index, along),
             .colour = static_cast<int>(panel.curves.size()),
             .quantity = variable.statistic == Statistic::Value ? typeset(variable.quantity) : panel.y.name});
    panel.sharedName = premultiplied ? k.name + " × power density" : "Power density";
    if (panel.y.log && *options.slope)
        panel.guide = guideFor(panel, k, **options.slope);
    fadeIncompleteRings(panel, k);
    return panel;
}

/// Restores the half that a one-sided density folds over, so that zero is in the middle.
Variable twoSided(const Variable& variable)
{
    Variable result = variable;
    std::vector<double> both = variable.dims.back().nodes;
    const Index half = std::ssize(both);
    for (Index i = 1; i < half; ++i)
        both.insert(both.begin(), -variable.dims.back().nodes[i]);
    result.dims.back().setNodes(std::move(both));
    const Values oneSided = variable.values();
    const Shape strides = denseStrides(variable.shape());
    Values values;
    forEachIndex(result.shape(), [&](Shape index) {
        const Index bin = index.back() - (half - 1);
        for (std::size_t axis = 0; bin < 0 && axis + 1 < index.size(); ++axis)
            if (const Index size = variable.dims[axis].size; variable.dims[axis].bins.areSpectral())
                index[axis] = (size / 2 * 2 - index[axis]) % size;
        index.back() = std::abs(bin);
        const bool doubled
            = isDensity(variable) && bin != 0 && (std::abs(bin) < half - 1 || !variable.dims.back().bins.endsAtNyquist);
        values.push_back(oneSided[offsetOf(index, strides)] * (doubled ? 0.5 : 1)
                         * (isOdd(variable) && bin < 0 ? -1 : 1));
    });
    result.source = memorySource(std::move(values), result.shape());
    return result;
}

FigurePanel planePanel(const Variable& oneSided, const FigureOptions& options)
{
    const Variable variable = twoSided(oneSided);
    const std::size_t x = variable.dims.size() - 1;
    FigurePanel panel{.x = wavenumberAxis(variable.dims[x], false), .y = wavenumberAxis(variable.dims[x - 1], false)};
    panel.map = mapOf(variable, Slicer(options).cuts(variable, {x, x - 1}, 1, panel.title)[0].index, x, x - 1);
    panel.map->scale = densityAxis(variable, variable.dims[x], false);
    return panel;
}

} // namespace

Figure spectrumFigure(const Result& result, const FigureOptions& options)
{
    Figure figure;
    for (const Variable& variable : result.variables) {
        const auto transformed
            = std::ranges::count_if(variable.dims, [](const Dimension& axis) { return axis.bins.areSpectral(); });
        const bool cancels = variable.dims.back().bins.of == Bins::Of::Rings && isOdd(variable);
        // The energy stands for the spectra that it is made of.
        if (!cancels
            && (variable.statistic != Statistic::Value || !result.find(Statistic::Energy)
                || *options.view == View::Separate))
            figure.panels.push_back(transformed > 1 ? planePanel(variable, options) : linePanel(variable, options));
    }
    if (const Dimension& k = result.variables[0].dims.back(); k.nodes.back() > k.bins.completeUpTo * (1 + 1e-9))
        figure.notes = {fmt::format("Rings past k = {:.4g} are incomplete{}.", k.bins.completeUpTo,
                                    figure.panels[0].map ? "" : ", and drawn dotted")};
    return figure;
}

/// The magnitude, over the two fastest axes.
Figure transformFigure(const Result& result, const FigureOptions& options)
{
    const Variable& real = result.at(Statistic::Real);
    Variable magnitude
        = derivedVariable(fmt::format("|transform of {}|", real.quantity), {real, result.at(Statistic::Imaginary)},
                          [](DerivedInput parts) {
                              Values& lengths = parts.values[0];
                              std::ranges::transform(lengths, parts.values[1], lengths.begin(),
                                                     [](double x, double y) { return std::hypot(x, y); });
                              return std::move(lengths);
                          });
    magnitude.statistic = Statistic::Value;
    FigureOptions asMap = options;
    if (!options.view.isGiven())
        asMap.view = "map";
    Figure figure = profileFigure({.variables = {magnitude}}, asMap);
    FigurePanel& panel = figure.panels[0];
    (panel.map ? panel.map->scale : panel.y).log = true;
    for (Curve& curve : panel.curves)
        curve.style = Curve::Style::Points;
    return figure;
}

} // namespace halocline
