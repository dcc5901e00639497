#include "compute/analysis/analyses.h"
#include "compute/analysis/fourier/fourier_axes.h"
#include "compute/analysis/study.h"
#include "compute/engine/domain_array.h"
#include "compute/field/derived.h"

#include <algorithm>

namespace halocline {
namespace {

/// The real and the imaginary part of the request's one quantity.
std::array<Study::Quantity, 2> partsOf(Study& study, const Dataset& dataset, const Request& request)
{
    if (request.quantities.size() > 1)
        throw UsageError("fft transforms one quantity at a time.");
    const std::string text = request.quantities.empty() ? onlyField(dataset) : request.quantities[0];
    const Variable* field = dataset.find(text);
    if (!field || !isComplex(field->source->type())) {
        const Study::Quantity real = study.quantity(text);
        return {real, {real.heading, {study.graph().constant(0), {}}}};
    }
    const NodeId real = study.formulas().field(*field, 0);
    const Region region = study.selection().on(study.graph()[real].grid);
    return {{{text, {real, region}}, {text, {study.formulas().field(*field, 1), region}}}};
}

Dimension transformedAxis(const FourierAxis& axis, const Request& request)
{
    if (request.inverse)
        return {.name = axis.dim->key(), .role = axis.dim->role, .size = axis.size};
    Dimension result = axis.wavenumbers(request.angular);
    Values nodes;
    for (Index i = 0; i < axis.size; ++i) {
        const auto cycles = static_cast<double>(2 * i < axis.size ? i : i - axis.size);
        nodes.push_back(result.bins.cycle * cycles / (static_cast<double>(axis.size) * axis.step) + 0.0);
    }
    result.setNodes(std::move(nodes));
    result.ordered = false;
    return result;
}

/// A gap always reaches the first bin of its line, but need not reach every other. Returns the lines with one.
template <class Real>
Index blankLinesWithGaps(void* slab, const TransformTask& task)
{
    auto* const values = static_cast<std::complex<Real>*>(slab);
    const Shape strides = denseStrides(task.kernel.extents);
    std::vector<Walk> across;
    std::vector<Walk> along;
    for (std::size_t axis = 0; axis < strides.size(); ++axis)
        (task.transformed[axis] ? along : across).emplace_back(task.kernel.extents[axis], 0, strides[axis]);
    Shape lines = combinedOffsets(across);
    std::erase_if(
        lines, [&](Index first) { return std::isfinite(values[first].real()) && std::isfinite(values[first].imag()); });
    if (lines.empty())
        return 0;
    for (const Index within : combinedOffsets(along))
        for (const Index first : lines)
            values[first + within] = std::complex<Real>(gap, gap);
    return std::ssize(lines);
}

struct Transformed {
    SourcePtr array;
    double linesWithGaps = 0;
};

Transformed transformSlabs(Engine& engine, Pass& pass, const Program& program, TransformTask task, const Shape& shape)
{
    const Scalar type = task.single ? Scalar::Complex64 : Scalar::Complex128;
    Room room = roomFor(engine, static_cast<double>(product(shape) * bytesOf(type)));
    room.allocate = [&pass](Index bytes) { return pass.device().hostBlock(bytes); };
    DomainArray array(pass.domain(), DomainArray::Covers::Points, type, room);
    Values linesWithGaps{0};
    const auto blank = task.single ? blankLinesWithGaps<float> : blankLinesWithGaps<double>;
    const PassCost cost{.bytesPerPoint = 2 * bytesOf(type), .flopsPerPoint = 50};
    pass.run(cost, {byCollecting(array.sink()), bySum(linesWithGaps)}, [&](const Slab& slab) {
        task.kernel = slab.bind(program);
        array.sink().fill(slab.box, [&](void* values) {
            pass.device().transform(task, values, pass.job());
            linesWithGaps[0] += static_cast<double>(blank(values, task));
        });
    });
    return {array.finish(shape), linesWithGaps[0]};
}

/// The parts are for tables, and the complex array is for `.npy` and for another transform.
void addVariables(const Variable& unscaled, double scale, Result& result)
{
    for (const Statistic statistic : {Statistic::Real, Statistic::Imaginary}) {
        Variable& part = result.variables.emplace_back(unscaled);
        part.name = fmt::format("{}({})", nameOf(statistic), unscaled.quantity);
        part.source = complexPart(unscaled.source, statistic, scale);
        part.statistic = statistic;
    }
    result.variables.emplace_back(unscaled).source = scaledComplex(unscaled.source, scale);
}

/// The full complex transform of one quantity, in NumPy's order and scaling.
Result fourierTransform(const Dataset& dataset, const Request& request, Engine& engine)
{
    const Names along = transformedAxes(dataset, request);
    Study study(dataset, request, engine);
    const auto [real, imaginary] = partsOf(study, dataset, request);
    const std::vector<FourierAxis> axes = fourierAxes(study.graph(), real, along, !request.inverse);
    const Patch patch{study.kept(real.patch.node), real.patch.region};
    const Node& node = study.graph()[patch.node];
    std::vector<Dimension> dims = study.keptAxes(patch, {});
    for (const FourierAxis& axis : axes)
        std::ranges::replace_if(
            dims, [&](const Dimension& dim) { return dim.key() == axis.dim->key(); }, transformedAxis(axis, request));

    Pass pass = study.pass(patch, {}, along);
    const TransformTask task{
        .transformed = pass.domain().marks(Use::Whole), .inverse = request.inverse, .single = isSinglePrecision(node)};
    const auto [array, skipped]
        = transformSlabs(engine, pass, pass.program(patch, {patch.node, imaginary.patch.node}), task, shapeOf(dims));

    Result result = study.result({real});
    result.report.method = fmt::format("{}Fourier transform along {}", request.inverse ? "inverse " : "", join(along));
    const auto lines = static_cast<double>(pass.domain().cellCount());
    noteCalendarSteps(axes, result.notes);
    if (skipped > 0)
        result.warnings.push_back(reportGaps(request, real.heading, along, skipped, lines));
    const double scale = request.inverse ? lines / static_cast<double>(product(array->shape())) : 1;
    addVariables(
        {.name = real.heading, .units = node.units.text(), .dims = dims, .source = array, .quantity = real.heading},
        scale, result);
    return result;
}

} // namespace

AnalysisEntry describeFft()
{
    return {Analysis::Fft, "fft", fourierTransform, "The complex Fourier transform along any axes, as NumPy's fftn",
            "halocline fft field.npy --along y -o spectrum.npy\n"
            "halocline fft spectrum.npy --along y --inverse -o restored.npy"};
}

} // namespace halocline
