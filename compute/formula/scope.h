#pragma once

#include "compute/formula/definitions.h"
#include "compute/formula/stage.h"

namespace halocline {

/// The vertical axis that --levels or --layers asks for.
struct NewLevels {
    std::string quantity;
    Values values; ///< Of layers, their edges. If empty, round ones span the data.
};

struct PathCorner {
    double x = 0;
    double y = 0;
};

/// What building a formula may have to ask of the data. Without it, axes stay whole and are not resampled.
class Surveyor {
public:
    virtual ~Surveyor() = default;

    [[nodiscard]] virtual Indices selected(const Dimension& dim) const = 0;

    /// Of a node with no primes, at the first selected time, in the order of its grid. `level` picks one along z.
    virtual Values valuesOf(NodeId node, std::optional<Index> level) = 0;

    /// Over the selection.
    virtual Extremes extremesOf(NodeId node) = 0;
};

/// The settings that give a formula its meaning.
struct Scope {
    Names primeAxes;
    std::string mask;
    std::string weights = "auto"; ///< "auto", "none" or a formula.
    bool halfWalls = false;
    std::vector<Definition> definitions; ///< They hide fields of the same name.
    std::vector<Definition> library; ///< The user's own ready-made quantities, which come before the built-in ones.
    NewLevels levels;
    bool levelsAreLayers = false;
    std::vector<PathCorner> path;
    /// Of an F map: the key of its samples, for which the slowest axis stands in. A mask that is made of nothing but
    /// means takes them over this axis, since it would otherwise keep or drop whole slices.
    std::string sampleAxis;
    Surveyor* surveyor = nullptr;
};

} // namespace halocline
