#include "compute/analysis/analyses.h"
#include "compute/analysis/new_axes.h"
#include "compute/analysis/study.h"
#include "compute/engine/blocks.h"

#include <algorithm>
#include <cmath>

namespace halocline {
namespace {

/// The sums of a cell, as they are merged and finished.
constexpr Index bytesPerMeasure = 64;

class Profile {
public:
    Profile(const Dataset& dataset, const Request& request, Engine& engine)
        : m_request(request)
        , m_over(averagedAxes(dataset, request))
        , m_study(dataset, request, engine)
    {
    }

    Result run()
    {
        const std::vector<Study::Quantity> quantities = m_study.quantities();
        for (const Study::Quantity& quantity : quantities)
            plan(quantity);
        if (!m_request.where.empty())
            planFractions(quantities);
        if (fitsOneBlock(m_study.engine(), workingBytes()))
            measureTogether();
        else
            measureGridByGrid();

        Result result = m_study.result(quantities);
        result.report.method = methodOf(quantities);
        if (!m_request.where.empty())
            result.report.method += fmt::format("{}where {}", m_over.empty() ? "" : " ", m_request.where);
        for (Output& output : m_outputs)
            result.variables.push_back(std::move(output.variable));
        describeSection(m_study, quantities[0].patch, result);
        return result;
    }

private:
    /// A variable that waits for the values of one measure.
    struct Output {
        Variable variable;
        std::size_t measure = 0;
        Values Statistics::* member = &Statistics::mean;

        [[nodiscard]] Values takeFrom(Statistics& measured) const
        {
            Values values = std::move(measured.*member);
            if (variable.statistic == Statistic::Std)
                for (double& variance : values)
                    variance = variance < 0 ? 0 : std::sqrt(variance);
            return values;
        }
    };

    /// It names only the axes that some quantity has.
    [[nodiscard]] std::string methodOf(const std::vector<Study::Quantity>& quantities)
    {
        Names titles;
        for (const std::string& key : m_over)
            for (const Study::Quantity& quantity : quantities)
                if (const Node& node = m_study.graph()[quantity.patch.node];
                    axisOf(node.grid, key) || !contains(node.consumed, key))
                    addOnce(titles, axisOf(node.grid, key) ? axisOf(node.grid, key)->title() : key);
        return titles.empty() ? "" : "mean over " + join(titles);
    }

    [[nodiscard]] double workingBytes()
    {
        double cells = 0;
        for (const Measure& measure : m_measures)
            cells += static_cast<double>(Domain::of(m_study.graph(), measure.patch, m_over).cellCount());
        return cells * bytesPerMeasure;
    }

    /// Reads each field once for all quantities.
    void measureTogether()
    {
        std::vector<Statistics> measured = m_study.means().measure(m_measures);
        for (Output& output : m_outputs)
            output.variable.source = memorySource(output.takeFrom(measured[output.measure]), output.variable.shape());
    }

    void measureGridByGrid()
    {
        // A mean along a kept axis would be found anew for each block. Any other is as large as the result.
        const Names& primeAxes = m_study.formulas().scope().primeAxes;
        std::vector<Measure> withPrimesAhead;
        if (!std::ranges::all_of(primeAxes, [&](const std::string& key) { return contains(m_over, key); }))
            for (const Output& output : m_outputs)
                if (output.variable.statistic != Statistic::Std)
                    withPrimesAhead.push_back(m_measures[output.measure]);
        m_study.means().resolve(withPrimesAhead);

        std::map<Grid, std::vector<Output*>> byGrid;
        for (Output& output : m_outputs)
            byGrid[m_study.graph()[m_measures[output.measure].patch.node].grid].push_back(&output);
        // Every process of a team must take them in one order, which addresses would not give.
        for (const Output& output : m_outputs)
            if (!output.variable.source)
                measureInBlocks(byGrid.at(m_study.graph()[m_measures[output.measure].patch.node].grid));
    }

    void measureInBlocks(const std::vector<Output*>& outputs)
    {
        std::vector<Measure> measures;
        std::map<std::size_t, std::size_t> places;
        for (const Output* output : outputs)
            if (places.try_emplace(output->measure, measures.size()).second)
                measures.push_back(m_measures[output->measure]);
        const BlockPlan plan{measures[0].patch, m_over, outputs[0]->variable.shape(), outputs.size(),
                             bytesPerMeasure * std::ssize(measures)};
        const BlockResults results = computeInBlocks(m_study.engine(), m_study.graph(), plan, [&](const Region& block) {
            for (Measure& measure : measures)
                measure.patch.region = block;
            // A copy, as the means that it learns hold for this block alone.
            std::vector<Statistics> measured = Means(m_study.means()).measure(measures);
            BlockValues values;
            for (const Output* output : outputs)
                values.arrays.push_back(output->takeFrom(measured[places.at(output->measure)]));
            return values;
        });
        for (std::size_t i = 0; i < outputs.size(); ++i)
            outputs[i]->variable.source = results.arrays[i];
    }

    [[nodiscard]] bool wants(Statistic statistic) const { return std::ranges::count(*m_request.stats, statistic) > 0; }

    void plan(const Study::Quantity& quantity)
    {
        using enum Statistic;
        const Patch& patch = quantity.patch;
        const Measure mean{.patch = patch,
                           .over = m_over,
                           .weight = m_study.formulas().weight(patch.node, m_over),
                           .keep = m_study.keep(patch.node),
                           .extremes = wants(Min) || wants(Max),
                           .count = wants(Count)};
        const std::size_t index = add(mean);
        const std::string units = m_study.graph()[patch.node].units.text();
        m_outputs.push_back({blank(quantity, Value, units), index});
        if (wants(Std))
            m_outputs.push_back({blank(quantity, Std, units), add(varianceOf(mean))});
        if (wants(Min))
            m_outputs.push_back({blank(quantity, Min, units), index, &Statistics::min});
        if (wants(Max))
            m_outputs.push_back({blank(quantity, Max, units), index, &Statistics::max});
        if (wants(Count))
            m_outputs.push_back({blank(quantity, Count, "1"), index, &Statistics::count});
    }

    Measure varianceOf(const Measure& mean)
    {
        const NodeId departure
            = m_study.formulas().prime(m_study.kept(mean.patch.node), m_over.empty() ? Names{""} : m_over);
        const NodeId square = m_study.graph().apply(Op::Multiply, {departure, departure});
        return {.patch = {square, mean.patch.region}, .over = m_over, .weight = mean.weight};
    }

    /// The first quantity's fraction is the last column. Quantities at other locations get their own before it.
    void planFractions(const std::vector<Study::Quantity>& quantities)
    {
        std::vector<Grid> seen;
        for (const Study::Quantity& quantity : quantities) {
            const auto& [node, region] = quantity.patch;
            const Grid& grid = m_study.graph()[node].grid;
            if (std::ranges::count(seen, grid) > 0)
                continue;
            const Measure share{
                .patch = {m_study.graph().broadcast(m_study.formulas().condition(m_request.where, grid), grid), region},
                .over = m_over,
                .weight = m_study.formulas().weight(node, m_over),
                .keep = m_study.formulas().mask(grid, m_study.graph()[node].consumed),
                .companions = {node}};
            Output output{blank(quantity, Statistic::Fraction, "1"), add(share)};
            if (seen.empty())
                output.variable.name = "fraction";
            m_outputs.insert(m_outputs.end() - (seen.empty() ? 0 : 1), std::move(output));
            seen.push_back(grid);
        }
    }

    std::size_t add(const Measure& measure)
    {
        m_measures.push_back(measure);
        return m_measures.size() - 1;
    }

    [[nodiscard]] Variable blank(const Study::Quantity& quantity, Statistic statistic, const std::string& units) const
    {
        const bool plain = statistic == Statistic::Value;
        return {.name = plain ? quantity.heading : fmt::format("{}({})", nameOf(statistic), quantity.heading),
                .units = units,
                .dims = m_study.keptAxes(quantity.patch, m_over),
                .quantity = quantity.heading,
                .statistic = statistic};
    }

    const Request& m_request;
    Names m_over;

    Study m_study;
    std::vector<Measure> m_measures;
    std::vector<Output> m_outputs;
};

/// Weighted means of the request's quantities over its averaged axes, with the statistics that it asks for.
Result profile(const Dataset& dataset, const Request& request, Engine& engine)
{
    return Profile(dataset, request, engine).run();
}

} // namespace

AnalysisEntry describeProfile()
{
    return {Analysis::Profile, "profile", profile, "Means over any axes, of fields, products and formulas",
            "halocline profile les.jld2 -v T -v \"w'T'\"\n"
            "halocline profile les.jld2 -v tke --select time=-1 -o tke.pdf -o tke.csv\n"
            "halocline profile cube.npy --halo 3 --stats std,min,max"};
}

} // namespace halocline
