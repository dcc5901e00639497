#pragma once

#include "compute/field/box.h"

namespace halocline {

/// A sequence of indices or offsets, held as a few arithmetic runs. Halos, selections, strides, and neighbours that
/// wrap or stop at a wall are all walks, so none of them needs a copy of a field.
class Walk {
public:
    struct Run {
        Index count = 0;
        Index start = 0;
        Index step = 0;

        auto operator<=>(const Run&) const = default;
    };

    Walk() = default;
    Walk(Index count, Index start, Index step) { append({count, start, step}); }

    /// Joins the last run where it continues it, so equal sequences usually compare equal.
    void append(Run run);

    [[nodiscard]] const std::vector<Run>& runs() const { return m_runs; }
    [[nodiscard]] Index size() const;
    [[nodiscard]] bool isConstant() const { return m_runs.size() == 1 && m_runs[0].step == 0; }

    [[nodiscard]] Index at(Index position) const
    {
        const Run* run = m_runs.data();
        for (; position >= run->count; ++run)
            position -= run->count;
        return run->start + position * run->step;
    }

    [[nodiscard]] Walk sliced(Range positions) const;

    /// Every value v becomes v * scale + shift.
    [[nodiscard]] Walk mapped(Index scale, Index shift) const;

    /// Brings values outside [0, extent) back, by wrapping or else to the nearest end. No step may be negative.
    [[nodiscard]] Walk confined(Index extent, bool wrap) const;

    auto operator<=>(const Walk&) const = default;

private:
    std::vector<Run> m_runs;
};

/// The sum of one value of each walk, for every combination, last walk fastest.
std::vector<Index> combinedOffsets(const std::vector<Walk>& walks);

} // namespace halocline
