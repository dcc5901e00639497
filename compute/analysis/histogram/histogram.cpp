#include "compute/analysis/analyses.h"
#include "compute/analysis/study.h"
#include "compute/engine/slab_stream.h"

#include <algorithm>

namespace halocline {
namespace {

constexpr Index mostBins = 4096;
constexpr Index mostCounts = Index{1} << 28;

struct Extent {
    double low = 0;
    double high = 0;
};

/// The entry of a comma-separated setting for one quantity. A single entry serves both.
std::string entryOf(const std::string& list, std::size_t index)
{
    const Names entries = split(list, ",");
    return entries[std::min(index, entries.size() - 1)];
}

Extent parseRange(const std::string& text)
{
    const Names ends = split(text, ":");
    const Extent extent{parseNumber(ends.front()).value_or(gap), parseNumber(ends.back()).value_or(gap)};
    if (ends.size() != 2 || !(extent.low < extent.high) || !std::isfinite(extent.high - extent.low))
        throw UsageError("--range {} is not understood. Write LOW:HIGH for each quantity, such as --range=-1:1.", text);
    return extent;
}

class Histogram {
public:
    Histogram(const Dataset& dataset, const Request& request, Engine& engine)
        : m_request(request)
        , m_engine(engine)
        , m_over(averagedAxes(dataset, request))
        , m_study(dataset, request, engine)
        , m_graph(m_study.graph())
        , m_quantities(m_study.quantities())
        , m_patch(m_quantities[0].patch)
        , m_grid(m_graph[m_patch.node].grid)
        , m_domain(Domain::of(m_graph, m_patch, m_over))
    {
        if (m_quantities.size() > 2)
            throw UsageError("A histogram takes one quantity, or two for a joint one.");
        for (const Study::Quantity& quantity : m_quantities)
            m_nodes.push_back(onGrid(quantity.patch.node, quantity.heading));
        m_nodes[0] = m_study.kept(m_nodes[0]);
        const NodeId weight = m_study.formulas().weight(m_patch.node, m_over);
        m_nodes.push_back(onGrid(weight == noNode ? m_graph.constant(1) : weight, "the weights"));
        if (!request.meanOf.empty())
            m_nodes.push_back(onGrid(m_study.formulas().build(request.meanOf), request.meanOf));
    }

    Result run()
    {
        findExtents();
        Result result = m_study.result(m_quantities);
        // The second quantity is moved to where the first is.
        result.selections = m_study.result({m_quantities[0]}).selections;
        result.method = fmt::format("{}histogram over {}{}", m_quantities.size() > 1 ? "joint " : "", listed(m_over),
                                    m_request.where.empty() ? "" : " where " + m_request.where);
        std::vector<ResultAxis> axes = m_study.keptAxes(m_patch, m_over);
        for (std::size_t i = 0; i < m_quantities.size(); ++i)
            axes.push_back(binAxis(i));
        if (m_domain.cellCount() > mostCounts / product(m_bins))
            throw UsageError("That is more than the limit of {} bins in all. Average over more axes, select less, or "
                             "take fewer bins.",
                             mostCounts);
        addColumns(sumBins(), axes, result);
        return result;
    }

private:
    NodeId onGrid(NodeId node, const std::string& what)
    {
        return m_graph.broadcast(m_study.formulas().placedWithin(node, m_grid, what), m_grid);
    }

    /// One read finds the ends of the bins, and the scales that make the sums exact.
    void findExtents()
    {
        Names everyAxis;
        for (const Dimension* dim : m_grid)
            everyAxis.push_back(dim->key());
        std::vector<Measure> measures;
        std::vector<Patch> roots;
        for (const NodeId node : m_nodes)
            measures.push_back({.patch = roots.emplace_back(node, m_patch.region),
                                .over = everyAxis,
                                .companions = m_nodes,
                                .extremes = true});
        m_study.means().resolve(roots);
        for (const Statistics& found : m_study.means().measure(measures))
            m_extents.push_back({found.min[0], found.max[0]});
        for (std::size_t i = 0; i < m_nodes.size(); ++i) {
            const bool binned = i < m_quantities.size();
            if (binned && !entryOf(m_request.range, i).empty())
                m_extents[i] = parseRange(entryOf(m_request.range, i));
            else if (!std::isfinite(m_extents[i].high - m_extents[i].low))
                throw Error("{}", std::isnan(m_extents[0].low)
                                      ? "No point has a value, so there is nothing to count."
                                      : "Some values are infinite. Leave them out with --where.");
            else if (binned && m_extents[i].low == m_extents[i].high)
                m_extents[i] = {m_extents[i].low - 0.5, m_extents[i].high + 0.5};
            if (binned)
                m_bins.push_back(
                    wholeNumber("bins", entryOf(m_request.bins, i), m_quantities.size() > 1 ? 40 : 64, 1, mostBins));
        }
    }

    [[nodiscard]] double widthOf(std::size_t i) const
    {
        return (m_extents[i].high - m_extents[i].low) / static_cast<double>(m_bins[i]);
    }

    /// A power of two, so that dividing by it is exact.
    static double scaleAbove(double magnitude)
    {
        return magnitude > 0 ? std::exp2(std::ceil(std::log2(magnitude))) : 1;
    }

    [[nodiscard]] ResultAxis binAxis(std::size_t i) const
    {
        ResultAxis axis{.name = m_quantities[i].heading,
                        .units = m_graph[m_nodes[i]].units.text(),
                        .hasCoordinates = true,
                        .binWidth = widthOf(i)};
        for (Index bin = 0; bin < m_bins[i]; ++bin)
            axis.values.push_back(m_extents[i].low + (static_cast<double>(bin) + 0.5) * widthOf(i));
        return axis;
    }

    /// The outputs are the bin, 1, the weight, and the weighted value to average. One more bin takes what lies outside.
    Program lower(AccessTable& accesses)
    {
        Lowering lowering(m_graph, m_study.means().known(), accesses);
        ProgramBuilder& code = lowering.builder();
        const auto with
            = [&](Op op, ValueId value, double number) { return code.apply(op, value, code.constant(number)); };
        std::vector<ValueId> values;
        for (const NodeId node : m_nodes)
            values.push_back(lowering.lower(node, m_domain.maps(m_grid, m_patch.region)));
        ValueId bin = code.constant(0);
        ValueId inside = code.constant(1);
        for (std::size_t i = 0; i < m_bins.size(); ++i) {
            const auto count = static_cast<double>(m_bins[i]);
            const ValueId own = code.apply(
                functionNamed("floor"), with(Op::Divide, with(Op::Subtract, values[i], m_extents[i].low), widthOf(i)));
            bin = code.apply(Op::Add, with(Op::Multiply, bin, count), with(Op::Min, own, count - 1));
            inside = code.apply(Op::Min, inside,
                                code.apply(Op::Min, with(Op::LessEqual, values[i], m_extents[i].high),
                                           code.apply(Op::LessEqual, code.constant(m_extents[i].low), values[i])));
        }
        bin = code.apply(Op::Where, inside, bin, code.constant(static_cast<double>(product(m_bins))));
        const Extent weights = m_extents[m_bins.size()];
        std::vector outputs{bin, code.constant(1),
                            with(Op::Divide, values[m_bins.size()], scaleAbove(std::max(-weights.low, weights.high)))};
        if (!m_request.meanOf.empty())
            outputs.push_back(
                code.apply(Op::Multiply, outputs.back(),
                           with(Op::Divide, with(Op::Subtract, values.back(), m_extents.back().low), valueScale())));
        outputs[0] = code.apply(Op::IfValid, outputs.back(), bin, code.constant(gap));
        return code.extract(outputs);
    }

    [[nodiscard]] double valueScale() const { return scaleAbove(m_extents.back().high - m_extents.back().low); }

    /// By cell, bin and output.
    Values sumBins()
    {
        AccessTable accesses;
        const Program program = lower(accesses);
        BinTask task{{&program, {}, {}}, {}, product(m_bins) + 1};
        for (const Domain::Axis& axis : m_domain.axes)
            task.reduced.push_back(axis.use == Use::Reduce);
        const Index each = task.wordsPerCell() / 2;
        Values sums(m_domain.cellCount() * each);
        streamSlabs(m_engine, m_domain, accesses, {.bytesPerCell = 32 * each, .flopsPerPoint = 20},
                    [&](const Slab& slab) {
                        task.kernel = slab.bind(program, slab.box);
                        const std::vector<std::int64_t> words = m_engine.device().bin(task, m_engine.job());
                        auto word = words.begin();
                        for (const Index cell : m_domain.cellsIn(slab.box))
                            for (Index i = 0; i < each; ++i, word += 2)
                                sums[cell * each + i]
                                    += (static_cast<double>(word[0]) + static_cast<double>(word[1]) / BinTask::unit)
                                       / BinTask::unit;
                    });
        m_engine.job().team->combine(sums, Team::Combine::Sum);
        return sums;
    }

    void addColumns(const Values& sums, const std::vector<ResultAxis>& axes, Result& result) const
    {
        const Index bins = product(m_bins);
        const Index outputs = m_request.meanOf.empty() ? 2 : 3;
        Units perBin = Units::one();
        double area = 1;
        for (std::size_t i = 0; i < m_bins.size(); ++i) {
            perBin = perBin / m_graph[m_nodes[i]].units;
            area *= widthOf(i);
        }
        Column density{"density", m_quantities[0].heading, "density", perBin.text(), axes};
        Column count{"count", density.quantity, "count", "1", axes};
        Column mean{fmt::format("mean({})", m_request.meanOf), m_request.meanOf, "mean",
                    m_graph[m_nodes.back()].units.text(), axes};
        double outside = 0;
        for (const Index cell : combinedOffsets(m_domain.cellWalks(m_grid, m_patch.region))) {
            const auto at = [&](Index bin, Index output) { return sums[(cell * (bins + 1) + bin) * outputs + output]; };
            double total = 0;
            for (Index bin = 0; bin <= bins; ++bin)
                total += at(bin, 1);
            for (Index bin = 0; bin < bins; ++bin) {
                density.values.push_back(at(bin, 1) / (total * area));
                count.values.push_back(at(bin, 0));
                mean.values.push_back(m_extents.back().low + valueScale() * at(bin, outputs - 1) / at(bin, 1));
            }
            outside += at(bins, 0);
        }
        result.columns = {density, count};
        if (!m_request.meanOf.empty())
            result.columns.insert(result.columns.begin(), mean);
        if (outside > 0)
            result.notes.push_back(fmt::format(
                "{:.0f} points lie outside the range. They count toward the total that densities are shares of.",
                outside));
    }

    const Request& m_request;
    Engine& m_engine;
    Names m_over;
    Study m_study;
    Graph& m_graph;
    std::vector<Study::Quantity> m_quantities;
    Patch m_patch;
    Grid m_grid;
    Domain m_domain;
    std::vector<NodeId> m_nodes; ///< The binned quantities, the weight, and any quantity to average.
    std::vector<Extent> m_extents;
    Shape m_bins;
};

/// The distribution of one quantity, or the joint one of two, over the averaged axes; and the mean of another
/// quantity in each bin, if the request asks.
Result histogram(const Dataset& dataset, const Request& request, Engine& engine)
{
    return Histogram(dataset, request, engine).run();
}

} // namespace

AnalysisEntry describeHistogram()
{
    return {Analysis::Histogram, "histogram", histogram, "Distributions, joint distributions, and means in bins",
            "halocline histogram les.jld2 -v w --at z=-8 -o w.png\n"
            "halocline histogram les.jld2 -v \"w'\" -v \"T'\" --select z=@-8 -o joint.pdf\n"
            "halocline histogram les.jld2 -v w --mean-of \"T'\" --bins 20"};
}

} // namespace halocline
