#pragma once

#include "compute/engine/engine.h"
#include "compute/engine/lowering.h"
#include "compute/engine/selection.h"
#include "compute/field/values.h"
#include "compute/formula/quantities.h"

#include <deque>

namespace halocline {

/// Where the stored elements of a field lie in a device's memory.
struct Residence {
    const void* data = nullptr;
    Shape strides; ///< In elements, for each stored axis.
};

/// Weighted means of fields that stay in place while their values change, as in a simulation. All planning and
/// allocation happen once. Each level of primes costs a read of its own.
class ResidentMeans {
public:
    /// Every field of the quantities must be in `fields`. All arguments must outlive this.
    ResidentMeans(Engine& engine, Quantities& quantities, std::map<const Variable*, Residence> fields,
                  const std::vector<Patch>& patches, const Names& over);

    /// Reads the fields as they are now.
    void update();
    /// In the order of the patch's own grid.
    [[nodiscard]] std::span<const double> means(std::size_t patch) const { return *m_results.at(patch); }

private:
    struct Mean {
        Patch patch;
        Names over;
        std::vector<NodeId> companions;
        std::shared_ptr<Values> values;
        std::vector<Index> cells; ///< Where each value lies among the sums.
        Buffer onDevice; ///< Set for the mean of a prime.
    };
    /// Means on one domain, in one read.
    struct Pass {
        Domain domain;
        std::vector<Mean> means;
        Program program;
        Device::Replay replay;
        Values sums;
    };

    void addPasses(std::vector<Mean> means);
    void prepare(Pass& pass);
    Mean meanOfPrime(const Patch& prime, KnownMeans& known);
    const Residence& residenceOf(const Variable& variable);

    Engine& m_engine;
    Quantities& m_quantities;
    std::map<const Variable*, Residence> m_fields;
    KnownMeans m_known;
    std::deque<Pass> m_passes;
    std::vector<Buffer> m_tables;
    std::vector<std::shared_ptr<Values>> m_results;
};

} // namespace halocline
