#include "compute/analysis/linear_model/shuffled_model.h"

#include "compute/core/parallel.h"
#include "compute/statistics/distributions.h"

#include <algorithm>
#include <numbers>

namespace halocline {
namespace {

/// Statistics this close are equal but for rounding.
constexpr double tie = 1e-10;

/// A row of ones for each group.
std::vector<double> groupIndicators(const TestDesign& design)
{
    Vectors rows;
    for (std::size_t group = 1; group < design.groupStarts.size(); ++group) {
        std::vector<double>& row = rows.emplace_back(design.samples.size());
        std::fill(row.begin() + design.groupStarts[group - 1], row.begin() + design.groupStarts[group], 1);
    }
    return flattened(rows);
}

} // namespace

ShuffledModel::ShuffledModel(const TestDesign& design, const Rearrangements& rearrangements)
    : m_design(design)
    , m_rearrangements(rearrangements)
    , m_fixed(design.basis.flatRows({0, design.fixedRows()}))
    , m_moving(design.welch ? groupIndicators(design)
                            : design.basis.flatRows({design.fixedRows(), std::ssize(design.basis.rows)}))
{
    for (double& entry : std::span(m_moving).last(design.samples.size()))
        entry *= design.direction();
    for (std::size_t sample = 0; sample < design.samples.size(); ++sample) {
        double squares = 0;
        for (const std::vector<double>& row : design.basis.rows)
            squares += row[sample] * row[sample];
        m_leverage = std::max(m_leverage, squares);
    }
}

void ShuffledModel::refit(const Pass& pass, const VoxelColumns& columns, Range shuffles, std::span<double> strengths,
                          float* maps)
{
    if (std::exchange(m_arranged, shuffles) != shuffles) {
        m_rows.resize(shuffles.size() * m_moving.size());
        inParallel(pass.job(), shuffles.size(), 64, [&](Index first, Index end) {
            for (Index index = first; index < end; ++index)
                m_rearrangements.apply(shuffles.begin + index, m_moving, &m_rows[index * m_moving.size()]);
        });
    }
    pass.job().timings.flops += 2 * static_cast<double>(std::ssize(m_rows) * columns.voxels);
    const RefitTask task{columns,
                         m_fixed,
                         m_rows,
                         m_design.fixedRows() + movingRows(),
                         m_design.welch ? 0 : m_design.basis.nuisance,
                         m_leverage,
                         m_design.tail != Tail::Both};
    const std::span known = strengths.subspan(shuffles.begin, shuffles.size());
    std::ranges::transform(
        pass.device().refit(task, maps, pass.job()), known, known.begin(),
        [&](double evidence, double own) { return std::max(own, strengthOf(evidence, columns.kind)); });
}

void ShuffledModel::raise(const Pass& pass, const VoxelColumns& columns, std::span<double> strengths)
{
    for (const Box& some : tiles({{0, std::ssize(strengths)}}, {shufflesInBatch(std::ssize(m_moving), pass.job())}))
        refit(pass, columns, some[0], strengths, nullptr);
}

double ShuffledModel::strengthOf(double evidence, FitKind kind) const
{
    const double square = evidence * evidence;
    const double size = kind == FitKind::FitComplete
                            ? strengthOfShare(1 / (1 + 1 / square), static_cast<double>(m_design.basis.df1()),
                                              static_cast<double>(m_design.basis.df2()))
                            : square * std::numbers::log10e * (1 + 10 * tie);
    return evidence < 0 ? -size * (1 - 20 * tie) : size;
}

double strengthOfShare(double share, double df1, double df2)
{
    return minusLog10Tail(fFromExplained(share + 1e-14, df1, df2) * (1 + tie), df1, df2) * (1 + tie);
}

Index shufflesInBatch(Index numbersEach, const Job& job)
{
    return std::max<Index>(std::min(job.memory / 16, Index{32} << 20) / (8 * numbersEach), 1);
}

} // namespace halocline
