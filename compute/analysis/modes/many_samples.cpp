#include "compute/analysis/modes/decomposition.h"

#include "compute/engine/staging.h"

namespace halocline {
namespace {

/// The fields are small, so the host puts the quantities of some samples side by side, and the device factors that.
class SampleBlocks {
public:
    explicit SampleBlocks(const ModeProblem& problem)
        : m_problem(problem)
        , m_engine(problem.study.engine())
        , m_team(*m_engine.job().team)
    {
        for (const ModeProblem::Part& part : problem.parts)
            m_width = m_columns.emplace_back(m_width, m_width + product(part.shape)).end;
        const Index bytes = std::min(m_engine.memoryLimit() / 16, std::max(Index{64} << 20, 16 * m_width * m_width));
        m_blocks = tiles({{0, problem.samples}},
                         {std::clamp<Index>(bytes / (8 * m_width), 1, ceilDiv(problem.samples, m_team.size()))});
        m_engine.device({.bytes = 8.0 * static_cast<double>(m_width * problem.samples),
                         .flops = 4.0 * static_cast<double>(m_width * m_width) * static_cast<double>(problem.samples)});
    }

    /// Each block is factored about its own mean, and then those means about theirs.
    Covariance gather(Factoring coarsest)
    {
        Covariance covariance(m_width, m_problem.modes, coarsest);
        Values means(m_blocks.size() * m_width);
        Values weights(m_width);
        Eigen::Map<Eigen::MatrixXd> meanOf(means.data(), std::ssize(m_blocks), m_width);
        forEachOwnBlock([&](Range samples) {
            Eigen::MatrixXd block = read(samples, false);
            Eigen::Map<Eigen::RowVectorXd>(weights.data(), m_width) += read(samples, true).colwise().sum();
            const Eigen::RowVectorXd first = block.row(0);
            block.rowwise() -= first;
            const Eigen::RowVectorXd shift = block.colwise().mean();
            meanOf.row(samples.begin / m_blocks[0][0].size()) = first + shift;
            factor(block.rowwise() - shift, covariance);
        });
        Values allMeans = means;
        mergeOver(m_team, {covariance.overTeam(), bySum(allMeans), bySum(weights)});
        addMeans(Eigen::Map<Eigen::MatrixXd>(allMeans.data(), meanOf.rows(), m_width), covariance);
        m_scales = Eigen::Map<Eigen::VectorXd>(weights.data(), m_width);
        m_scales = (m_mean.transpose().array().isFinite() && m_scales.array() > 0).select(m_scales, 0);
        for (const Range columns : m_columns)
            m_scales.segment(columns.begin, columns.size())
                /= requireWeight(m_scales.segment(columns.begin, columns.size()).sum());
        m_scales = m_scales.cwiseSqrt();
        covariance.scaleColumns(m_scales);
        return covariance;
    }

    void finish(Decomposition& found)
    {
        const Eigen::MatrixXd weighted = m_scales.asDiagonal() * found.pairs.vectors;
        Values coefficients(m_problem.samples * m_problem.modes);
        forEachOwnBlock([&](Range samples) {
            Eigen::Map<Eigen::MatrixXd>(coefficients.data(), m_problem.samples, m_problem.modes)
                .middleRows(samples.begin, samples.size())
                = withoutGaps(read(samples, false).rowwise() - m_mean) * weighted;
        });
        mergeOver(m_team, {bySum(coefficients)});
        found.coefficients = Eigen::Map<Eigen::MatrixXd>(coefficients.data(), m_problem.samples, m_problem.modes);
        for (std::size_t part = 0; part < m_columns.size(); ++part) {
            found.patterns.emplace_back();
            for (Index mode = 0; mode < m_problem.modes; ++mode) {
                Values pattern;
                for (const Index column : indicesIn(m_columns[part]))
                    pattern.push_back(m_scales[column] > 0 ? found.pairs.vectors(column, mode) / m_scales[column]
                                                           : gap);
                found.noteExtremes(mode, pattern);
                found.patterns.back().push_back(memorySource(std::move(pattern), m_problem.parts[part].shape));
            }
        }
    }

private:
    static Eigen::MatrixXd withoutGaps(const Eigen::MatrixXd& matrix)
    {
        return matrix.array().isFinite().select(matrix, 0);
    }

    void forEachOwnBlock(const std::function<void(Range)>& visit)
    {
        const std::vector<Box> own = ownShare(m_team, m_blocks);
        for (std::size_t i = 0; i < own.size(); ++i) {
            m_engine.job().report(static_cast<double>(i) / static_cast<double>(own.size()));
            visit(own[i][0]);
        }
    }

    /// A row for each sample.
    Eigen::MatrixXd read(Range samples, bool ofWeights)
    {
        Study& study = m_problem.study;
        Eigen::MatrixXd block = Eigen::MatrixXd::Ones(samples.size(), m_width);
        for (std::size_t i = 0; i < m_columns.size(); ++i) {
            Patch patch = m_problem.parts[i].patch;
            const Grid& grid = study.graph()[patch.node].grid;
            if (ofWeights && study.graph().constantOf(m_problem.parts[i].weight))
                continue;
            patch.node = ofWeights ? study.graph().broadcast(m_problem.parts[i].weight, grid) : patch.node;
            const int axis = findAxis(grid, m_problem.sampleAxis);
            patch.region[axis] = patch.region[axis].sliced(samples);
            Index inner = 1;
            for (const Indices& taken : std::span(patch.region).subspan(axis + 1))
                inner *= taken.size();
            const Values values = Staging(m_engine, study.graph(), study.means().known()).valuesOf(patch);
            for (Index outer = 0; outer < m_columns[i].size(); outer += inner)
                block.middleCols(m_columns[i].begin + outer, inner)
                    = Eigen::Map<const Eigen::MatrixXd>(&values[outer * samples.size()], inner, samples.size())
                          .transpose();
        }
        return block;
    }

    void factor(const Eigen::MatrixXd& withGaps, Covariance& covariance)
    {
        const Eigen::MatrixXd rows = withoutGaps(withGaps);
        const Buffer onDevice = m_engine.device().upload(Buffer(Buffer(), rows.data()), 8 * rows.size());
        ProgramBuilder builder;
        const Program program = builder.extract({builder.load(0), builder.constant(1)});
        const Operand operand{onDevice.get(), false, {Walk(m_width, 0, rows.rows()), Walk(rows.rows(), 0, 1)}};
        covariance.add(m_engine.device(), {{&program, {operand}, {m_width, rows.rows()}}, 0, false}, m_engine.job());
    }

    void addMeans(const Eigen::MatrixXd& means, Covariance& covariance)
    {
        Eigen::VectorXd counts(means.rows());
        for (Index i = 0; i < counts.size(); ++i)
            counts[i] = static_cast<double>(m_blocks[i][0].size());
        m_mean = means.row(0) + counts.transpose() * (means.rowwise() - means.row(0)) / counts.sum();
        if (means.rows() > 1)
            factor(counts.cwiseSqrt().asDiagonal() * (means.rowwise() - m_mean), covariance);
    }

    const ModeProblem& m_problem;
    Engine& m_engine;
    Team& m_team;
    Index m_width = 0;
    std::vector<Range> m_columns; ///< Of each quantity.
    std::vector<Box> m_blocks;
    Eigen::RowVectorXd m_mean;
    Eigen::VectorXd m_scales; ///< The root of each point's share of its quantity's weight.
};

} // namespace

Decomposition decomposeManySamples(const ModeProblem& problem)
{
    SampleBlocks blocks(problem);
    Decomposition found{leadingPairs(problem, [&](Factoring coarsest) { return blocks.gather(coarsest); })};
    blocks.finish(found);
    return found;
}

} // namespace halocline
