#include "compute/analysis/analyses.h"
#include "compute/analysis/fourier/fourier_axes.h"
#include "compute/analysis/study.h"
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

/// Collects the slabs of a transform in one complex array, in the order of the domain.
template <class Real>
class Collector {
public:
    using Complex = std::complex<Real>;

    Collector(Engine& engine, const Domain& domain)
        : m_engine(engine)
        , m_domain(domain)
        , m_points(product(domain.shape()))
    {
    }

    /// A slab that is one run of the array is transformed straight into its place.
    void add(const Box& box, const TransformTask& task)
    {
        Device& device = m_engine.device();
        const Shape strides = denseStrides(m_domain.shape());
        Index first = 0;
        Index last = 0;
        for (std::size_t axis = 0; axis < box.size(); ++axis) {
            first += box[axis].begin * strides[axis];
            last += (box[axis].end - 1) * strides[axis];
        }
        const Index count = product(shapeOf(box));
        if (last - first + 1 == count)
            return device.transform(task, values() + first, m_engine.job());
        const BlockPool::Block block = m_slabs.take(count * Index{sizeof(Complex)});
        device.transform(task, block.get(), m_engine.job());
        copyOverlap(block.get(), box, reinterpret_cast<std::byte*>(values()), wholeBox(m_domain.shape()),
                    sizeof(Complex));
    }

    /// Fills in the slabs of the others of a team.
    void share()
    {
        Team& team = *m_engine.job().team;
        for (const Box& part : team.size() > 1 ? tiles({{0, 2 * m_points}}, {Index{1} << 20}) : std::vector<Box>()) {
            Real* const first = reinterpret_cast<Real*>(values()) + part[0].begin;
            std::vector<double> sums(first, first + part[0].size());
            team.combine(sums, Team::Combine::Sum);
            std::ranges::copy(sums, first);
        }
    }

    /// A gap always reaches the first bin of its line, but need not reach every other. Returns the lines with one.
    Index blankLinesWithGaps()
    {
        const Shape strides = denseStrides(m_domain.shape());
        std::array<std::vector<Walk>, 2> walks;
        for (std::size_t axis = 0; axis < strides.size(); ++axis)
            walks[m_domain.axes[axis].use == Use::Whole].emplace_back(m_domain.axes[axis].extent, 0, strides[axis]);
        Complex* const all = values();
        std::vector<Index> lines = combinedOffsets(walks[0]);
        std::erase_if(
            lines, [&](Index first) { return std::isfinite(all[first].real()) && std::isfinite(all[first].imag()); });
        for (const Index within : lines.empty() ? lines : combinedOffsets(walks[1]))
            for (const Index first : lines)
                all[first + within] = Complex(gap, gap);
        return std::ssize(lines);
    }

    SourcePtr inOrder(const std::vector<Walk>& walks)
    {
        const Complex* const all = values();
        BlockPool::Block block = m_block;
        if (!isInOrder(walks)) {
            block = alignedBlock(m_points * Index{sizeof(Complex)});
            gather(all, walks, reinterpret_cast<Complex*>(block.get()));
        }
        return std::make_shared<MemorySource>(scalarOf<Complex>, Shape{m_points}, Buffer(block, block.get()));
    }

private:
    /// Made late, as the pass chooses the device.
    Complex* values()
    {
        if (!m_block) {
            m_block = m_engine.device().hostBlock(m_points * Index{sizeof(Complex)});
            std::fill_n(reinterpret_cast<Complex*>(m_block.get()), m_engine.job().team->size() > 1 ? m_points : 0, 0);
        }
        return reinterpret_cast<Complex*>(m_block.get());
    }

    Engine& m_engine;
    const Domain& m_domain;
    Index m_points;
    BlockPool::Block m_block;
    BlockPool m_slabs;
};

struct Transformed {
    SourcePtr array;
    Index linesWithGaps = 0;
};

template <class Real>
Transformed transformSlabs(Engine& engine, const Domain& domain, const AccessTable& accesses, const Program& program,
                           bool inverse, const std::vector<Walk>& order)
{
    TransformTask task{.inverse = inverse, .single = std::is_same_v<Real, float>};
    for (const Domain::Axis& axis : domain.axes)
        task.transformed.push_back(axis.use == Use::Whole);
    Collector<Real> collector(engine, domain);
    streamSlabs(engine, domain, accesses, {.bytesPerPoint = 4 * sizeof(Real), .flopsPerPoint = 50},
                [&](const Slab& slab) {
                    task.kernel = slab.bind(program, slab.box);
                    collector.add(slab.box, task);
                });
    collector.share();
    const Index linesWithGaps = collector.blankLinesWithGaps();
    return {collector.inOrder(order), linesWithGaps};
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
    const auto [array, skipped]
        = (single ? transformSlabs<float>
                  : transformSlabs<double>)(engine, domain, accesses, lowering.builder().extract(outputs),
                                            request.inverse,
                                            Domain::of(graph, patch, {}).cellWalks(grid, patch.region));

    Result result = study.result({real});
    result.method = fmt::format("{}Fourier transform along {}", request.inverse ? "inverse " : "", join(along));
    result.complexType = array->type();
    if (skipped > 0)
        result.warnings.push_back(
            reportGaps(request, real.heading, along, static_cast<double>(skipped), static_cast<double>(lines)));
    std::vector<ResultAxis> labels = study.keptAxes(patch, {});
    for (const FourierAxis& axis : axes)
        std::ranges::replace_if(
            labels, [&](const ResultAxis& label) { return label.name == axis.dim->key(); },
            transformedAxis(axis, request));
    const double scale
        = request.inverse ? static_cast<double>(lines) / static_cast<double>(product(domain.shape())) : 1;
    for (const char* part : {"real", "imag"})
        result.columns.push_back({.name = fmt::format("{}({})", part, real.heading),
                                  .quantity = real.heading,
                                  .statistic = part,
                                  .units = graph[patch.node].units.text(),
                                  .axes = labels,
                                  .part = ComplexPart{array, static_cast<int>(result.columns.size()), scale}});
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
