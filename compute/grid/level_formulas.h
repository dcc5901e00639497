#pragma once

#include "compute/field/grid_fact.h"

#include <map>
#include <optional>

namespace halocline {

/// Hybrid levels whose term ps is the logarithm of the surface pressure, as ECMWF stores it.
constexpr auto ecmwfHybridLevels = "hybrid_levels_over_lnsp";

/// A dimensionless vertical coordinate of CF's appendix D.
struct LevelFormula {
    GridQuantity gives = GridQuantity::Height;
    std::string pattern; ///< With each term's name between braces. `{level}` counts the levels from 1.

    static std::optional<LevelFormula> named(const std::string& standardName);

    /// Terms that are not given are 0, as CF says.
    [[nodiscard]] std::string with(const std::map<std::string, std::string>& terms) const;
};

} // namespace halocline
