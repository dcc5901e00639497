#pragma once

#include "widgets/figure/figure.h"

namespace halocline {

/// A line or a plane of a variable: an index on each axis that is not drawn.
struct Cut {
    Shape index;
    Label label; ///< Names the index where it differs between the cuts of one figure.
};

/// Cuts columns of any rank down to what a panel can show, following the `at` setting.
class Slicer {
public:
    explicit Slicer(const FigureOptions& options)
        : m_chosen(*options.at)
    {
    }

    /// Up to `most` cuts, which differ along one of the axes not drawn. `common` gets what they share.
    [[nodiscard]] std::vector<Cut> cuts(const Variable& variable, const std::vector<std::size_t>& drawn, Index most,
                                        std::string& common) const;

    /// The index nearest the first coordinate that was chosen on an axis.
    [[nodiscard]] std::optional<Index> chosen(const Dimension& axis) const
    {
        return m_chosen.contains(axis.name) ? std::optional(picks(axis, 1)[0]) : std::nullopt;
    }

private:
    [[nodiscard]] std::vector<Index> picks(const Dimension& axis, Index most) const;

    std::map<std::string, std::vector<double>> m_chosen;
};

/// The axes of a column that are longer than 1.
std::vector<std::size_t> longAxes(const Variable& variable);

/// With longitudes that go on past the date line, where a file's jump back.
Dimension withoutJump(Dimension axis);

/// The indices in the order in which a map has them: by their coordinates, and without those that have none.
Shape drawingOrder(const Dimension& stored);

/// Whether a map of two axes can show a unit equally long on both, and still be seen.
bool hasOneScale(const Dimension& a, const Dimension& b);

std::vector<double> lineOf(const Variable& variable, const Shape& index, std::size_t along);
/// With the same axis twice, it has one row.
HeatMap mapOf(const Variable& variable, const Shape& index, std::size_t x, std::size_t y);
/// Its values at some cells, without reading the others.
Values someOfMap(const Variable& variable, Shape index, std::size_t x, std::size_t y, const Shape& cells);
FigureAxis figureAxis(const Dimension& axis);

/// A quantity as a label, with true primes.
std::string typeset(std::string quantity);

/// The `view` setting, or `usual` if there is none.
bool wantsMap(const FigureOptions& options, bool usual);

} // namespace halocline
