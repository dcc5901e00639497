#pragma once

#include "compute/formula/cell_weights.h"
#include "compute/formula/column_functions.h"
#include "compute/formula/derivatives.h"
#include "compute/formula/parser.h"
#include "compute/formula/resampling.h"

#include <set>

namespace halocline {

/// Turns the formulas of one request into one graph. Throws UsageError.
class Quantities {
public:
    /// `dataset` must outlive this.
    Quantities(const Dataset& dataset, Scope scope);

    [[nodiscard]] Graph& graph() { return m_graph; }
    [[nodiscard]] const Graph& graph() const { return m_graph; }
    [[nodiscard]] KnownGrid& grid() { return m_grid; }
    [[nodiscard]] const KnownGrid& grid() const { return m_grid; }
    [[nodiscard]] const Scope& scope() const { return m_scope; }

    [[nodiscard]] Resampling& resampling() { return m_resampling; }

    /// A field's name or path as it is, or else a formula.
    NodeId build(const std::string& text);

    /// A node on the request's new levels and path, if it has any.
    NodeId resampled(NodeId id) { return m_graph.place(id, m_resampling.withBoth(m_graph[id].grid)); }

    /// Builds a formula of the file's own fields, with no masks.
    NodeId ofGrid(const std::string& formula);

    /// As `build`, but height, depth and pressure are hidden only by a field that has levels.
    NodeId verticalCoordinate(const std::string& text);

    /// Of the layers, or around the heights or pressures, that a node lies on.
    NodeId thicknessOfNewLevels(NodeId id);

    /// The name of `name = formula`, or else the text.
    [[nodiscard]] std::string heading(const std::string& text) const;

    /// The test `text` on `grid`: 1, 0 or a gap. Comparisons are made after moving their operands; any other value
    /// must be non-zero on both sides of a face.
    NodeId condition(const std::string& text, const Grid& grid);

    /// The scope's mask on `grid`, or noNode. It has done its work already if it needs axes that stages have consumed.
    NodeId mask(const Grid& grid, const Names& consumed = {});

    [[nodiscard]] bool masksByMeanImage() const { return m_masksByMeanImage; }

    /// Moves a node onto `grid`. Throws UsageError, naming `what`, if it spans an axis that the grid lacks.
    NodeId placedWithin(NodeId id, const Grid& grid, std::string_view what);

    NodeId prime(NodeId operand, const Names& axes);

    /// The weights for a mean of `value` over some axes, or noNode for equal ones. Adds to `weightReasons()`.
    NodeId weight(NodeId value, const Names& over);
    [[nodiscard]] const Names& weightReasons() const { return m_weightReasons; }

    /// A field with its land left out. `component` 1 is the imaginary part.
    NodeId field(const Variable& variable, int component = 0);

    /// The ready-made quantities that the dataset has the fields for.
    std::vector<Definition> offered();

    static Names functionNames();

private:
    NodeId buildFormula(const std::string& text);
    NodeId buildNode(const Formula& formula, const Syntax& syntax, const std::vector<NodeId>& args);
    NodeId named(const std::string& name);
    NodeId namedInFile(const std::string& name);
    NodeId namedBesideFields(const std::string& name);
    [[noreturn]] void refuseName(const std::string& name) const;
    NodeId differentiated(NodeId operand, Role role);
    NodeId calledAlongAxes(const Formula& formula, const Syntax& call, const std::vector<NodeId>& args);
    NodeId densityOf(const std::vector<NodeId>& args);
    NodeId defined(const std::vector<Definition>& definitions, const std::string& name, bool mayFail);
    NodeId called(const std::string& function, const std::vector<NodeId>& args);
    NodeId complexPart(const std::string& function, const Variable& variable);
    NodeId operated(const std::string& symbol, const std::vector<NodeId>& args);
    NodeId power(NodeId base, NodeId exponent);
    NodeId multiplied(std::vector<NodeId> factors, std::string_view signs);
    NodeId primeOn(const Grid& grid, NodeId operand, const Names& axes, const std::vector<NodeId>& others);
    NodeId withCompanions(NodeId factor, const std::vector<NodeId>& others, int depth);
    NodeId truthOn(NodeId id, const Grid& grid);

    NodeId builtMask(const Grid& grid);
    NodeId unmasked(const std::string& text);
    void warnOfCountedLand(const Variable& variable);
    [[nodiscard]] Names knownNames() const;

    const Dataset& m_dataset;
    Scope m_scope;
    Graph m_graph;
    KnownGrid m_grid;
    CellWeights m_cellWeights;
    Resampling m_resampling;
    ColumnFunctions m_columns;
    std::map<std::string, NodeId> m_built; ///< Definitions, by their text.
    std::map<std::string, NodeId> m_gridQuantities;
    std::map<std::tuple<NodeId, Role, Vertical>, NodeId> m_derivatives;
    std::map<std::pair<NodeId, Grid>, NodeId> m_truths;

    Names m_expanding;
    Names m_weightReasons;
    std::set<std::string> m_unfit; ///< Ready-made forms that have failed.
    std::string m_obstacle; ///< Why a ready-made form has failed though the file has its fields.
    bool m_masksByMeanImage = false;
    bool m_insideMask = false;
    bool m_insideGrid = false;
    bool m_insideReadyMade = false;
};

} // namespace halocline
