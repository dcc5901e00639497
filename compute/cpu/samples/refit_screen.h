#pragma once

#include "compute/core/job.h"
#include "compute/cpu/samples/column_panels.h"

namespace halocline {

/// The moving rows of every shuffle in 16 bits, each scaled to a length of 1. The threads share them.
struct RoughDesigns {
    RoughDesigns(const RefitTask& task, const Job& job);

    const RefitTask& task;
    Index rowStride, designStride;
    std::vector<double> squaredLengths; ///< Of each row, which no shuffle changes.
    std::vector<std::int16_t> values;
};

/// Rules out, in 16 bits, most of the voxels whose evidence cannot pass a shuffle's largest so far. For one thread.
///
/// Each bound of `evidence.cuh` becomes Σ product² · (weight + bar · perBar) < bar · room, where only the bar depends
/// on the shuffle.
class RefitScreen {
public:
    static constexpr Index width = std::tuple_size_v<ScreenRow>;

    explicit RefitScreen(const RoughDesigns& designs);

    /// At most `width` of them.
    void take(Range voxels);

    /// For the shuffles from `first` on, whose largest evidence is given, a bit for each voxel that might pass.
    [[nodiscard]] std::array<std::uint64_t, screenedAtOnce>
    survivors(Index first, const std::array<double, screenedAtOnce>& largest) const;

private:
    void weighComplete(Index lane);
    void weighWithGaps(Index lane, double count);
    void weighWelch(Index lane, fitting::Spaced groups);
    [[nodiscard]] float barOf(double largest) const;

    const RoughDesigns& m_designs;
    const RefitTask& m_task;
    SampleOps m_ops = SampleOps::best();
    ScreenPanel m_panel;
    ScreenRow m_room{};
    bool m_mayTestOneRow = false; ///< At some voxel, whose tail is then lighter.
};

} // namespace halocline
