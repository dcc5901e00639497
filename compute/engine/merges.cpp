#include "compute/engine/merges.h"

namespace halocline {
namespace {

/// The boxes that one process has written, in parts that are small enough to send.
std::vector<Box> partsOf(Team& team, const Sink& sink, int from)
{
    Values corners;
    if (team.rank() == from)
        for (const Box& box : sink.written())
            for (const Range& range : box)
                corners.insert(corners.end(), {static_cast<double>(range.begin), static_cast<double>(range.end)});
    team.broadcast(corners, from);

    std::vector<Box> parts;
    for (auto next = corners.begin(); next != corners.end();) {
        Box box(sink.shape().size());
        for (Range& range : box) {
            range = {static_cast<Index>(next[0]), static_cast<Index>(next[1])};
            next += 2;
        }
        for (Box part : runsOf(shapeOf(box), usualRun)) {
            for (std::size_t axis = 0; axis < box.size(); ++axis)
                part[axis] = {box[axis].begin + part[axis].begin, box[axis].begin + part[axis].end};
            parts.push_back(std::move(part));
        }
    }
    return parts;
}

void collect(Team& team, Sink& sink, int from)
{
    const std::vector<Box> parts = partsOf(team, sink, from);
    const bool sends = team.rank() == from;
    if (!sends && team.rank() > 0)
        return;

    std::vector<std::byte> bytes;
    for (const Box& part : parts) {
        bytes.resize(sink.bytesOf(part));
        if (sends)
            sink.read(part, bytes.data());
        team.sendToFirst(bytes, from);
        if (!sends)
            sink.write(part, bytes.data());
    }
}

} // namespace

Merge bySum(Values& values)
{
    return [&values](Team& team) { team.combine(values, Team::Combine::Sum); };
}

Merge byLargest(Values& values)
{
    return [&values](Team& team) { team.combine(values, Team::Combine::Largest); };
}

Merge byAdding(std::function<Values()> takeOwn, std::function<void(const Values&)> add)
{
    return [takeOwn = std::move(takeOwn), add = std::move(add)](Team& team) {
        const Values own = takeOwn();
        for (int from = 0; from < team.size(); ++from) {
            Values values = from == team.rank() ? own : Values();
            team.broadcast(values, from);
            add(values);
        }
    };
}

Merge byCollecting(Sink& sink)
{
    return [&sink](Team& team) {
        for (int from = 1; from < team.size(); ++from)
            collect(team, sink, from);
    };
}

void mergeOver(Team& team, const Merges& merges)
{
    if (team.size() > 1)
        for (const Merge& merge : merges)
            merge(team);
}

std::vector<Box> ownShare(const Team& team, const std::vector<Box>& boxes)
{
    const auto start = [&](int rank) { return boxes.begin() + ceilDiv(std::ssize(boxes) * rank, team.size()); };
    return {start(team.rank()), start(team.rank() + 1)};
}

} // namespace halocline
