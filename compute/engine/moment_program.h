#pragma once

#include "compute/device/kernel.h"
#include "compute/engine/lowering.h"
#include "compute/engine/measure.h"
#include "compute/engine/moments.h"
#include "compute/engine/pass.h"
#include "compute/engine/selection.h"

#include <set>

namespace halocline {

/// A prime with an unknown mean, as seen from the cells of one domain. A move along a kept axis makes two of it.
struct Symbol {
    NodeId prime = noNode;
    AxisMaps maps; ///< Pinned along the prime's axes.

    bool operator==(const Symbol&) const = default;
};

/// What the dense and the gap program of one pass share.
struct MomentContext {
    const Graph& graph;
    const Selection& selection;
    Pass pass;
    std::vector<Symbol> symbols;
    std::map<NodeId, NodeId> primeWeights; ///< Of the means whose weights are fields, and so can be zero.
};

/// The sums that give some measures in one read. The dense form is the fast one: it takes each reference from the
/// middle of the slab, and any gap shows as a sum that is not finite. The gap form tests every point, and takes its
/// references from the `probe()`, which finds a valid value for each cell.
class MomentProgram {
public:
    enum class Form {
        WholePeriods, ///< Dense, for slabs that span every reduced axis. It leaves out moves that change no sum.
        Dense,
        Gaps,
    };
    MomentProgram(MomentContext& context, const std::vector<const Measure*>& measures, Form form);

    [[nodiscard]] const Program& program() const { return m_program; }
    [[nodiscard]] const std::vector<Reduction>& reductions() const { return m_reductions; }
    [[nodiscard]] const Program& probe() const { return m_probe; }

    /// Whether the sums of the dense form met no gap.
    [[nodiscard]] bool isClean(const std::vector<double>& reduced, Index cells) const;

    /// The references of the gap form are the caller's to add.
    [[nodiscard]] Moments unpack(const std::vector<double>& reduced, Index cells, Index pointsPerCell) const;

private:
    /// `scale` times an output of the program or, where the summed value is constant, times the number of points.
    struct Slot {
        int output = -1;
        double scale = 1;
    };

    struct Layout {
        std::map<Monomial, Slot> terms;
        std::optional<Slot> weight, count, min, max;
    };

    Lowering::Unknown unknown(Lowering& lowering, NodeId prime, const AxisMaps& maps);
    Layout lay(Lowering& lowering, const Measure& measure);
    [[nodiscard]] Names evenlySummedAxes(const Measure& measure) const;
    ValueId insideRegion(Lowering& lowering, const Measure& measure);
    Slot slot(Lowering& lowering, ValueId value, Reduction reduction, double scale = 1);

    MomentContext& m_context;
    Form m_form;
    bool m_withGaps;
    std::vector<ValueId> m_outputs;
    std::vector<Reduction> m_reductions;
    std::vector<Layout> m_layouts;
    std::vector<ValueId> m_symbolValues; ///< The reference in the dense form, and the probed value in the gap form.
    std::set<std::pair<int, ValueId>> m_probed;
    std::vector<Slot> m_references;
    Program m_program;
    Program m_probe;
};

} // namespace halocline
