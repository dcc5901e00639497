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
