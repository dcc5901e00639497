#pragma once

#include "compute/field/dataset.h"
#include "compute/field/indices.h"
#include "compute/field/walk.h"
#include "compute/formula/graph.h"

namespace halocline {

/// A node on the part of its grid that is wanted.
struct Patch {
    NodeId node = noNode;
    Region region;
};

/// Which element of a dimension each point of a domain reads.
struct AxisMap {
    int axis = -1; ///< The domain axis that it follows, or -1 for one fixed element.
    Walk walk;
    bool pinned = false; ///< Every point of a slab reads what the slab's middle does.

    auto operator<=>(const AxisMap&) const = default;
};

using AxisMaps = std::vector<AxisMap>;

enum class Use { Keep, Reduce, Whole };

/// The points that a pass visits: the axes longer than 1, in the storage order of the first field. Centres and
/// faces share one domain, so that one kernel serves both; the shorter repeats its last element.
struct Domain {
    struct Axis {
        std::string key;
        Index extent = 1;
        Use use = Use::Keep; ///< A Whole axis is never cut between slabs.

        bool listed = false; ///< Its points are not neighbours in the fields, so a slab takes one of them.

        bool operator==(const Axis&) const = default;
    };

    std::vector<Axis> axes; ///< Never empty.
    bool reversed = false; ///< The axes run opposite to those of the grid.

    static Domain of(const Graph& graph, const Patch& patch, const Names& reduced, const Names& whole = {});

    /// Grows to cover `other` as well, unless the two differ by more than staggering.
    bool absorb(const Domain& other);

    [[nodiscard]] int find(std::string_view key) const;
    [[nodiscard]] Shape shape() const;

    /// For each axis, whether it has this use.
    [[nodiscard]] std::vector<bool> marks(Use use) const;
    [[nodiscard]] AxisMap map(const std::string& key, const Indices& taken) const;
    [[nodiscard]] AxisMaps maps(const Grid& grid, const Region& region) const;

    /// The strides of a dense array over the kept axes of `shape`; 0 along the others.
    [[nodiscard]] Shape cellStrides(const Shape& shape) const;
    [[nodiscard]] Index cellCount() const;

    /// Where each cell of a box lies among all cells.
    [[nodiscard]] std::vector<Index> cellsIn(const Box& box) const;

    /// How the kept dimensions of a patch, in its own order, step through all cells.
    [[nodiscard]] std::vector<Walk> cellWalks(const Grid& grid, const Region& region) const;
};

/// One way of reading an array. The maps give stored indices, one for each of the variable's dimensions.
struct Access {
    const Variable* variable = nullptr; ///< Null for an array that the caller binds for each slab.
    int component = 0;
    AxisMaps maps;

    auto operator<=>(const Access&) const = default;
};

/// The accesses of the programs of one pass, whose load slots index it.
class AccessTable {
public:
    int slotOf(const Access& access);
    [[nodiscard]] const std::vector<Access>& all() const { return m_accesses; }

private:
    std::vector<Access> m_accesses;
    std::map<Access, int> m_slots;
};

} // namespace halocline
