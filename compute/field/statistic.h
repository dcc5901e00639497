#pragma once

#include <string>

namespace halocline {

/// What a variable of a result says about its quantity.
enum class Statistic {
    Value, ///< The field itself, its mean in a profile, or its power density in a spectrum.
    Std,
    Min,
    Max,
    Count,
    Fraction,
    Density,
    Mean, ///< In each bin of a histogram, or over the samples of an F map.
    Cospectrum,
    Quadrature,
    Coherence,
    Phase,
    Real,
    Imaginary,
    Energy, ///< Half the sum of some power densities.
    Variance, ///< Of a mode.
    SamplingError, ///< Of that variance.
    Pattern,
    Coefficient,
    Place, ///< A coordinate of the points of a section.
    Bottom, ///< Under a section.
    F,
    P,
    Q,
    Df1,
    Df2,
    Eta2,
    FamilyWiseP,
    Best,
    LogP,
    Underlay,
    Thresholded,
};

/// As headings have it. Empty for the plain value.
std::string nameOf(Statistic statistic);

} // namespace halocline
