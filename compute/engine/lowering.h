#pragma once

#include "compute/device/program.h"
#include "compute/engine/domain.h"

#include <functional>

namespace halocline {

/// The mean of a prime, over the dimensions of its grid that it does not average. It is kept as a data value plus a
/// small offset, because their sum would round at the size of the data.
struct KnownMean {
    Variable reference;
    Variable offset;
};

using KnownMeans = std::map<NodeId, KnownMean>;

/// Turns graph nodes into pointwise instructions, by pushing every move and derivative down to the loads.
class Lowering {
public:
    /// A prime whose mean is not known yet is lowered as (operand − reference) − symbol.
    struct Unknown {
        ValueId reference = noValue;
        ValueId symbol = noValue;
    };

    using UnknownSource = std::function<Unknown(Lowering&, NodeId prime, const AxisMaps&)>;

    Lowering(const Graph& graph, const KnownMeans& means, AccessTable& accesses, UnknownSource unknowns = {});

    /// `maps` has an entry for each dimension of the node's grid.
    ValueId lower(NodeId node, const AxisMaps& maps);

    /// For a value that is only summed, with equal weights, over the whole of the periodic axes `summed`. A move along
    /// one of those changes no such sum, so it is left out.
    ValueId lowerForSum(NodeId node, const AxisMaps& maps, const Names& summed);

    /// Lowers a node that lies on `grid`, or on fewer axes.
    ValueId lowerOn(NodeId node, const Grid& grid, const AxisMaps& maps);

    ValueId load(const Access& access) { return m_builder.load(m_accesses.slotOf(access)); }
    ProgramBuilder& builder() { return m_builder; }

private:
    struct Site {
        NodeId node = noNode;
        AxisMaps maps;
        ValueId minus = noValue; ///< Subtracted before any two-point mean, which keeps the digits of the difference.

        Names summed; ///< Passed on only through sums, constant factors and moves.

        auto operator<=>(const Site&) const = default;
    };

    std::vector<Site> operandsOf(const Site& site);
    [[nodiscard]] std::vector<Site> neighboursOf(const Site& site) const;
    ValueId instructionFor(const Site& site, std::vector<ValueId> operands);
    Unknown meanOf(NodeId prime, const AxisMaps& maps);
    ValueId loadArray(const Variable& variable, int component, AxisMaps maps);

    const Graph& m_graph;
    const KnownMeans& m_means;
    AccessTable& m_accesses;
    UnknownSource m_unknowns;
    ProgramBuilder m_builder;
    std::map<Site, ValueId> m_lowered;
};

/// The maps of `inner`, whose dimensions are those of `outer` or single points.
AxisMaps narrowed(const Grid& outer, const AxisMaps& maps, const Grid& inner);

/// The maps of the dimensions that a prime's mean keeps.
AxisMaps keptByMean(const Node& prime, const AxisMaps& maps);

} // namespace halocline
