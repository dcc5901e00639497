#include "compute/analysis/fourier/axis_lengths.h"

#include "compute/formula/cell_sizes.h"

#include <algorithm>

namespace halocline {
namespace {

/// A spectrum has one step, so where the true ones differ by more than this share, its wavenumbers are only typical.
constexpr double tolerableSpread = 0.02;

/// The mean length in metres of the selected cells along an axis.
double meanLength(Study& study, const Patch& patch, const FourierAxis& axis)
{
    KnownGrid& known = study.formulas().grid();
    const Node& quantity = study.graph()[patch.node];
    const NodeId length = cellLength(known, axis.dim->role, quantity.grid, anchorOf(quantity));
    const Node& node = study.graph()[length];
    if (!node.units.inMetres())
        throw UsageError(
            "--per needs lengths, and the file gives none along {}. Give a file that has them with --grid.",
            axis.dim->key());
    Measure measure{.patch = {length, {}}, .extremes = true};
    for (const Dimension* dim : node.grid) {
        const int place = findAxis(quantity.grid, dim->key());
        measure.patch.region.push_back(place < 0 || dim->size == 1 ? Indices(Range{0, dim->size})
                                                                   : patch.region[place]);
        measure.over.push_back(dim->key());
    }
    const Statistics lengths = study.means().measure({measure})[0];
    if (!(lengths.mean[0] > 0))
        throw Error("The selected cells have no length along {}.", axis.dim->key());
    const auto text = [](double metres) {
        return metres < 1e4 ? fmt::format("{:.4g} m", metres) : fmt::format("{:.4g} km", metres / 1e3);
    };
    if (lengths.max[0] - lengths.min[0] > tolerableSpread * lengths.mean[0])
        known.warn(
            fmt::format("The cells along {} are from {} to {} long, and the wavenumbers take their mean, {}. Select "
                        "a narrower part for truer ones.",
                        axis.dim->key(), text(lengths.min[0]), text(lengths.max[0]), text(lengths.mean[0])));
    return lengths.mean[0];
}

bool needsMetrics(Study& study, const Patch& patch, const FourierAxis& axis)
{
    const Node& quantity = study.graph()[patch.node];
    KnownGrid& known = study.formulas().grid();
    if (axis.dim->role == Role::Z)
        return !Units(axis.dim->units).inMetres();
    return !Units(axis.dim->units).inMetres() || statedLength(known, axis.dim->role, quantity.grid, anchorOf(quantity));
}

double stepInMetres(Study& study, const Patch& patch, const FourierAxis& axis)
{
    if (needsMetrics(study, patch, axis))
        return std::copysign(meanLength(study, patch, axis), axis.step);
    warnOfUnitSpacing(study.formulas().grid(), *axis.dim, anchorOf(study.graph()[patch.node]));
    return axis.step * Units(axis.dim->units).inMetres().value_or(1);
}

/// A ring must have one radius in every direction, so x is measured in the steps of y.
void equaliseSteps(Study& study, const Patch& patch, std::vector<FourierAxis>& axes)
{
    const auto along = [&](Role role) {
        return std::ranges::find(axes, role, [](const FourierAxis& axis) { return axis.dim->role; });
    };
    const auto x = along(Role::X);
    const auto y = along(Role::Y);
    if (x == axes.end() || y == axes.end() || Units(x->dim->units).inMetres())
        return;
    KnownGrid& known = study.formulas().grid();
    const Node& quantity = study.graph()[patch.node];
    const bool isSphere = x->dim->metric == Metric::Longitude && y->dim->metric == Metric::Latitude;
    if (!isSphere && !statedLength(known, Role::X, quantity.grid, anchorOf(quantity))) {
        known.warnOfAssumptions(GridQuantity::Dx, anchorOf(quantity));
        return;
    }
    x->step = std::copysign(y->step * meanLength(study, patch, *x) / meanLength(study, patch, *y), x->step);
    x->lengthUnits = y->units();
    known.note(fmt::format("Wavenumbers are per {} along y, and per the same length along x.", y->units().text()));
}

} // namespace

void measureSteps(Study& study, const Request& request, const Patch& patch, std::vector<FourierAxis>& axes)
{
    if (*request.per == PerLength::Axis) {
        if (request.radial)
            equaliseSteps(study, patch, axes);
        return;
    }
    if (std::ranges::none_of(axes, [](const FourierAxis& axis) { return axis.dim->isSpatial(); }))
        throw UsageError("--per gives wavenumbers per length, and no axis of --along is x, y or z.");
    const bool inKilometres = *request.per == PerLength::Kilometre;
    for (FourierAxis& axis : axes) {
        if (!axis.dim->isSpatial())
            continue;
        axis.step = stepInMetres(study, patch, axis) / (inKilometres ? 1000 : 1);
        axis.lengthUnits = Units(inKilometres ? "km" : "m");
    }
}

} // namespace halocline
