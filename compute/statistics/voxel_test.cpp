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
    std::array<double, anovaOutputs> out{};
    anova.finish(0, out.data(), 1);
    return {out[AnovaF], out[AnovaDf1], out[AnovaDf2], out[AnovaEta2]};
}

} // namespace

VoxelTest testVoxel(const std::vector<double>& values, std::vector<int> groupOf, const Vectors& covariates, bool welch)
{
    std::ranges::transform(values, groupOf, groupOf.begin(),
                           [](double value, int group) { return std::isnan(value) ? -1 : group; });
    if (covariates.empty())
        return (welch ? withoutCovariates<true> : withoutCovariates<false>)(values, groupOf);
    const Model model(groupOf, covariates);
    const double explained = model.explained(values);
    const auto df1 = static_cast<double>(model.contrasts.size());
    const auto df2 = static_cast<double>(model.residualFreedom);
    return std::isnan(explained) ? VoxelTest() : VoxelTest{fFromExplained(explained, df1, df2), df1, df2, explained};
}

std::vector<double> residualsWithGaps(const std::vector<double>& values, const Vectors& covariates)
{
    if (covariates.empty())
        return values;
    std::vector<int> present(values.size());
    std::ranges::transform(values, present.begin(), [](double value) { return std::isnan(value) ? -1 : 0; });
    std::vector<double> rest = Model(present, covariates).residuals(values);
    std::ranges::transform(rest, values, rest.begin(),
                           [](double residual, double value) { return std::isnan(value) ? gap : residual; });
    return rest;
}

} // namespace halocline
