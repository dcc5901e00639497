#pragma once

#include "compute/formula/known_grid.h"
#include "compute/formula/path.h"

namespace halocline {

/// Takes values from the model's grid onto the axes of --levels, --layers and --path. Throws UsageError.
class Resampling {
public:
    /// `build` gives the quantity that the levels are of. `scope` must outlive this.
    Resampling(KnownGrid& known, const Scope& scope, KnownGrid::Builder build);

    /// A grid with the new axes in place of the model's.
    Grid withLevels(const Grid& grid);
    Grid withPath(Grid grid);
    Grid withBoth(const Grid& grid) { return withLevels(withPath(grid)); }

    /// Null without --path.
    const TracedPath* path();
    const Dimension* distance();
    [[nodiscard]] bool pathIsOnSphere() const { return m_isOnSphere; }

    /// How thick each layer is where the values of a node were found. noNode if they are no means over layers.
    [[nodiscard]] NodeId thicknessUnder(NodeId id) const;

    /// The integral of a node along z within each layer.
    NodeId content(NodeId id);

    /// Whether the model's levels rise as their index does.
    bool levelsRise(const Dimension& z);

private:
    NodeId onto(NodeId id, const Grid& grid);
    NodeId alongPath(NodeId id);
    NodeId onLevels(NodeId id);
    NodeId inLayers(NodeId id);
    NodeId ontoFaces(NodeId coordinate, const Grid& faces);
    Stage columnStage(ColumnOp op, std::vector<NodeId> args, const Grid& from);
    const Dimension* levels();
    void describeLevels();
    PlaneOfCells planeOf(const Grid& centres);

    KnownGrid& m_known;
    Graph& m_graph;
    const Scope& m_scope;
    KnownGrid::Builder m_build;
    NodeId m_coordinate = noNode;
    const Dimension* m_levels = nullptr;
    Values m_targets;
    const Dimension* m_distance = nullptr;
    Grid m_centres; ///< y and x.
    TracedPath m_path;
    bool m_isOnSphere = false;
    std::optional<bool> m_rises;
    std::map<NodeId, NodeId> m_thickness;
    std::map<NodeId, NodeId> m_onLevels;
    std::map<NodeId, NodeId> m_alongPath;
};

} // namespace halocline
