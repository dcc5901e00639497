#include "compute/analysis/analyses.h"
#include "compute/analysis/fourier_axes.h"
#include "compute/analysis/study.h"
#include "compute/engine/block_pool.h"
#include "compute/engine/slab_stream.h"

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
    const Box region = study.selection().on(study.graph()[real].grid);
    return {{{text, {real, region}}, {text, {study.formulas().field(*field, 1), region}}}};
}

ResultAxis transformedAxis(const FourierAxis& axis, const Request& request)
{
    ResultAxis result = request.inverse ? ResultAxis{.name = axis.dim->key(), .role = axis.dim->role}
                                        : axis.wavenumbers(request.angular);
    for (Index i = 0; i < axis.size; ++i) {
        const auto cycles = static_cast<double>(2 * i < axis.size ? i : i - axis.size);
        result.values.push_back(request.inverse
                                    ? static_cast<double>(i)
                                    : result.cycle * cycles / (static_cast<double>(axis.size) * axis.step) + 0.0);
    }
    return result;
}

/// Collects the slabs of a transform as real and imaginary parts, in the order of the domain.
class Collector {
public:
    Collector(const Domain& domain, double scale)
        : m_domain(domain)
        , m_strides(denseStrides(domain.shape()))
        , m_scale(scale)
        , parts{largeVector<double>(product(domain.shape())), largeVector<double>(product(domain.shape()))}
    {
    }

    template <class Real>
    void add(const Box& box, const Real* values)
    {
        Shape rows = shapeOf(box);
        const Index width = std::exchange(rows.back(), 1);
        Index corner = 0;
        for (std::size_t axis = 0; axis < box.size(); ++axis)
            corner += box[axis].begin * m_strides[axis];
        forEachIndex(rows, [&, scale = m_scale](const Shape& row) {
            const Index first = corner + offsetOf(row, m_strides);
            for (Index i = 0; i < width; ++i) {
                parts[0][first + i] = scale * values[2 * i];
                parts[1][first + i] = scale * values[2 * i + 1];
            }
            values += 2 * width;
        });
    }

    /// A gap always reaches the first bin of its line, but need not reach every other. Returns the lines with one.
    Index blankLinesWithGaps()
    {
        std::array<std::vector<Walk>, 2> walks;
        for (std::size_t axis = 0; axis < m_strides.size(); ++axis)
            walks[m_domain.axes[axis].use == Use::Whole].emplace_back(m_domain.axes[axis].extent, 0, m_strides[axis]);
        std::vector<Index> lines = combinedOffsets(walks[0]);
        std::erase_if(lines, [&](Index first) { return std::isfinite(parts[0][first] + parts[1][first]); });
        for (const Index within : lines.empty() ? lines : combinedOffsets(walks[1]))
            for (const Index first : lines)
                parts[0][first + within] = parts[1][first + within] = gap;
        return std::ssize(lines);
    }

private:
    const Domain& m_domain;
    Shape m_strides;
    double m_scale;

public:
    std::array<Values, 2> parts;
};

void transformSlabs(Engine& engine, const Domain& domain, const AccessTable& accesses, const Program& program,
                    TransformTask task, Collector& collector)
{
    for (const Domain::Axis& axis : domain.axes)
        task.transformed.push_back(axis.use == Use::Whole);
    const Index elementBytes = task.single ? 8 : 16;
    BlockPool blocks;
    streamSlabs(engine, domain, accesses, {.bytesPerPoint = 2 * elementBytes, .flopsPerPoint = 50},
                [&](const Slab& slab) {
                    task.kernel = slab.bind(program, slab.box);
                    const auto block = blocks.take(product(task.kernel.extents) * elementBytes);
                    engine.device().transform(task, block.get(), engine.job());
                    if (task.single)
                        collector.add(slab.box, reinterpret_cast<const float*>(block.get()));
                    else
                        collector.add(slab.box, reinterpret_cast<const double*>(block.get()));
                });
    for (Values& part : collector.parts)
        engine.job().team->combine(part, Team::Combine::Sum);
}

/// The full complex transform of one quantity, in NumPy's order and scaling.
Result fourierTransform(const Dataset& dataset, const Request& request, Engine& engine)
{
    oneOf("gaps", request.gaps, {"refuse", "skip"});
    const Names along = transformedAxes(dataset, request);
    Study study(dataset, request, engine);
    Graph& graph = study.graph();
    const auto [real, imaginary] = partsOf(study, dataset, request);
    const std::vector<FourierAxis> axes = fourierAxes(graph, real, along, !request.inverse);
    const Patch patch{study.kept(real.patch.node), real.patch.region};
    const Grid& grid = graph[patch.node].grid;
    study.means().resolve({patch});

    const Domain domain = Domain::of(graph, patch, {}, along);
    AccessTable accesses;
    Lowering lowering(graph, study.means().known(), accesses);
    const AxisMaps maps = domain.maps(grid, patch.region);
    const std::vector outputs{lowering.lower(patch.node, maps), lowering.lowerOn(imaginary.patch.node, grid, maps)};
    const Index lines = domain.cellCount();
    const bool single = isSinglePrecision(graph[patch.node]);
    Collector collector(
        domain, request.inverse ? static_cast<double>(lines) / static_cast<double>(product(domain.shape())) : 1);
    transformSlabs(engine, domain, accesses, lowering.builder().extract(outputs),
                   {.inverse = request.inverse, .single = single}, collector);

    Result result = study.result({real});
    result.method = fmt::format("{}Fourier transform along {}", request.inverse ? "inverse " : "", join(along));
    result.complexType = single ? Scalar::Complex64 : Scalar::Complex128;
    if (const Index skipped = collector.blankLinesWithGaps(); skipped > 0)
        result.warnings.push_back(
            reportGaps(request, real.heading, along, static_cast<double>(skipped), static_cast<double>(lines)));
    std::vector<ResultAxis> labels = study.keptAxes(patch, {});
    for (const FourierAxis& axis : axes)
        std::ranges::replace_if(
            labels, [&](const ResultAxis& label) { return label.name == axis.dim->key(); },
            transformedAxis(axis, request));
    const std::vector<Walk> ownOrder = Domain::of(graph, patch, {}).cellWalks(grid, patch.region);
    for (const char* part : {"real", "imag"})
        result.columns.push_back({fmt::format("{}({})", part, real.heading), real.heading, part,
                                  graph[patch.node].units.text(), labels,
                                  gathered(std::move(collector.parts[result.columns.size()]), ownOrder)});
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
