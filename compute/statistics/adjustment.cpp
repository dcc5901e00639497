#include "compute/statistics/adjustment.h"

#include "compute/statistics/model_basis.h"

#include <Eigen/QR>

namespace halocline {
namespace {

Eigen::MatrixXd orthonormalMatrix(const Vectors& columns, const std::vector<int>& samples)
{
    const std::vector<double> entries = flattened(extension({}, atSamples(columns, samples)));
    return Eigen::Map<const Eigen::MatrixXd>(entries.data(), std::ssize(samples),
                                             std::ssize(entries) / std::ssize(samples));
}

} // namespace

std::vector<double> adjustedValues(const ModelReport& model, std::vector<double> values)
{
    std::vector<int> present = firstIndices(values.size());
    std::erase_if(present, [&](int sample) { return std::isnan(values[sample]); });
    if (present.empty())
        return values;
    const Eigen::MatrixXd shown = orthonormalMatrix(model.shown, present);
    const Eigen::MatrixXd others = orthonormalMatrix(model.takenOff, present);
    if (others.cols() == 0)
        return values;
    // Where a shown term follows from the others, as groups do from subjects, the least amounts leave it whole.
    const Eigen::MatrixXd beyondShown = others - shown * (shown.transpose() * others);
    Eigen::CompleteOrthogonalDecomposition<Eigen::MatrixXd> factors;
    factors.setThreshold(1e-9).compute(beyondShown);
    if (factors.maxPivot() < 1e-9)
        return values;
    const std::vector<double> own = picked(values, present);
    const Eigen::VectorXd taken
        = others * factors.solve(Eigen::Map<const Eigen::VectorXd>(own.data(), std::ssize(own)));
    for (Index i = 0; i < std::ssize(present); ++i)
        values[present[i]] -= taken[i];
    return values;
}

} // namespace halocline
