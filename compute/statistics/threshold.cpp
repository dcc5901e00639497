#include "compute/statistics/threshold.h"

#include "compute/core/error.h"
#include "compute/field/derived.h"

#include <algorithm>

namespace halocline {

Variable Threshold::passing(const Dataset& map) const
{
    if (!map.find(tested))
        throw UsageError("A family-wise threshold needs --permutations.");
    const Variable& f = map.at(Statistic::F);
    return derivedVariable(
        f.name, {f, map.at(tested)}, [limit = limit, above = tested == Statistic::F](DerivedInput input) {
            Values& kept = input.values[0];
            std::ranges::transform(kept, input.values[1], kept.begin(), [&](double own, double value) {
                const bool passes = above ? value > limit : value < limit;
                return passes ? own : gap;
            });
            return std::move(kept);
        });
}

std::string Threshold::summary(const Dataset& map) const
{
    const Extremes passed = extremesOf(*passing(map).source);
    const Extremes all = extremesOf(*map.at(tested).source);
    if (passed.count > 0)
        return fmt::format("{} of {} voxels pass {}, from F = {:.4g} up.", passed.count, all.count, text, passed.low);
    return fmt::format("None of {} voxels passes {}; the best has {} = {:.4g}.", all.count, text, nameOf(tested),
                       tested == Statistic::F ? all.high : all.low);
}

} // namespace halocline
