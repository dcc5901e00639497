#pragma once

#include "compute/formula/graph.h"

namespace halocline {

class Quantities;

/// An argument that names an axis, such as `z` or `-z`.
struct AxisArgument {
    std::string name;
    bool isReversed = false;
};

/// The functions that work along axes: integral, sum, mean, minover, maxover, cumint, argmax, argmin, crossing and at.
/// Throws UsageError.
class ColumnFunctions {
public:
    explicit ColumnFunctions(Quantities& quantities);

    static Names names();

    /// Whether the argument at this position of a call names an axis.
    static bool takesAxisAt(const std::string& function, std::size_t position);

    NodeId call(const std::string& function, const std::vector<NodeId>& values, const std::vector<AxisArgument>& axes);

private:
    /// An axis of an operand, with the coordinate that the function means by it.
    struct Column {
        NodeId operand = noNode;
        const Dimension* dim = nullptr;
        NodeId coordinate = noNode;
        bool backward = false; ///< The direction that was asked for runs against the index.
    };

    NodeId reduced(const std::string& function, NodeId operand, const std::vector<AxisArgument>& axes);
    NodeId runningIntegral(NodeId operand, const AxisArgument& axis);
    NodeId searched(ColumnOp op, const Column& column, NodeId test, NodeId answer, const Indices& taken);
    Column columnOf(NodeId operand, const AxisArgument& axis, bool needsCoordinate);
    NodeId prepared(NodeId operand, const Names& keys);
    NodeId sizeAlong(NodeId operand, const std::vector<AxisArgument>& axes);
    NodeId thicknessOf(NodeId operand, bool inPressure);
    NodeId pressureSteps(const Grid& grid, const Variable* field);
    void requireWholeTransports(NodeId operand, const Names& keys);
    NodeId widthsAlong(const Dimension* dim);
    NodeId wallShares(const Dimension* dim);
    Indices covered(const Dimension& dim, bool hasCells);
    [[nodiscard]] Names keysOf(const std::vector<AxisArgument>& axes) const;

    Quantities& m_quantities;
    Graph& m_graph;
};

} // namespace halocline
