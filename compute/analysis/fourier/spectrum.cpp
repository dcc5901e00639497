#include "compute/analysis/analyses.h"
#include "compute/analysis/fourier/power_in_range.h"
#include "compute/analysis/fourier/spectral_bins.h"
#include "compute/analysis/study.h"
#include "compute/engine/prime_plan.h"
#include "compute/engine/slab_stream.h"

#include <algorithm>
#include <numeric>

namespace halocline {
namespace {

/// Welch's segments along one axis. A tail too short for a segment is left out.
struct Segments {
    Index length = 0;
    Index hop = 1;
    Index count = 1;

    /// The points that a run of them covers.
    [[nodiscard]] Range span(Range run) const { return {run.begin * hop, (run.end - 1) * hop + length}; }
};

Segments segmentsOf(const Request& request, const FourierAxis& axis)
{
    if (axis.size < 2)
        throw UsageError("Axis {} has one point, so it has no spectrum.", axis.dim->key());
    const Index length = wholeNumber("segment", request.segment, axis.size, 2, axis.size);
    const bool percent = request.overlap.ends_with('%');
    const auto number = request.overlap.empty()
                            ? 0.5
                            : parseNumber(request.overlap.substr(0, request.overlap.size() - (percent ? 1 : 0)));
    const double points = !number                  ? -1
                          : percent || *number < 1 ? *number / (percent ? 100 : 1) * static_cast<double>(length)
                                                   : *number;
    if (!(points >= 0 && points < static_cast<double>(length)) || (!request.overlap.empty() && request.segment.empty()))
        throw UsageError("--overlap {} needs --segment, and must be less than a segment: points (32), a fraction (0.5) "
                         "or a percentage (50%).",
                         request.overlap);
    const Index hop = length - static_cast<Index>(points + 1e-9);
    return {length, hop, (axis.size - length) / hop + 1};
}

/// The spectrum of one quantity.
class Spectrum {
public:
    Spectrum(Study& study, const Request& request, Engine& engine, const Study::Quantity& quantity, Names along,
             const Names& over)
        : m_study(study)
        , m_graph(study.graph())
        , m_request(request)
        , m_engine(engine)
        , m_quantity(quantity)
        , m_along(std::move(along))
        , m_over(over)
        , m_consumed(joined(m_along, over))
        , m_axes(fourierAxes(m_graph, quantity, m_along))
        , m_domain(Domain::of(m_graph, quantity.patch, over, m_along))
        , m_weight(over.empty() ? noNode : study.formulas().weight(quantity.patch.node, m_consumed))
    {
        for (FourierAxis& axis : m_axes)
            prepareAxis(axis);
        m_signals = {study.kept(quantity.patch.node)};
        if (!request.cross.empty())
            m_signals.push_back(crossSignal());
    }

    [[nodiscard]] std::vector<Patch> roots() const
    {
        std::vector<Patch> patches;
        for (const NodeId signal : m_signals)
            patches.push_back({signal, m_quantity.patch.region});
        return patches;
    }

    void addTo(Result& result)
    {
        std::vector<std::size_t> order(m_axes.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::sort(order, {}, [&](std::size_t axis) { return m_domain.find(m_axes[axis].dim->key()); });
        const SpectralBins bins(m_axes, order, m_request.radial, m_request.angular);
        accumulate(bins, order);
        const double skipped = totalOf(PowerSums::Skipped);
        if (skipped > 0)
            result.warnings.push_back(reportGaps(m_request, m_quantity.heading, m_along, skipped, m_lines));
        addColumns(bins, result);
    }

    [[nodiscard]] const Names& windowNotes() const { return m_windowNotes; }

private:
    static Names joined(Names first, const Names& second)
    {
        first.insert(first.end(), second.begin(), second.end());
        return first;
    }

    void prepareAxis(FourierAxis& axis)
    {
        const Segments& segments = m_segments.emplace_back(segmentsOf(m_request, axis));
        std::string name = lowerCase(m_request.window);
        if (name.empty() || name == "auto")
            name = axis.periodic && segments.length == axis.size ? "none" : "hann";
        m_windows.push_back(windowNamed(name, segments.length));
        m_windowNotes.push_back(fmt::format(
            "Along {}: {} window{}.", axis.dim->key(), name == "none" ? "no" : name,
            segments.length == axis.size
                ? ""
                : fmt::format(", {} segments of {} points, {} apart", segments.count, segments.length, segments.hop)));
        axis.size = segments.length;
        m_points *= static_cast<double>(axis.size);
    }

    NodeId crossSignal()
    {
        const Grid& grid = m_graph[m_quantity.patch.node].grid;
        const NodeId other = m_study.formulas().build(m_request.cross);
        return m_graph.broadcast(m_study.formulas().placedWithin(other, grid, m_request.cross), grid);
    }

    /// A line has one weight: that of its middle.
    Program lower(const Domain& domain, const Box& region, AccessTable& accesses)
    {
        Lowering lowering(m_graph, m_study.means().known(), accesses);
        const Grid& grid = m_graph[m_quantity.patch.node].grid;
        AxisMaps maps = domain.maps(grid, region);
        std::vector<ValueId> outputs;
        for (const NodeId signal : m_signals)
            outputs.push_back(lowering.lowerOn(signal, grid, maps));
        for (std::size_t dim = 0; dim < grid.size(); ++dim)
            maps[dim].pinned = contains(m_along, grid[dim]->key());
        outputs.push_back(m_weight == noNode ? lowering.builder().constant(1) : lowering.lowerOn(m_weight, grid, maps));
        return lowering.builder().extract(outputs);
    }

    void accumulate(const SpectralBins& bins, const std::vector<std::size_t>& order)
    {
        PowerTask task{
            .cross = m_signals.size() > 1,
            .single = std::ranges::all_of(m_signals, [&](NodeId signal) { return isSinglePrecision(m_graph[signal]); }),
            .detrend = detrendOf(m_request),
            .rings = bins.rings().ofBin,
            .ringCount = m_request.radial ? bins.size() : 0,
            .ringsKey = bins.rings().key};
        for (const Domain::Axis& axis : m_domain.axes)
            task.axes.push_back(static_cast<PowerTask::Axis>(axis.use));
        for (const std::size_t axis : order)
            task.windows.emplace_back(m_windows[axis]);
        const PassCost cost{.bytesPerCell = 32 * task.channels() * bins.size(),
                            .flopsPerPoint = PowerTask::flopsPerPoint};
        for (const Box& segments : stretches())
            addStretch(task, cost, segments);
        Team& team = *m_engine.job().team;
        team.combine(m_sums.power, Team::Combine::Sum);
        team.combine(m_sums.totals, Team::Combine::Sum);
        m_lines = team.sum(m_lines);
    }

    static Detrend detrendOf(const Request& request)
    {
        const std::string name = oneOf("detrend", request.detrend, {"mean", "linear", "none"});
        return name == "mean" ? Detrend::Mean : name == "linear" ? Detrend::Linear : Detrend::None;
    }

    /// Runs of segments along each axis, short enough to be read at once. Usually one has them all.
    [[nodiscard]] std::vector<Box> stretches() const
    {
        constexpr Index bytesPerPoint = 64;
        Shape counts;
        for (const Segments& segments : m_segments)
            counts.push_back(segments.count);
        const auto points = [&](const Shape& taken) {
            Index total = 1;
            for (std::size_t axis = 0; axis < taken.size(); ++axis)
                total *= m_segments[axis].span({0, taken[axis]}).size();
            return total;
        };
        Shape taken = counts;
        for (Index& count : taken)
            while (count > 1 && points(taken) > m_engine.memoryLimit() / bytesPerPoint)
                count = ceilDiv(count, 2);
        return tiles(wholeBox(counts), taken);
    }

    void addStretch(const PowerTask& task, const PassCost& cost, const Box& segments)
    {
        Patch patch = m_quantity.patch;
        for (std::size_t axis = 0; axis < m_axes.size(); ++axis) {
            Range& range = patch.region[findAxis(m_graph[patch.node].grid, m_axes[axis].dim->key())];
            const Range span = m_segments[axis].span(segments[axis]);
            range = {range.begin + span.begin, range.begin + span.end};
        }
        const Domain domain = Domain::of(m_graph, patch, m_over, m_along);
        AccessTable accesses;
        const Program program = lower(domain, patch.region, accesses);
        streamSlabs(m_engine, domain, accesses, cost, [&](const Slab& slab) {
            const std::vector<Index> cells = domain.cellsIn(slab.box);
            Box box = slab.box;
            forEachIndex(shapeOf(segments), [&](const Shape& index) {
                for (std::size_t axis = 0; axis < index.size(); ++axis)
                    box[domain.find(m_axes[axis].dim->key())] = m_segments[axis].span({index[axis], index[axis] + 1});
                merge(powerInRange(m_engine, task, slab, program, box), cells);
                m_lines += static_cast<double>(product(shapeOf(box))) / m_points;
            });
        });
    }

    void merge(PowerSums part, const std::vector<Index>& cells)
    {
        if (m_sums.power.empty() && std::ssize(cells) == m_domain.cellCount()) {
            m_sums = std::move(part);
            return;
        }
        for (const auto member : {&PowerSums::power, &PowerSums::totals}) {
            const Index size = std::ssize(part.*member) / std::ssize(cells);
            (m_sums.*member).resize(m_domain.cellCount() * size);
            for (Index cell = 0; cell < std::ssize(cells); ++cell)
                for (Index i = 0; i < size; ++i)
                    (m_sums.*member)[cells[cell] * size + i] += (part.*member)[cell * size + i];
        }
    }

    [[nodiscard]] double totalOf(PowerSums::Total total) const
    {
        double sum = 0;
        for (std::size_t i = total; i < m_sums.totals.size(); i += PowerSums::TotalCount)
            sum += m_sums.totals[i];
        return sum;
    }

    /// Also finds the channel's Parseval ratio: the integral over the mean product of the windowed values.
    Values density(const SpectralBins& bins, Index channel, double& ratio) const
    {
        double windowEnergy = 1;
        for (const std::vector<double>& window : m_windows)
            windowEnergy *= std::inner_product(window.begin(), window.end(), window.begin(), 0.0);
        const Index channels = m_signals.size() > 1 ? 4 : 1;
        const Index stored = std::ssize(m_sums.power) / m_domain.cellCount() / channels;
        Values values;
        values.reserve(m_domain.cellCount() * bins.size());
        double integral = 0;
        double variance = 0;
        for (const Index cell :
             combinedOffsets(m_domain.cellWalks(m_graph[m_quantity.patch.node].grid, m_quantity.patch.region))) {
            const double* totals = &m_sums.totals[cell * PowerSums::TotalCount];
            const double scale = totals[PowerSums::Weight] > 0 ? 1 / (totals[PowerSums::Weight] * windowEnergy) : gap;
            bins.appendDensity(&m_sums.power[(cell * channels + channel) * stored], scale / m_points, channel == 3,
                               values);
            if (!std::isnan(scale) && channel < 3) {
                integral += std::reduce(values.end() - bins.size(), values.end(), 0.0) * bins.measure();
                variance += totals[PowerSums::EnergyA + channel] * scale;
            }
        }
        ratio = integral == variance ? 1 : integral / variance;
        return values;
    }

    void addColumns(const SpectralBins& bins, Result& result) const
    {
        const std::string& heading = m_quantity.heading;
        std::vector<ResultAxis> axes = m_study.keptAxes(m_quantity.patch, m_consumed);
        const Grid& grid = m_graph[m_quantity.patch.node].grid;
        Shape places;
        for (const ResultAxis& axis : axes)
            places.push_back(findAxis(grid, axis.name));
        for (const FourierAxis& axis : std::span(m_axes).last(bins.axes().size()))
            places.push_back(findAxis(grid, axis.dim->key()));
        axes.insert(axes.end(), bins.axes().begin(), bins.axes().end());
        const auto add = [&](const std::string& statistic, const Units& units, Values values) {
            const std::string name = statistic.empty()                 ? heading
                                     : m_request.quantities.size() > 1 ? fmt::format("{}({})", statistic, heading)
                                                                       : statistic;
            result.columns.push_back({name, heading, statistic, units.text(), axes, std::move(values)});
            result.columns.back().inputPlaces = places;
        };
        const auto unitsWith
            = [&](NodeId other) { return m_graph[m_signals[0]].units * m_graph[other].units * bins.perWavenumber(); };
        double ratio = 0;
        add("", unitsWith(m_signals[0]), density(bins, 0, ratio));
        result.columns.back().parseval = ratio;
        result.notes.push_back(fmt::format("Parseval ratio of {}: {:.7f}.", heading, ratio));
        if (m_signals.size() == 1)
            return;
        Values coherence = result.columns.back().values;
        Values phase = density(bins, 1, ratio);
        const Values quadrature = density(bins, 3, ratio);
        const Values cospectrum = density(bins, 2, ratio);
        for (std::size_t i = 0; i < phase.size(); ++i) {
            coherence[i] = std::min(
                (cospectrum[i] * cospectrum[i] + quadrature[i] * quadrature[i]) / (coherence[i] * phase[i]), 1.0);
            phase[i] = std::atan2(quadrature[i], cospectrum[i]);
        }
        add("cospectrum", unitsWith(m_signals[1]), cospectrum);
        result.columns.back().parseval = ratio;
        result.notes.push_back(
            fmt::format("Parseval ratio of its cospectrum with {}: {:.7f}.", m_request.cross, ratio));
        add("quadrature", unitsWith(m_signals[1]), quadrature);
        add("coherence", Units::one(), std::move(coherence));
        add("phase", Units("rad"), std::move(phase));
    }

    Study& m_study;
    Graph& m_graph;
    const Request& m_request;
    Engine& m_engine;
    const Study::Quantity& m_quantity;
    Names m_along;
    Names m_over;
    Names m_consumed;
    std::vector<FourierAxis> m_axes;
    Domain m_domain;
    NodeId m_weight;
    std::vector<Segments> m_segments;
    std::vector<std::vector<double>> m_windows;
    Names m_windowNotes;
    std::vector<NodeId> m_signals;
    PowerSums m_sums;
    double m_points = 1; ///< Of one line, plane or cube.
    double m_lines = 0;
};

/// One-sided power densities, and cross-spectra if the request asks, each with its Parseval ratio.
Result spectrum(const Dataset& dataset, const Request& request, Engine& engine)
{
    oneOf("gaps", request.gaps, {"refuse", "skip"});
    const Names along = transformedAxes(dataset, request);
    const Names over = averagedAxes(dataset, request);
    Study study(dataset, request, engine);
    const std::vector<Study::Quantity> quantities = study.quantities();
    std::vector<Spectrum> spectra;
    std::vector<Patch> roots;
    for (const Study::Quantity& quantity : quantities)
        std::ranges::copy(spectra.emplace_back(study, request, engine, quantity, along, over).roots(),
                          std::back_inserter(roots));
    study.means().resolve(roots);

    Result result = study.result(quantities);
    result.method = fmt::format("{}spectrum along {}{}{}{}", request.radial ? "radial " : "", join(along),
                                request.cross.empty() ? "" : ", crossed with " + request.cross,
                                over.empty() ? "" : ", mean over ", join(over));
    std::ranges::copy(spectra[0].windowNotes(), std::back_inserter(result.notes));
    for (Spectrum& each : spectra)
        each.addTo(result);
    return result;
}

} // namespace

AnalysisEntry describeSpectrum()
{
    return {Analysis::Spectrum, "spectrum", spectrum, "Power densities and cross-spectra along any axes",
            "halocline spectrum les.jld2 -v w --along x --at z=-8,-30 --slope=-5/3 -o w.pdf\n"
            "halocline spectrum les.jld2 -v w --along x,y --radial --cross T\n"
            "halocline spectrum mooring.nc -v u --along time --segment 256 --detrend linear"};
}

} // namespace halocline
