#include "compute/analysis/analyses.h"
#include "compute/analysis/study.h"
#include "compute/engine/blocks.h"

#include <algorithm>

namespace halocline {
namespace {

constexpr Index mostCounts = Index{1} << 28;

class Histogram {
public:
    Histogram(const Dataset& dataset, const Request& request, Engine& engine)
        : m_request(request)

        , m_over(averagedAxes(dataset, request))
        , m_study(dataset, request, engine)
        , m_graph(m_study.graph())
        , m_quantities(m_study.quantities())
        , m_patch(m_quantities[0].patch)
        , m_grid(m_graph[m_patch.node].grid)

    {
        if (m_quantities.size() > 2)
            throw UsageError("A histogram takes one quantity, or two for a joint one.");
        for (const Study::Quantity& quantity : m_quantities) {
            m_nodes.push_back(onGrid(quantity.patch.node, quantity.heading));
            m_bins.push_back(request.bins->of(m_bins.size()).value_or(m_quantities.size() > 1 ? 40 : 64));
        }
        if (Domain::of(m_graph, m_patch, m_over).cellCount() > mostCounts / product(m_bins))
            throw UsageError("That is more than the limit of {} bins in all. Average over more axes, select less, or "
                             "take fewer bins.",
                             mostCounts);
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
        result.report.selections = m_study.result({m_quantities[0]}).report.selections;
        result.report.method = fmt::format("{}histogram over {}{}", m_quantities.size() > 1 ? "joint " : "",
                                           listed(m_over), m_request.where.empty() ? "" : " where " + m_request.where);
        result.variables = blankVariables();
        const BlockPlan plan{m_patch, m_over, result.variables[0].shape(), result.variables.size(),
                             64 * product(m_bins)};
        const auto [arrays, outside] = computeInBlocks(m_study.engine(), m_graph, plan,
                                                       [this](const Region& block) { return distributionsOf(block); });
        for (std::size_t i = 0; i < arrays.size(); ++i)
            result.variables[i].source = arrays[i];
        if (outside[0] > 0)
            result.notes.push_back(fmt::format(
                "{:.0f} points lie outside the range. They count toward the total that densities are shares of.",
                outside[0]));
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
            if (binned && m_request.range->of(i))
                m_extents[i] = *m_request.range->of(i);
            else if (!std::isfinite(m_extents[i].high - m_extents[i].low))
                throw Error("{}", std::isnan(m_extents[0].low)
                                      ? "No point has a value, so there is nothing to count."
                                      : "Some values are infinite. Leave them out with --where.");
            else if (binned && m_extents[i].low == m_extents[i].high)
                m_extents[i] = {m_extents[i].low - 0.5, m_extents[i].high + 0.5};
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

    [[nodiscard]] Dimension binAxis(std::size_t i) const
    {
        Dimension axis{.name = m_quantities[i].heading,
                       .size = m_bins[i],
                       .units = m_graph[m_nodes[i]].units.text(),
                       .bins = {.of = Bins::Of::Amounts, .width = widthOf(i)}};
        for (Index bin = 0; bin < m_bins[i]; ++bin)
            axis.nodes.push_back(m_extents[i].low + (static_cast<double>(bin) + 0.5) * widthOf(i));
        return axis;
    }

    /// Any mean, and then the density and the count.
    [[nodiscard]] std::vector<Variable> blankVariables() const
    {
        std::vector<Dimension> dims = m_study.keptAxes(m_patch, m_over);
        Units perBin = Units::one();
        for (std::size_t i = 0; i < m_bins.size(); ++i) {
            dims.push_back(binAxis(i));
            perBin = perBin / m_graph[m_nodes[i]].units;
        }
        std::vector<Variable> variables;
        if (const std::string& other = m_request.meanOf; !other.empty())
            variables.push_back({.name = fmt::format("mean({})", other),
                                 .units = m_graph[m_nodes.back()].units.text(),
                                 .dims = dims,
                                 .quantity = other,
                                 .statistic = Statistic::Mean});
        for (const auto& [statistic, units] : {std::pair{Statistic::Density, perBin}, {Statistic::Count, Units::one()}})
            variables.push_back({.name = nameOf(statistic),
                                 .units = units.text(),
                                 .dims = dims,
                                 .quantity = m_quantities[0].heading,
                                 .statistic = statistic});
        return variables;
    }

    /// The outputs are the bin, 1, the weight, and the weighted value to average. One more bin takes what lies outside.
    Program lower(Pass& pass, const Region& region)
    {
        Lowering lowering = pass.lowering();
        ProgramBuilder& code = lowering.builder();
        const auto with
            = [&](Op op, ValueId value, double number) { return code.apply(op, value, code.constant(number)); };
        std::vector<ValueId> values;
        for (const NodeId node : m_nodes)
            values.push_back(lowering.lower(node, pass.domain().maps(m_grid, region)));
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
        const Interval weights = m_extents[m_bins.size()];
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
    Values sumBins(Pass& pass, const Region& region)
    {
        const Program program = lower(pass, region);
        BinTask task{{&program, {}, {}}, pass.domain().marks(Use::Reduce), product(m_bins) + 1};
        const Index each = task.wordsPerCell() / 2;
        Values sums(pass.domain().cellCount() * each);
        pass.run({.bytesPerCell = 32 * each, .flopsPerPoint = 20}, {bySum(sums)}, [&](const Slab& slab) {
            task.kernel = slab.bind(program);
            const std::vector<std::int64_t> words = pass.device().bin(task, pass.job());
            auto word = words.begin();
            for (const Index cell : pass.domain().cellsIn(slab.box))
                for (Index i = 0; i < each; ++i, word += 2)
                    sums[cell * each + i]
                        += (static_cast<double>(word[0]) + static_cast<double>(word[1]) / BinTask::unit)
                           / BinTask::unit;
        });
        return sums;
    }

    /// Its one sum counts the points outside the range.
    BlockValues distributionsOf(const Region& region)
    {
        Pass pass = m_study.pass({m_patch.node, region}, m_over);
        const Values sums = sumBins(pass, region);
        const Index bins = product(m_bins);
        const Index outputs = m_request.meanOf.empty() ? 2 : 3;
        double area = 1;
        for (std::size_t i = 0; i < m_bins.size(); ++i)
            area *= widthOf(i);

        BlockValues block{std::vector<Values>(outputs), {0}};
        for (const Index cell : combinedOffsets(pass.domain().cellWalks(m_grid, region))) {
            const auto at = [&](Index bin, Index output) { return sums[(cell * (bins + 1) + bin) * outputs + output]; };
            double total = 0;
            for (Index bin = 0; bin <= bins; ++bin)
                total += at(bin, 1);
            for (Index bin = 0; bin < bins; ++bin) {
                auto array = block.arrays.begin();
                if (!m_request.meanOf.empty())
                    (array++)->push_back(m_extents.back().low + valueScale() * at(bin, 2) / at(bin, 1));
                array[0].push_back(at(bin, 1) / (total * area));
                array[1].push_back(at(bin, 0));
            }
            block.sums[0] += at(bins, 0);
        }
        return block;
    }

    const Request& m_request;

    Names m_over;
    Study m_study;
    Graph& m_graph;
    std::vector<Study::Quantity> m_quantities;
    Patch m_patch;
    Grid m_grid;

    std::vector<NodeId> m_nodes; ///< The binned quantities, the weight, and any quantity to average.
    std::vector<Interval> m_extents;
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
