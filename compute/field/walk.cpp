#include "compute/field/walk.h"

#include <algorithm>

namespace halocline {

void Walk::append(Run run)
{
    if (run.count <= 0)
        return;
    if (run.count == 1)
        run.step = 0;
    if (!m_runs.empty()) {
        Run& last = m_runs.back();
        const Index jump = run.start - (last.start + (last.count - 1) * last.step);
        const bool continues = (last.count == 1 || last.step == jump) && (run.count == 1 || run.step == jump);
        // Two lone values fit any step, but `confined` takes no negative one.
        if (continues && (last.count > 1 || run.count > 1 || jump == 0 || jump == 1)) {
            last = {last.count + run.count, last.start, jump};
            return;
        }
    }
    m_runs.push_back(run);
}

Index Walk::size() const
{
    Index total = 0;
    for (const Run& run : m_runs)
        total += run.count;
    return total;
}

Walk Walk::sliced(Range positions) const
{
    Walk part;
    Index position = 0;
    for (const Run& run : m_runs) {
        const Index skipped = std::max<Index>(positions.begin - position, 0);
        part.append(
            {std::min(run.count, positions.end - position) - skipped, run.start + skipped * run.step, run.step});
        position += run.count;
    }
    return part;
}

Walk Walk::mapped(Index scale, Index shift) const
{
    Walk result;
    for (const Run& run : m_runs)
        result.append({run.count, run.start * scale + shift, run.step * scale});
    return result;
}

Walk Walk::confined(Index extent, bool wrap) const
{
    Walk result;
    for (Run rest : m_runs) {
        while (rest.count > 0) {
            Run piece = rest;
            piece.start = wrap ? (rest.start % extent + extent) % extent : std::clamp<Index>(rest.start, 0, extent - 1);
            if (!wrap && piece.start != rest.start)
                piece.step = 0;
            if (piece.step > 0)
                piece.count = std::min(rest.count, ceilDiv(extent - piece.start, piece.step));
            else if (rest.step > 0 && rest.start < 0)
                piece.count = std::min(rest.count, ceilDiv(-rest.start, rest.step));
            result.append(piece);
            rest = {rest.count - piece.count, rest.start + piece.count * rest.step, rest.step};
        }
    }
    return result;
}

std::vector<Index> combinedOffsets(const std::vector<Walk>& walks)
{
    std::vector<Index> offsets{0};
    for (const Walk& walk : walks) {
        std::vector<Index> finer;
        finer.reserve(offsets.size() * walk.size());
        for (const Index outer : offsets)
            for (const Walk::Run& run : walk.runs())
                for (Index i = 0; i < run.count; ++i)
                    finer.push_back(outer + run.start + i * run.step);
        offsets = std::move(finer);
    }
    return offsets;
}

} // namespace halocline
