#include "compute/analysis/modes/decomposition.h"

#include "compute/analysis/fourier/fourier_axes.h"

namespace halocline {

void Decomposition::noteExtremes(Index mode, std::span<const double> pattern)
{
    extremes.resize(2 * pairs.vectors.cols());
    const Eigen::Map<const Eigen::ArrayXd> values(pattern.data(), std::ssize(pattern));
    extremes[2 * mode] = std::fmax(extremes[2 * mode], values.maxCoeff<Eigen::PropagateNumbers>());
    extremes[2 * mode + 1] = std::fmax(extremes[2 * mode + 1], -values.minCoeff<Eigen::PropagateNumbers>());
}

Eigenpairs leadingPairs(const ModeProblem& problem, const std::function<Covariance(Factoring)>& gather)
{
    const auto isSingle
        = [&](const ModeProblem::Part& part) { return isSinglePrecision(problem.study.graph()[part.patch.node]); };
    const bool startsSingle = std::ranges::all_of(problem.parts, isSingle);
    Eigenpairs pairs = gather(startsSingle ? Factoring::SingleGram : Factoring::Gram).leading();
    if (pairs.roundingMatters && startsSingle)
        pairs = gather(Factoring::Gram).leading();
    if (pairs.vectors.size() == 0)
        throw Error("The quantities {}, so they have no modes.",
                    pairs.trace == 0 ? "do not vary between the samples" : "are too large to square");
    return pairs.roundingMatters ? gather(Factoring::Triangle).leading() : pairs;
}

double requireWeight(double weight)
{
    return weight > 0 ? weight
                      : throw Error("Every point of a quantity has a gap in some sample, or no weight. Select the "
                                    "samples that are whole.");
}

} // namespace halocline
