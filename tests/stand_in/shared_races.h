#pragma once

#include "compute/core/error.h"
#include "tests/stand_in/ptx_kernel.h"

namespace halocline::test {

/// Finds two threads that touch one word of shared memory, one of them to write, with no barrier between them.
class SharedRaces {
public:
    void startBlock(Index bytes, int warps)
    {
        m_words.resize(ceilDiv(bytes, 4));
        m_warpBarriers.resize(warps);
        passBarrier();
    }

    void passBarrier() { m_barrier = ++m_clock; }
    void passWarpBarrier(int warp) { m_warpBarriers[warp] = ++m_clock; }

    /// Throws DeviceError.
    void touch(int thread, std::uint64_t offset, int bytes, bool writes)
    {
        for (std::uint64_t index = offset / 4; index <= (offset + bytes - 1) / 4; ++index) {
            Word& word = m_words[index];
            if (isUnordered(word.write, thread) || (writes && isUnordered(word.read, thread)))
                throw DeviceError("a race on byte {} of shared memory", 4 * index);
            if (writes)
                word.write = {m_clock, thread};
            else
                word.read = withReader(word.read, thread);
        }
    }

private:
    struct Access {
        Index time = -1;
        int thread = 0;
        bool byOtherLanes = false;
        bool byOtherWarps = false;
    };

    struct Word {
        Access write, read;
    };

    [[nodiscard]] bool isByOtherWarp(const Access& earlier, int thread) const
    {
        return earlier.time >= m_barrier && (earlier.byOtherWarps || earlier.thread / warpLanes != thread / warpLanes);
    }

    [[nodiscard]] bool isByOtherLane(const Access& earlier, int thread) const
    {
        return earlier.time >= std::max(m_barrier, m_warpBarriers[thread / warpLanes])
               && (earlier.byOtherLanes || earlier.thread != thread);
    }

    [[nodiscard]] bool isUnordered(const Access& earlier, int thread) const
    {
        return isByOtherWarp(earlier, thread) || isByOtherLane(earlier, thread);
    }

    [[nodiscard]] Access withReader(const Access& earlier, int thread) const
    {
        return {m_clock, thread, isByOtherLane(earlier, thread), isByOtherWarp(earlier, thread)};
    }

    std::vector<Word> m_words;
    std::vector<Index> m_warpBarriers;
    Index m_barrier = 0;
    Index m_clock = 0;
};

} // namespace halocline::test
