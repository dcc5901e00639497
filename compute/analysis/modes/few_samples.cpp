#include "compute/analysis/modes/decomposition.h"

#include "compute/engine/domain_array.h"
#include "compute/engine/staging.h"

#include <deque>

namespace halocline {
namespace {

Pass passOver(const ModeProblem& problem, const ModeProblem::Part& part)
{
    Study& study = problem.study;
    return {study.engine(), study.graph(), study.means().known(),
            columnDomain(study.graph(), part.patch, problem.sampleAxis)};
}

Covariance covarianceOfSamples(const ModeProblem& problem, Factoring coarsest)
{
    Covariance total(problem.samples, problem.modes, coarsest);
    for (const ModeProblem::Part& part : problem.parts) {
        Covariance own(problem.samples, problem.modes, coarsest);
        Pass pass = passOver(problem, part);
        const Program program = pass.program(part.patch, {part.patch.node, part.weight});
        const auto axis = static_cast<std::size_t>(pass.domain().find(problem.sampleAxis));
        const PassCost cost{.bytesPerPoint = 12, .flopsPerPoint = 4 * static_cast<double>(problem.samples)};
        pass.run(cost, {own.overTeam()},
                 [&](const Slab& slab) { own.add(pass.device(), {slab.bind(program), axis}, pass.job()); });
        own.scaleColumns(Eigen::VectorXd::Constant(problem.samples, 1 / std::sqrt(requireWeight(own.weight()))));
        total.add(own);
    }
    return total;
}

/// `matrix` takes the samples of a point to its patterns.
std::vector<SourcePtr> patternsOf(const ModeProblem& problem, const ModeProblem::Part& part, const Values& matrix,
                                  Decomposition& found)
{
    Engine& engine = problem.study.engine();
    Pass pass = passOver(problem, part);
    const Program program = pass.program(part.patch, {part.patch.node});
    const Room room
        = roomFor(engine, 8.0 * static_cast<double>(problem.modes * product(part.shape) * std::ssize(problem.parts)));
    std::deque<DomainArray> arrays;
    Merges merges{byLargest(found.extremes)};
    while (std::ssize(arrays) < problem.modes)
        merges.push_back(
            byCollecting(arrays.emplace_back(pass.domain(), DomainArray::Covers::Cells, Scalar::Float64, room).sink()));
    ColumnTask task{.op = ColumnOp::Project,
                    .axis = static_cast<std::size_t>(pass.domain().find(problem.sampleAxis)),
                    .count = problem.modes,
                    .table = matrix};
    pass.run({.bytesPerCell = 16 * problem.modes}, merges, [&](const Slab& slab) {
        task.kernel = slab.bind(program);
        const Index points = task.columns();
        const Buffer out = engine.reserve(8 * points * problem.modes);
        task.out = {static_cast<double*>(const_cast<void*>(out.get())), pass.domain().cellStrides(task.kernel.extents)};
        task.out.strides[task.axis] = points;
        pass.device().columns(task, pass.job());
        const BlockPool::Block host
            = pass.device().info().isHost ? nullptr : pass.device().hostBlock(8 * points * problem.modes);
        if (host)
            pass.device().download(out.get(), host.get(), 8 * points * problem.modes, pass.job());
        const double* const values = host ? reinterpret_cast<const double*>(host.get()) : task.out.data;
        for (Index mode = 0; mode < problem.modes; ++mode) {
            found.noteExtremes(mode, {values + mode * points, static_cast<std::size_t>(points)});
            arrays[mode].sink().write(arrays[mode].boxOf(slab.box), values + mode * points);
        }
    });
    std::vector<SourcePtr> patterns;
    for (DomainArray& array : arrays)
        patterns.push_back(array.finish(part.shape));
    return patterns;
}

} // namespace

Decomposition decomposeFewSamples(const ModeProblem& problem)
{
    Decomposition found{
        leadingPairs(problem, [&](Factoring coarsest) { return covarianceOfSamples(problem, coarsest); })};
    // Vectors that sum to 0 take the mean out of the samples as they project them.
    const Eigen::MatrixXd vectors = found.pairs.vectors.rowwise() - found.pairs.vectors.colwise().mean();
    const Eigen::VectorXd norms = found.pairs.values.head(problem.modes).cwiseSqrt();
    found.coefficients = vectors * norms.asDiagonal();
    const Eigen::MatrixXd byRows = norms.cwiseInverse().asDiagonal() * vectors.transpose();
    for (const ModeProblem::Part& part : problem.parts)
        found.patterns.push_back(patternsOf(problem, part, {byRows.data(), byRows.data() + byRows.size()}, found));
    return found;
}

} // namespace halocline
