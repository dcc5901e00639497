#include "compute/analysis/fourier/fourier_axes.h"

#include "compute/field/dates.h"

#include <algorithm>
#include <numbers>
#include <ranges>

namespace halocline {
namespace {

constexpr double unevenness = 1e-3;

Range longestEvenRun(const Dimension& dim, Range range)
{
    const double noise = dim.coordinateNoise();
    Range best;
    for (Index begin = range.begin, end = 0; begin + 1 < range.end; begin = std::max(end - 1, begin + 1)) {
        const double step = dim.stepAfter(begin);
        for (end = begin + 1; end < range.end && step != 0
                              && std::abs(dim.stepAfter(end - 1) - step) <= unevenness * std::abs(step) + noise;)
            ++end;
        best = end - begin > best.size() ? Range{begin, end} : best;
    }
    return best;
}

/// Whether the steps are all months, or all years.
bool followsTheCalendar(const Dimension& dim, Range range)
{
    if (!TimeUnits::parse(dim.nodeUnits(), dim.calendar))
        return false;
    const double days = secondsIn(intervalUnits(dim.units)).value_or(0) / 86400;
    const auto allLast = [&](double shortest, double longest) {
        return std::ranges::all_of(std::views::iota(range.begin, range.end - 1), [&](Index i) {
            return dim.stepAfter(i) * days > shortest - 0.01 && dim.stepAfter(i) * days < longest + 0.01;
        });
    };
    return allLast(28, 31) || allLast(365, 366);
}

[[noreturn]] void refuseUneven(const Dimension& dim, Range range)
{
    std::vector<double> steps;
    for (Index i = range.begin; i + 1 < range.end; ++i)
        steps.push_back(std::abs(dim.stepAfter(i)));
    const Range even = longestEvenRun(dim, range);
    const std::string way
        = even.size() >= 4 ? fmt::format("Its longest even part is --select {}={}:{}.", dim.key(), even.begin, even.end)
                           : "No part of it is even enough to select: transform another axis, or interpolate onto an "
                             "even grid first.";
    throw Error("Axis {} is unevenly spaced, with steps from {:g} to {:g}, so it has no Fourier transform. {}",
                dim.key(), std::ranges::min(steps), std::ranges::max(steps), way);
}

double meanStep(const Dimension& dim, Range range)
{
    if (dim.nodes.empty() || range.size() < 2)
        return dim.spacing;
    long double total = 0;
    for (Index i = range.begin; i + 1 < range.end; ++i)
        total += dim.stepAfter(i);
    return static_cast<double>(total / static_cast<long double>(range.size() - 1));
}

double tukey(double position, double alpha)
{
    const double fromEnd = std::min(position, 1 - position);
    return fromEnd >= alpha / 2 ? 1 : 0.5 - 0.5 * std::cos(2 * std::numbers::pi * fromEnd / alpha);
}

} // namespace

Units FourierAxis::units() const
{
    if (lengthUnits)
        return *lengthUnits;
    return dim->metric != Metric::Linear              ? Units("degree")
           : dim->nodes.empty() && dim->units.empty() ? Units("point")
                                                      : Units(intervalUnits(dim->units));
}

Dimension FourierAxis::wavenumbers(bool angular) const
{
    const bool inTime = dim->role == Role::Time;
    const std::string prefix = dim->role == Role::Other ? "k_" : "k";
    return {.name = inTime ? "frequency" : prefix + dim->key(),
            .units = (Units(angular ? "rad" : "cycles") / units()).text(),
            .bins = {inTime ? Bins::Of::Frequencies : Bins::Of::Wavenumbers, angular ? 2 * std::numbers::pi : 1}};
}

std::vector<FourierAxis> fourierAxes(const Graph& graph, const Study::Quantity& quantity, const Names& along,
                                     bool requireEven)
{
    if (along.empty())
        throw UsageError("Name the axes to transform with --along, such as --along x.");
    const Grid& grid = graph[quantity.patch.node].grid;
    for (const std::string& key : along)
        if (findAxis(grid, key) < 0)
            throw UsageError("{} has no axis {} to transform.", quantity.heading, key);
    std::vector<FourierAxis> axes;
    for (std::size_t i = 0; i < grid.size(); ++i) {
        const Dimension& dim = *grid[i];
        const Range range = quantity.patch.region[i].span();
        if (!contains(along, dim.key()))
            continue;
        if (dim.isMesh)
            throw UsageError("The cells of a mesh lie in no rows, so {} has no Fourier transform.", dim.key());
        if (quantity.patch.region[i].isList() || dim.listed)
            throw UsageError("A transform needs neighbouring points, so --select needs a range of {}, not a list.",
                             dim.key());
        for (Index point = range.begin; point < range.end && requireEven && !dim.nodes.empty(); ++point)
            if (std::isnan(dim.nodes[point]))
                throw Error("Axis {} lacks a coordinate at index {}, so its spacing is unknown. Use --select to take a "
                            "part that has them all.",
                            dim.key(), point);
        const bool isUneven = !dim.nodes.empty() && range.size() > 1 && longestEvenRun(dim, range) != range;
        const bool byCalendar = isUneven && followsTheCalendar(dim, range);
        if (requireEven && isUneven && !byCalendar)
            refuseUneven(dim, range);
        axes.push_back(
            {&dim, range.size(), meanStep(dim, range), dim.isPeriodic() && range.size() == dim.size, byCalendar});
    }
    return axes;
}

void noteCalendarSteps(const std::vector<FourierAxis>& axes, Names& notes)
{
    for (const FourierAxis& axis : axes)
        if (axis.byCalendar)
            addOnce(notes, fmt::format("The months or years of {} are taken to be equally long: {:g} {}.",
                                       axis.dim->key(), axis.step, intervalUnits(axis.dim->units)));
}

bool isSinglePrecision(const Node& node)
{
    return !node.fields.empty()
           && std::ranges::all_of(node.fields, [](const Variable* field) { return isSingle(field->source->type()); });
}

std::string reportGaps(const Request& request, const std::string& quantity, const Names& along, double skipped,
                       double lines)
{
    const std::string count = fmt::format("{:.0f} of its {:.0f} {} along {}", skipped, lines,
                                          along.size() == 1   ? "lines"
                                          : along.size() == 2 ? "planes"
                                                              : "blocks",
                                          join(along));
    if (skipped == lines)
        throw Error("{} has gaps (land, masked or missing values) in {}. Use --select to take a part that has none.",
                    quantity, count);
    if (*request.gaps == Gaps::Refuse)
        throw Error("{} has gaps (land, masked or missing values) in {}. Use --select to take a part that has none, or "
                    "--gaps skip to leave those out.",
                    quantity, count);
    return fmt::format("{} has gaps in {}, which were left out.", quantity, count);
}

std::vector<double> windowOf(const Taper& taper, Index size)
{
    using enum Taper::Form;
    static const std::map<Taper::Form, std::array<double, 3>> cosines{{None, {1, 0, 0}},
                                                                      {Hann, {0.5, 0.5, 0}},
                                                                      {Hamming, {0.54, 0.46, 0}},
                                                                      {Blackman, {0.42, 0.5, 0.08}},
                                                                      {Tukey, {}}};
    const auto [constant, first, second] = cosines.at(taper.form);
    std::vector<double> window(size);
    for (Index i = 0; i < size; ++i) {
        const double position = static_cast<double>(i) / static_cast<double>(size);
        window[i] = taper.form == Tukey ? tukey(position, taper.alpha)
                                        : constant - first * std::cos(2 * std::numbers::pi * position)
                                              + second * std::cos(4 * std::numbers::pi * position);
    }
    return window;
}

} // namespace halocline
