#include "compute/analysis/analyses.h"
#include "compute/analysis/study.h"

#include <algorithm>
#include <cmath>

namespace halocline {
namespace {

Names statisticsOf(const Request& request)
{
    Names wanted;
    if (!request.stats.empty())
        for (const std::string& name : split(request.stats, ","))
            wanted.push_back(oneOf("stats", name, {"std", "min", "max", "count"}));
    return wanted;
}

class Profile {
public:
    Profile(const Dataset& dataset, const Request& request, Engine& engine)
        : m_request(request)
        , m_over(averagedAxes(dataset, request))
        , m_stats(statisticsOf(request))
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
        std::vector<Statistics> statistics = m_study.means().measure(m_measures);

        Result result = m_study.result(quantities);
        result.method = m_over.empty() ? "" : "mean over " + join(m_over);
        if (!m_request.where.empty())
            result.method += fmt::format("{}where {}", m_over.empty() ? "" : " ", m_request.where);
        for (Output& output : m_outputs) {
            Values& values = output.column.values = std::move(statistics[output.measure].*output.member);
            if (output.column.statistic == "std")
                std::ranges::transform(values, values.begin(),
                                       [](double variance) { return variance < 0 ? 0 : std::sqrt(variance); });
            result.columns.push_back(std::move(output.column));
        }
        return result;
    }

private:
    /// A column that waits for the values of one measure.
    struct Output {
        Column column;
        std::size_t measure = 0;
        Values Statistics::* member = &Statistics::mean;
    };

    void plan(const Study::Quantity& quantity)
    {
        const Patch& patch = quantity.patch;
        const Measure mean{.patch = patch,
                           .over = m_over,
                           .weight = m_study.formulas().weight(patch.node, m_over),
                           .keep = m_study.keep(m_study.graph()[patch.node].grid),
                           .extremes = contains(m_stats, "min") || contains(m_stats, "max"),
                           .count = contains(m_stats, "count")};
        const std::size_t index = add(mean);
        const std::string units = m_study.graph()[patch.node].units.text();
        m_outputs.push_back({column(quantity, "", units), index});
        if (contains(m_stats, "std"))
            m_outputs.push_back({column(quantity, "std", units), add(varianceOf(mean))});
        for (const auto& [name, member] : {std::pair{"min", &Statistics::min}, {"max", &Statistics::max}})
            if (contains(m_stats, name))
                m_outputs.push_back({column(quantity, name, units), index, member});
        if (mean.count)
            m_outputs.push_back({column(quantity, "count", "1"), index, &Statistics::count});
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
                .keep = m_study.formulas().mask(grid),
                .companions = {node}};
            Output output{column(quantity, "fraction", "1"), add(share)};
            if (seen.empty())
                output.column.name = "fraction";
            m_outputs.insert(m_outputs.end() - (seen.empty() ? 0 : 1), std::move(output));
            seen.push_back(grid);
        }
    }

    std::size_t add(const Measure& measure)
    {
        m_measures.push_back(measure);
        return m_measures.size() - 1;
    }

    [[nodiscard]] Column column(const Study::Quantity& quantity, const std::string& statistic,
                                const std::string& units) const
    {
        return {.name = statistic.empty() ? quantity.heading : fmt::format("{}({})", statistic, quantity.heading),
                .quantity = quantity.heading,
                .statistic = statistic,
                .units = units,
                .axes = m_study.keptAxes(quantity.patch, m_over)};
    }

    const Request& m_request;
    Names m_over;
    Names m_stats;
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
