#pragma once

#include "compute/core/scoped_value.h"
#include "compute/engine/pass.h"

namespace halocline {

/// Does the work of stages, by passes inside another. While it lives, this process works alone, in half of the memory.
class Staging {
public:
    Staging(Engine& engine, const Graph& graph, const KnownMeans& means);

    /// A part of a variable whose source is a StagedSource, on the device.
    Buffer compute(const Variable& variable, const Footprint& footprint);

    /// The values of any patch on the host, in the order of its grid.
    Values valuesOf(const Patch& patch);

private:
    /// Where a region of a stage's outcome goes.
    struct Target {
        Region region;
        double* first = nullptr;
        std::map<std::string, Index> strides;

        [[nodiscard]] Shape stridesAlong(const Domain& domain) const;
    };

    static void forEachTarget(const Variable& variable, const Footprint& footprint, double* data,
                              const std::function<void(const Target&)>& visit);
    void reduce(const Stage& stage, const Target& target);
    void samplePath(const Stage& stage, const Target& target);
    void addAlongPath(const Patch& box, std::span<const PathTerm> terms, const Target& sums, Index toWeights);
    void workAlongColumns(const Stage& stage, const Target& target);
    Buffer placesFor(const Stage& stage, const Target& target, const Domain& domain, Shape& strides);

    Engine& m_engine;
    const Graph& m_graph;
    const KnownMeans& m_means;
    ScopedValue<Team*> m_alone;
    ScopedValue<std::function<void(double)>> m_quiet;
    ScopedValue<std::int64_t> m_memory;
};

/// A pass over a patch in which one axis stays whole, and is an axis of the domain even if it has one point.
Domain columnDomain(const Graph& graph, const Patch& patch, const std::string& key);

} // namespace halocline
