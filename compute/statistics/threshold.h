#pragma once

#include "compute/field/dataset.h"

namespace halocline {

/// A test that the voxels of an F map pass or fail: a statistic above a limit, or a p value below one.
struct Threshold {
    enum class Side { Above, Below, SizeAbove };

    Statistic tested = Statistic::F;
    Side side = Side::Above;
    double limit = 0;
    std::string text; ///< As typed.

    /// Reads "F>5", "t<-3", "|t|>3" or "p_fwe<0.05", of any of these statistics.
    static std::optional<Threshold> parse(const std::string& text, std::span<const Statistic> statistics);

    [[nodiscard]] bool passes(double value) const;

    /// A map where it passes, and gaps elsewhere. Throws UsageError if the result lacks what is tested.
    [[nodiscard]] Variable passing(const Dataset& maps, Statistic shown) const;

    /// The rows of a table of peaks that pass.
    [[nodiscard]] Dataset passingRows(const Dataset& table) const;

    /// How many voxels pass and from which F or t, or how near the best came.
    [[nodiscard]] std::string summary(const Dataset& maps) const;
};

/// t for a contrast, and otherwise F.
Statistic mainStatistic(const Dataset& maps);

/// One of the maps. Throws UsageError, which names the options that give it.
const Variable& mapNamed(const Dataset& maps, Statistic statistic);

} // namespace halocline
