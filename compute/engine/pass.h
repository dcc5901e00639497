#pragma once

#include "compute/engine/lowering.h"
#include "compute/engine/merges.h"
#include "compute/engine/slab_stream.h"

namespace halocline {

/// One read of some fields. An analysis says which values it wants at each point, what it makes of a slab, and how
/// its results merge. The pass lowers, streams and binds them, and shares the work among a team.
class Pass {
public:
    /// `means` holds the mean of each prime that the pass will meet.
    Pass(Engine& engine, const Graph& graph, const KnownMeans& means, Domain domain);

    [[nodiscard]] Device& device() const { return m_engine.device(); }
    [[nodiscard]] Job& job() const { return m_engine.job(); }
    [[nodiscard]] const Domain& domain() const { return m_domain; }
    [[nodiscard]] const Access& access(int slot) const { return m_accesses.all()[slot]; }

    /// As Domain::absorb. Only before anything is lowered.
    bool absorb(const Domain& other) { return m_domain.absorb(other); }

    /// Gives nodes at the points of a patch. They lie on its grid, or on fewer axes.
    Program program(const Patch& patch, const std::vector<NodeId>& outputs);

    /// For a program with instructions of its own. The pass must not move while this lives.
    Lowering lowering(Lowering::UnknownSource unknowns = {});

    /// Visits the slabs that fall to this process, and then merges its results with those of the others.
    void run(const PassCost& cost, const Merges& merges, const std::function<void(const Slab&)>& visit);

private:
    Engine& m_engine;
    const Graph& m_graph;
    const KnownMeans& m_means;
    Domain m_domain;
    AccessTable m_accesses;
};

} // namespace halocline
