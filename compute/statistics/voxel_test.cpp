#include "compute/statistics/voxel_test.h"

#include "compute/device/anova.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace halocline {
namespace {

template <bool welch>
VoxelTest withoutCovariates(const std::vector<double>& values, const std::vector<int>& groupOf)
{
    std::vector<std::array<double, 4>> groups(std::ranges::max(groupOf) + 1);
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (groupOf[i] < 0)
            continue;
        auto& [count, first, sum, squares] = groups[groupOf[i]];
        first = count++ == 0 ? values[i] : first;
        sum += values[i] - first;
        squares += (values[i] - first) * (values[i] - first);
    }
    Anova<welch> anova;
    for (const auto& [count, first, sum, squares] : groups)
        anova.add(count, first, sum, squares);
    double out[anovaOutputs];
    anova.finish(0, out);
    return {out[AnovaF], out[AnovaDf1], out[AnovaDf2], out[AnovaEta2]};
}

} // namespace

std::vector<int> wherePresent(std::vector<int> groupOf, const std::vector<double>& values)
{
    std::ranges::transform(values, groupOf, groupOf.begin(),
                           [](double value, int group) { return std::isnan(value) ? -1 : group; });
    return groupOf;
}

VoxelTest testVoxel(const std::vector<double>& values, std::vector<int> groupOf, const Vectors& covariates, bool welch)
{
    groupOf = wherePresent(std::move(groupOf), values);
    if (covariates.empty())
        return (welch ? withoutCovariates<true> : withoutCovariates<false>)(values, groupOf);
    return testVoxel(values, Model(groupOf, covariates));
}

VoxelTest testVoxel(const std::vector<double>& values, const Model& model)
{
    const double explained = model.explained(values);
    const auto df1 = static_cast<double>(model.contrasts.size());
    const auto df2 = static_cast<double>(model.residualFreedom);
    return std::isnan(explained) ? VoxelTest() : VoxelTest{fFromExplained(explained, df1, df2), df1, df2, explained};
}

std::vector<double> residualsWithGaps(const std::vector<double>& values, const Vectors& covariates)
{
    if (covariates.empty())
        return values;
    std::vector<double> rest
        = Model(wherePresent(std::vector<int>(values.size()), values), covariates).residuals(values);
    std::ranges::transform(rest, values, rest.begin(),
                           [](double residual, double value) { return std::isnan(value) ? gap : residual; });
    return rest;
}

} // namespace halocline
