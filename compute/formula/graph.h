#pragma once

#include "compute/device/operations.h"
#include "compute/field/dataset.h"
#include "compute/field/units.h"
#include "compute/formula/stage.h"

#include <deque>
#include <map>

namespace halocline {

/// What a node computes. Equal terms are one node.
struct Term {
    enum class Kind {
        Constant,
        Array,
        Apply,
        Move, ///< The mean of the two neighbours along `axes[0]`.
        Difference, ///< The high neighbour less the low one.
        Prime, ///< `args[0]` less its mean over `axes`, where the optional mask `args[1]` holds.
        Mean, ///< The mean that the Prime `args[0]` is about.
        Staged, ///< Loaded from `variable`, whose source is a StagedSource.
    };

    Kind kind = Kind::Constant;
    Op op = Op::Constant;
    std::vector<NodeId> args;
    Grid grid;
    Names axes;
    std::uint64_t bits = 0; ///< A Constant, or what tells one floating value from another.
    const Variable* variable = nullptr; ///< An Array.
    int component = 0; ///< 1 for the imaginary part.
    std::vector<NodeId> companions; ///< Of a Prime: the other factors, whose gaps its mean also leaves out.

    auto operator<=>(const Term&) const = default;
};

struct Node : Term {
    Units units;
    std::vector<const Variable*> fields; ///< Those it is made of, in order of appearance.
    bool floating = false; ///< Made of constants and the grid alone, so it can be evaluated at any location.
    bool hasPrime = false;
    Names consumed; ///< The axes that stages under it have worked along.
    int depth = 0;

    /// Null unless it is Staged.
    [[nodiscard]] const Stage* stage() const
    {
        return kind == Kind::Staged ? &StagedSource::of(*variable)->stage() : nullptr;
    }
};

/// The located expressions of one request, with common subexpressions shared.
class Graph {
public:
    Graph() = default;
    Graph(const Graph&) = delete;
    Graph& operator=(const Graph&) = delete;

    [[nodiscard]] const Node& operator[](NodeId id) const { return m_nodes[id]; }
    [[nodiscard]] NodeId size() const { return static_cast<NodeId>(m_nodes.size()); }
    [[nodiscard]] std::optional<double> constantOf(NodeId id) const;

    const Dimension* intern(const Dimension& interior);

    NodeId constant(double value);

    /// `variable` must outlive the graph.
    NodeId field(const Variable& variable, int component = 0);

    /// One value for each element of a dimension.
    NodeId table(const Dimension* dim, std::vector<double> values, const Units& units);

    NodeId coordinate(const Dimension* dim);

    /// A value that can be had at any location, such as the size of a cell. `on` gives it for a grid, and `usual` is
    /// the grid where it sits by itself.
    NodeId floating(const Grid& usual, std::function<NodeId(const Grid&)> on);

    /// Says that a field on z faces is 0 on the floor, where it is masked or not stored. `water` is true in the cells.
    void closeBelow(NodeId field, NodeId water) { m_water[field] = water; }

    /// Sits at its first located operand, and moves the others there. `units` overrides the operation's rule.
    NodeId apply(Op op, std::vector<NodeId> args, const std::optional<Units>& units = {});

    /// The same values under other units.
    NodeId inUnits(NodeId id, const Units& units);

    /// The location of an operation on these operands.
    [[nodiscard]] Grid gridOf(const std::vector<NodeId>& args) const;

    /// Moves values onto the axes that they share with `grid`.
    NodeId place(NodeId id, const Grid& grid);

    /// The same values on exactly `grid`, repeated along the axes that the node lacks.
    NodeId broadcast(NodeId id, const Grid& grid);

    /// `to` is the dual of one of the operand's dimensions.
    NodeId stencil(Term::Kind kind, NodeId id, const Dimension* to);

    /// `term` is a Prime whose operands are in place.
    NodeId prime(Term term);
    NodeId meanOf(NodeId prime);

    /// Puts the stage's operands onto its grid `from`.
    NodeId staged(Stage stage, const Units& units);

    /// `resample` takes a node onto those axes of a grid that a request has made.
    void resampleBy(std::function<NodeId(NodeId, const Grid&)> resample) { m_resample = std::move(resample); }

private:
    NodeId add(Node node);
    NodeId newTable(const Dimension* dim, std::vector<double> values, const Units& units);
    NodeId derived(Term term, const Units& units);
    NodeId refloat(NodeId id, const Grid& grid);
    NodeId plainStencil(Term::Kind kind, NodeId id, const Dimension* to);
    NodeId stencilAboveFloor(Term::Kind kind, NodeId id, const Dimension* to, NodeId water);
    [[nodiscard]] NodeId waterAbove(NodeId id, int depth) const;
    [[nodiscard]] Units unitsOf(Op op, const std::vector<NodeId>& args) const;

    std::deque<Node> m_nodes;
    std::map<Term, NodeId> m_known;
    std::deque<Dimension> m_dimensions;
    std::deque<Variable> m_tables;
    std::map<std::pair<const Dimension*, std::string>, NodeId> m_knownTables;
    std::map<const Dimension*, NodeId> m_coordinates;
    std::map<std::pair<NodeId, Grid>, NodeId> m_refloated;
    std::map<NodeId, std::function<NodeId(const Grid&)>> m_floaters;
    std::map<NodeId, NodeId> m_water;
    std::map<Term, NodeId> m_stages;
    std::function<NodeId(NodeId, const Grid&)> m_resample;
};

} // namespace halocline
