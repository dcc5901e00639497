#pragma once

#include "compute/formula/known_grid.h"

namespace halocline {

/// How much each cell counts in a mean, by its size.
class CellWeights {
public:
    struct Factor {
        NodeId node = noNode;
        std::string reason;
    };

    /// `halfWalls` ends the cells of wall faces at the wall.
    CellWeights(KnownGrid& known, bool halfWalls);

    /// The factors of the weight for a mean of `value` over some axes. None where all cells are equal.
    std::vector<Factor> of(const Node& value, const Names& over);

private:
    /// One mean, and the factors found for it so far.
    struct Mean {
        const Grid& grid;
        const Variable* field;
        Grid horizontal; ///< The averaged ones.
        const Dimension* z = nullptr; ///< Null unless it is averaged.
        bool withLongitude = false;
        bool isOfRows = false; ///< A stage has used up the other horizontal axis, so no areas can fit.
        std::vector<Factor> factors;
    };

    void addHorizontal(Mean& mean);
    void addVertical(Mean& mean);
    void addWidths(Mean& mean, const Dimension* dim);
    void addStated(Mean& mean, const KnownGrid::Found& found, const Dimension* dim);
    void warnOfEqualAreas(const Mean& mean);

    KnownGrid& m_known;
    bool m_halfWalls;
    std::map<std::pair<const Dimension*, bool>, NodeId> m_widths;
    std::map<const Dimension*, NodeId> m_walls;
};

} // namespace halocline
