#pragma once

#include "compute/device/column_task.h"
#include "compute/field/dataset.h"
#include "compute/field/indices.h"
#include "compute/field/values.h"
#include "compute/formula/grid.h"

namespace halocline {

/// Operands always have lower ids than their users.
using NodeId = int;
constexpr NodeId noNode = -1;

/// One of the stored points that a point of a path is interpolated from.
struct PathTerm {
    Index point = 0;
    Index row = 0;
    Index column = 0;
    double weight = 0;
    bool isNearest = false; ///< If it is a gap, so is the point. Other gaps are left out.
};

/// Work that needs more than a point's neighbours. A pass has it done first, for each slab, and then loads the outcome
/// as it loads a field.
struct Stage {
    enum class Kind {
        Sum, ///< Of the first operand times the second. Gaps add nothing, and all gaps give a gap.
        Mean, ///< Weighted by the second operand.
        Min,
        Max,
        Path,
        Column,
    };

    Kind kind = Kind::Column;
    ColumnOp op = ColumnOp::RunningSum;
    std::vector<NodeId> args; ///< The first lies on all of `from`, and the others may lack some axes.
    Grid from;
    Grid to;
    std::map<std::string, Indices> taken; ///< Of each axis of `from` that it works along.
    bool backward = false;
    Values targets; ///< Ascending or descending.
    NodeId places = noNode; ///< For a Sample.
    bool givesPlaces = false;
    std::vector<PathTerm> path; ///< In the order of its points.

    /// Whether a pass reads its outcome once only, and it is as large as a field.
    [[nodiscard]] bool isTransient() const
    {
        return kind == Kind::Column && op != ColumnOp::Peak && op != ColumnOp::Crossing && !givesPlaces;
    }
};

/// The outcome of a stage, which only a pass can read.
class StagedSource final : public ArraySource {
public:
    /// `fields` are those that its operands are made of.
    StagedSource(Stage stage, const std::vector<const Variable*>& fields, bool columnMajor);

    /// Null for any other variable.
    static const StagedSource* of(const Variable& variable)
    {
        return dynamic_cast<const StagedSource*>(variable.source.get());
    }

    void read(const Box& box, std::byte* out) const override;
    [[nodiscard]] Shape granule() const override { return m_granule; }

    [[nodiscard]] const Stage& stage() const { return m_stage; }
    [[nodiscard]] const std::vector<SourcePtr>& inputs() const { return m_inputs; }

    /// About how many bytes of those are read for each of its values.
    [[nodiscard]] double inputBytes() const { return m_inputBytes; }

private:
    Stage m_stage;
    Shape m_granule;
    std::vector<SourcePtr> m_inputs;
    double m_inputBytes = 0;
};

} // namespace halocline
