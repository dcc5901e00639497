#pragma once

#include "compute/engine/domain.h"
#include "compute/engine/engine.h"
#include "compute/field/values.h"

namespace halocline {

// A result with many cells can need far more memory than the slabs that it is summed from. Its cells are then taken
// a block at a time, each with passes of its own.

struct BlockPlan {
    Patch patch;
    Names consumed; ///< The axes that are averaged or transformed.
    Shape shape; ///< Of each array: the kept axes in the order of the grid, and then any bins.
    std::size_t arrays = 1;
    Index bytesPerCell = 0; ///< Of working memory, for all arrays.
};

struct BlockValues {
    std::vector<Values> arrays;
    Values sums; ///< Added up over the blocks.
};

struct BlockResults {
    std::vector<SourcePtr> arrays;
    Values sums;
};

/// Whether work that needs this much memory can be done as one block.
bool fitsOneBlock(const Engine& engine, double bytes);

/// Calls `compute` with parts of the patch's region, or once with all of it. A team shares out the parts.
BlockResults computeInBlocks(Engine& engine, const Graph& graph, const BlockPlan& plan,
                             const std::function<BlockValues(const Region&)>& compute);

} // namespace halocline
