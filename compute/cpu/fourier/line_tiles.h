#pragma once

#include "compute/cpu/parallel.h"
#include "compute/cpu/rows/row_evaluator.h"
#include "compute/device/fourier_tasks.h"

#include <memory>

namespace halocline {

/// Where the lines of a tile add their sums.
struct TileSums {
    PowerSums* sums = nullptr;
    Index firstCell = 0;
    Index cellStride = 0; ///< From one line to the next; 0 where they share a cell.
    Index entries = 0; ///< Of one cell's power.

    [[nodiscard]] double* power(Index line) const { return &sums->power[(firstCell + line * cellStride) * entries]; }
    [[nodiscard]] double* totals(Index line) const
    {
        return &sums->totals[(firstCell + line * cellStride) * PowerSums::TotalCount];
    }
};

/// One thread's part of a power task.
class TileWorker {
public:
    virtual ~TileWorker() = default;

    /// Takes `count` lines, from `index` on along the tiles' axis. It may hold their sums back until `flush`. The
    /// tile that is likely to follow starts at `next`.
    virtual void add(Shape index, Index count, const Shape& next, const TileSums& out) = 0;
    virtual void flush(const TileSums& out) = 0;
};

/// Tiles of `size` neighbouring lines along `axis`. If that axis is a transformed one, each line is a tile.
struct Tiling {
    /// What a tile should take: half of an L2 cache.
    static constexpr Index bytes = Index{256} << 10;
    std::size_t axis = 0;
    Index size = 1;
};

/// Shares the tiles among threads by the shape alone, so the bits do not depend on how many there are.
PowerSums sumOverTiles(const PowerTask& task, Tiling tiling, const Job& job,
                       const std::function<std::unique_ptr<TileWorker>()>& makeWorker);

/// Evaluates the signals of a power task as rows of floats or doubles, and its weight as it comes.
RowPlan signalPlan(const PowerTask& task, std::size_t axis);

} // namespace halocline
