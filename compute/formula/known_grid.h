#pragma once

#include "compute/formula/graph.h"

#include <set>

namespace halocline {

/// The grid facts of a dataset as nodes of a graph, and what a request has had to assume.
class KnownGrid {
public:
    /// Builds a formula of the file's own fields, with no masks.
    using Builder = std::function<NodeId(const std::string&)>;

    struct Found {
        NodeId node = noNode;
        std::string_view origin; ///< For a note.
        bool isFieldsOwn = false;

        explicit operator bool() const { return node != noNode; }
    };

    KnownGrid(const Dataset& dataset, Graph& graph, Builder build);

    [[nodiscard]] Graph& graph() const { return m_graph; }
    [[nodiscard]] const Dataset& dataset() const { return m_dataset; }

    /// The best known fact that fits a grid, and of those the nearest, where it sits itself. `field` may be null.
    /// With `level`, only one that has that location along z.
    Found nearest(GridQuantity what, const Grid& grid, const Variable* field, std::optional<Location> level = {});

    /// Likewise, moved onto the grid.
    Found on(GridQuantity what, const Grid& grid, const Variable* field);

    /// The file's own dual of an axis, since only that knows whether the outermost faces are stored.
    const Dimension* dualOf(const Dimension& dim);

    /// The centres along some axes, and along any other axis that the first of these facts has.
    Grid usualGrid(const std::vector<Role>& roles, const std::vector<GridQuantity>& facts);

    /// Whether the dataset or the field has any such fact, even one that is assumed.
    [[nodiscard]] bool mentions(GridQuantity what, const Variable* field) const;

    /// Gives the warnings of the assumptions about something. Returns whether there were any.
    bool warnOfAssumptions(GridQuantity what, const Variable* field);

    /// Warns if the field's land is unknown, unless the file marks it by gaps.
    void warnOfLand(const Variable& field);

    void warn(const std::string& warning) { addOnce(m_warnings, warning); }
    /// For a formula that was only tried. Returns whether there were any.
    bool dropWarningsAfter(std::size_t count);

    void note(const std::string& note) { addOnce(m_notes, note); }
    [[nodiscard]] const Names& warnings() const { return m_warnings; }
    [[nodiscard]] const Names& notes() const { return m_notes; }

private:
    [[nodiscard]] std::vector<const GridFact*> factsOf(GridQuantity what, const Variable* field) const;
    NodeId nodeOf(const GridFact& fact);

    const Dataset& m_dataset;
    Graph& m_graph;
    Builder m_build;
    std::map<const GridFact*, NodeId> m_nodes;
    std::set<const Variable*> m_checkedForLand;
    Names m_warnings;
    Names m_notes;
};

/// The field whose cell sizes apply to a node: the first that sits where it does. Null if it has no field.
const Variable* anchorOf(const Node& node);

} // namespace halocline
