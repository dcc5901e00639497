#pragma once

#include "compute/analysis/study.h"

namespace halocline {

/// An evenly spaced stretch of one axis, ready to be transformed.
struct FourierAxis {
    const Dimension* dim = nullptr;
    Index size = 0;
    double step = 1; ///< Negative where the coordinates descend.
    bool periodic = false;
    bool byCalendar = false; ///< Its steps are months or years, and `step` is their mean.
    std::optional<Units> lengthUnits; ///< Those of `step`, if they are not the coordinate's.

    /// With no values yet: its name, and units in cycles or radians.
    [[nodiscard]] Dimension wavenumbers(bool angular) const;

    /// The units of a distance along it.
    [[nodiscard]] Units units() const;
};

/// The axes `along` of a quantity, in the order of its grid. Throws UsageError if it lacks one, and, if `requireEven`,
/// Error if one is unevenly spaced.
std::vector<FourierAxis> fourierAxes(const Graph& graph, const Study::Quantity& quantity, const Names& along,
                                     bool requireEven = true);

void noteCalendarSteps(const std::vector<FourierAxis>& axes, Names& notes);

/// Whether all its fields are float32, so that float32 transforms lose nothing that was there.
bool isSinglePrecision(const Node& node);

/// Throws Error unless the request allows lines with gaps to be skipped. Returns the warning that they were.
std::string reportGaps(const Request& request, const std::string& quantity, const Names& along, double skipped,
                       double lines);

/// The periodic form, as SciPy's. The taper is not Auto.
std::vector<double> windowOf(const Taper& taper, Index size);

} // namespace halocline
