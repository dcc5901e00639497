#include "compute/analysis/analyses.h"

#include "compute/analysis/modes/decomposition.h"
#include "compute/field/derived.h"

namespace halocline {
namespace {

/// Of the samples or of the points, whichever are fewer.
constexpr Index widestMatrix = 10000;

/// Its square is held as sums, as a slab's own, and twice while they are merged.
constexpr double bytesPerEntry = 32;

/// Below this share of the first variance, a mode is rounding in float64.
constexpr double leastShare = 1e-26;

class Modes {
public:
    Modes(const Dataset& dataset, const Request& request, Engine& engine)
        : m_request(request)
        , m_study(dataset, request, engine)
        , m_quantities(m_study.quantities())
        , m_problem{m_study, sampleAxisOf(dataset, request, gridOf(m_quantities[0])).key()}
    {
        for (const Study::Quantity& quantity : m_quantities)
            addPart(quantity);
        m_problem.samples = m_samples.size;
        m_problem.modes = std::min({*request.modes, m_problem.samples - 1, m_points});
        requireRoom(std::min(m_problem.samples, m_points));
    }

    Result run()
    {
        std::vector<Patch> roots;
        for (const ModeProblem::Part& part : m_problem.parts)
            roots.push_back(part.patch);
        m_study.means().resolve(roots);
        const Decomposition found
            = m_problem.samples <= m_points ? decomposeFewSamples(m_problem) : decomposeManySamples(m_problem);
        Result result = m_study.result(m_quantities);
        result.report.method = fmt::format("modes of {} samples along {}", m_problem.samples, m_samples.name);
        Values signs;
        for (Index mode = 0; mode < m_problem.modes; ++mode)
            signs.push_back(found.pairs.values[mode] <= leastShare * found.pairs.values[0] ? gap
                            : found.extremes[2 * mode] >= found.extremes[2 * mode + 1]     ? 1
                                                                                           : -1);
        addVariances(found.pairs, result);
        for (std::size_t i = 0; i < m_quantities.size(); ++i)
            result.variables.push_back(patternOf(m_quantities[i], found.patterns[i], signs));
        const Eigen::MatrixXd coefficients
            = found.coefficients * Eigen::Map<Eigen::VectorXd>(signs.data(), m_problem.modes).asDiagonal();
        add(result, Statistic::Coefficient, {modeAxis(), m_samples},
            {coefficients.data(), coefficients.data() + coefficients.size()}, units())
            .auxiliary = true;
        remark(found.pairs, signs, result);
        return result;
    }

private:
    const Grid& gridOf(const Study::Quantity& quantity) { return m_study.graph()[quantity.patch.node].grid; }

    void addPart(const Study::Quantity& quantity)
    {
        const std::string& key = m_problem.sampleAxis;
        const int axis = findAxis(gridOf(quantity), key);
        if (axis < 0 || quantity.patch.region[axis].size() < 2 || quantity.patch.region[axis].isList())
            throw UsageError(
                "Modes need a range of at least two samples along {}, and {} has none. Name their axis with --samples.",
                key, quantity.heading);
        const Dimension samples = resultAxis(*gridOf(quantity)[axis], quantity.patch.region[axis]);
        if (!m_problem.parts.empty() && samples.allNodes() != m_samples.allNodes())
            throw UsageError("{} and {} have different samples along {}. On a staggered grid, move one to the other's "
                             "points: 0*v + u is u where v lies.",
                             m_quantities[0].heading, quantity.heading, key);
        m_samples = samples;
        Names others;
        for (const Dimension* dim : gridOf(quantity)) {
            m_study.selection().requireDistinct(*dim);
            if (dim->key() != key && !m_study.selection().drops(dim->key()))
                others.push_back(dim->key());
        }
        const NodeId weight = m_study.formulas().weight(quantity.patch.node, others);
        m_problem.parts.push_back({{m_study.kept(quantity.patch.node), quantity.patch.region},
                                   weight == noNode ? m_study.graph().constant(1) : weight,
                                   shapeOf(m_study.keptAxes(quantity.patch, {key}))});
        m_points += product(m_problem.parts.back().shape);
    }

    void requireRoom(Index width) const
    {
        const std::string sizes = fmt::format("There are {} samples of {} points", m_problem.samples, m_points);
        if (width > widestMatrix)
            throw UsageError("{}, and one of those numbers must be at most {}. Select less.", sizes, widestMatrix);
        const double bytes = bytesPerEntry * static_cast<double>(width * width);
        if (bytes > static_cast<double>(std::max(m_study.engine().memoryLimit(), Index{1} << 20)))
            throw Error("{}, whose modes need {}. Raise --memory, or select less.", sizes, formatBytes(bytes));
    }

    /// Unknown unless all quantities have the same.
    Units units()
    {
        const Units& first = m_study.graph()[m_quantities[0].patch.node].units;
        const auto agrees
            = [&](const Study::Quantity& quantity) { return m_study.graph()[quantity.patch.node].units == first; };
        return std::ranges::all_of(m_quantities, agrees) ? first : Units();
    }

    [[nodiscard]] Dimension modeAxis() const
    {
        Dimension axis{.name = "mode", .size = m_problem.modes, .firstNumber = 1};
        axis.nodes = axis.allNodes();
        return axis;
    }

    static Variable& add(Result& result, Statistic statistic, std::vector<Dimension> dims, Values values,
                         const Units& units)
    {
        Variable& variable
            = result.variables.emplace_back(variableOf(nameOf(statistic), std::move(dims), std::move(values)));
        variable.units = units.text();
        variable.quantity = variable.name;
        variable.statistic = statistic;
        return variable;
    }

    [[nodiscard]] double northsError() const { return std::sqrt(2 / static_cast<double>(m_problem.samples)); }

    void addVariances(const Eigenpairs& pairs, Result& result)
    {
        const auto scaled = [&](double factor) {
            const Eigen::VectorXd values = factor * pairs.values.head(m_problem.modes);
            return Values(values.begin(), values.end());
        };
        const double perSample = 1 / static_cast<double>(m_problem.samples);
        add(result, Statistic::Variance, {modeAxis()}, scaled(perSample), units() * units());
        add(result, Statistic::Fraction, {modeAxis()}, scaled(1 / pairs.trace), Units::one());
        add(result, Statistic::SamplingError, {modeAxis()}, scaled(perSample * northsError()), units() * units());
    }

    Variable patternOf(const Study::Quantity& quantity, const std::vector<SourcePtr>& modes, const Values& signs)
    {
        Variable pattern{.name = quantity.heading,
                         .units = "1",
                         .dims = m_study.keptAxes(quantity.patch, {m_problem.sampleAxis}),
                         .auxiliary = true,
                         .quantity = quantity.heading,
                         .statistic = Statistic::Pattern};
        pattern.dims.insert(pattern.dims.begin(), modeAxis());
        pattern.source
            = computedSource(Scalar::Float64, pattern.shape(), inFrontOf(1, modes[0]->granule()),
                             [modes, signs](const Box& box, std::byte* out) {
                                 auto* next = reinterpret_cast<double*>(out);
                                 for (const Index mode : indicesIn(box[0]))
                                     for (const double value : modes[mode]->readDoubles({box.begin() + 1, box.end()}))
                                         *next++ = signs[mode] * value;
                             });
        return pattern;
    }

    void remark(const Eigenpairs& pairs, const Values& signs, Result& result)
    {
        Names mixed;
        const auto real = std::ranges::count_if(signs, [](double sign) { return !std::isnan(sign); });
        for (Index mode = 1; mode <= real && mode < pairs.values.size(); ++mode)
            if (pairs.values[mode] > (1 - northsError()) * pairs.values[mode - 1])
                mixed.push_back(fmt::format("{} and {}", mode, mode + 1));
        if (!mixed.empty())
            result.notes.push_back(fmt::format(
                "North's rule cannot tell apart modes {}, so their patterns may be mixtures.", join(mixed, "; ")));
        result.notes.emplace_back("The errors take the samples to be independent.");
        if (real < m_problem.modes)
            result.notes.push_back(
                fmt::format("The variance ends with mode {}, so the later ones have no patterns.", real));
        if (m_request.modes.isGiven() && m_problem.modes < *m_request.modes)
            result.warnings.push_back(fmt::format(
                "{} samples of {} points have at most {} modes about their mean, so there are no more than that.",
                m_problem.samples, m_points, m_problem.modes));
        if (const Units& first = m_study.graph()[m_quantities[0].patch.node].units;
            !first.text().empty() && units().text().empty())
            result.warnings.emplace_back("The quantities have different units, so the one with the largest numbers "
                                         "leads the modes. Scale them in their formulas.");
    }

    const Request& m_request;
    Study m_study;
    std::vector<Study::Quantity> m_quantities;
    ModeProblem m_problem;
    Dimension m_samples;
    Index m_points = 0;
};

/// Empirical orthogonal functions about the mean over the samples.
Result modes(const Dataset& dataset, const Request& request, Engine& engine)
{
    return Modes(dataset, request, engine).run();
}

} // namespace

AnalysisEntry describeModes()
{
    return {Analysis::Modes, "modes", modes, "EOFs, or POD modes: their variances, patterns and coefficients",
            "halocline modes sst.nc -v tos -o eofs.nc -o eofs.pdf\n"
            "halocline modes les.jld2 -v u -v w --modes 20 --select y=0"};
}

} // namespace halocline
