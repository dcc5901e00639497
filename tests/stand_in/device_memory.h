#pragma once

#include "tests/stand_in/ptx_kernel.h"

#include <memory>
#include <span>

namespace halocline::test {

/// The allocations of a stand-in GPU. No address is used twice, so a use after a free is seen too.
class DeviceMemory {
public:
    /// Fresh memory reads as NaN. One too large to fill reads as zeros, and costs nothing until it is written.
    void* allocate(Index bytes);
    /// Returns its size.
    Index free(const void* address);

    /// All of the allocation that an address belongs to. Empty if there is none.
    [[nodiscard]] std::span<std::byte> allocationOf(std::uint64_t address) const;

    /// Where a run of device bytes lies on the host. Throws DeviceError unless one allocation holds all of it.
    [[nodiscard]] std::byte* reach(const void* address, Index bytes) const;

    bool poisons = true;

private:
    std::vector<std::pair<std::shared_ptr<std::byte>, Index>> m_allocations;
};

constexpr std::uint64_t offsetInRegion(std::uint64_t address)
{
    return address & ((std::uint64_t{1} << regionShift) - 1);
}

} // namespace halocline::test
