#pragma once

#include "widgets/figure/figure.h"

namespace halocline {

/// The test of the `threshold` setting, on an F map.
class Threshold {
public:
    /// `result` must outlive this. Throws UsageError.
    Threshold(const Result& result, const FigureSettings& settings);

    [[nodiscard]] bool isSet() const { return !m_typed.empty(); }
    /// F where it passes, and gaps elsewhere.
    [[nodiscard]] Column passing() const;
    /// How many voxels pass and from which F, or how near the best came. Only if it is set.
    [[nodiscard]] std::string summary() const;

private:
    const Result& m_result;
    std::string m_typed;
    std::string m_column = "F";
    double m_limit = -HUGE_VAL;
};

} // namespace halocline
