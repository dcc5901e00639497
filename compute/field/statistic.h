#pragma once

#include <array>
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
    Score, ///< The standard normal value with the voxel's tail probability.
    T,
    Effect,
    StandardError,
    Tfce,
    TfceP,
    Cluster, ///< Its size.
    ClusterP,
    Thresholded,
};

/// As headings have it. Empty for the plain value.
std::string nameOf(Statistic statistic);

bool isProbability(Statistic statistic);

/// Whether it takes the sign of a contrast.
bool hasSign(Statistic statistic);

/// For a map that not every F map has, such as "--tfce and --permutations".
std::string optionsThatGive(Statistic statistic);

/// Those that an F map can have.
constexpr auto mapStatistics = [] {
    using enum Statistic;
    return std::array{F,        P,     Q, Df1,    Df2,           Eta2, FamilyWiseP, Best,    LogP,    Mean,
                      Underlay, Score, T, Effect, StandardError, Tfce, TfceP,       Cluster, ClusterP};
}();

} // namespace halocline
