#pragma once

#include "widgets/figure/figure.h"

namespace halocline {

/// A line or a plane of a column: an index on each axis that is not drawn.
struct Cut {
    Shape index;
    std::string label; ///< Names the index where it differs between the cuts of one figure.
};

/// Cuts columns of any rank down to what a panel can show, following the `at` setting.
class Slicer {
public:
    explicit Slicer(const FigureSettings& settings);

    /// Up to `most` cuts, which differ along one of the axes not drawn. `common` gets what they share.
    [[nodiscard]] std::vector<Cut> cuts(const Column& column, const std::vector<std::size_t>& drawn, Index most,
                                        std::string& common) const;

    /// The index nearest the first coordinate that was chosen on an axis.
    [[nodiscard]] std::optional<Index> chosen(const ResultAxis& axis) const
    {
        return m_chosen.contains(axis.name) ? std::optional(picks(axis, 1)[0]) : std::nullopt;
    }

    [[nodiscard]] const std::map<std::string, std::vector<double>>& coordinates() const { return m_chosen; }

private:
    [[nodiscard]] std::vector<Index> picks(const ResultAxis& axis, Index most) const;

    std::map<std::string, std::vector<double>> m_chosen;
};

/// The axes of a column that are longer than 1.
std::vector<std::size_t> longAxes(const Column& column);

std::vector<double> lineOf(const Column& column, Shape index, std::size_t along);
HeatMap mapOf(const Column& column, Shape index, std::size_t x, std::size_t y);
FigureAxis figureAxis(const ResultAxis& axis);

/// A quantity as a label, with true primes.
std::string typeset(std::string quantity);

/// The `view` setting, or `usual` if there is none. Throws UsageError.
bool wantsMap(const FigureSettings& settings, bool usual);

} // namespace halocline
