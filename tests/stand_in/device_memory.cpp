#include "tests/stand_in/device_memory.h"

#include "compute/core/error.h"
#include "compute/core/huge_pages.h"

#include <bit>
#include <cstring>

namespace halocline::test {
namespace {

constexpr Index mostPoisoned = Index{1} << 30;

std::size_t numberOf(std::uint64_t address)
{
    return (address - baseOf(Region::FirstAllocation)) >> regionShift;
}

} // namespace

void* DeviceMemory::allocate(Index bytes)
{
    void* const block
        = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (block == MAP_FAILED)
        throw std::bad_alloc();
    preferHugePages(block, bytes);
    if (poisons && bytes <= mostPoisoned)
        std::memset(block, 0xff, bytes);
    const std::uint64_t address = baseOf(Region::FirstAllocation) + (m_allocations.size() << regionShift);
    m_allocations.emplace_back(
        std::shared_ptr<std::byte>(static_cast<std::byte*>(block), [bytes](std::byte* done) { munmap(done, bytes); }),
        bytes);
    return std::bit_cast<void*>(address);
}

Index DeviceMemory::free(const void* address)
{
    const auto bits = std::bit_cast<std::uint64_t>(address);
    if (allocationOf(bits).empty() || offsetInRegion(bits) != 0)
        throw DeviceError("{} is freed, but is no allocation.", address);
    return std::exchange(m_allocations[numberOf(bits)], {}).second;
}

std::span<std::byte> DeviceMemory::allocationOf(std::uint64_t address) const
{
    if (numberOf(address) >= m_allocations.size())
        return {};
    const auto& [block, bytes] = m_allocations[numberOf(address)];
    return {block.get(), static_cast<std::size_t>(bytes)};
}

std::byte* DeviceMemory::reach(const void* address, Index bytes) const
{
    const auto bits = std::bit_cast<std::uint64_t>(address);
    const std::span<std::byte> allocation = allocationOf(bits);
    if (offsetInRegion(bits) + bytes > allocation.size())
        throw DeviceError("{} bytes at {} lie outside the device's memory.", bytes, address);
    return allocation.data() + offsetInRegion(bits);
}

} // namespace halocline::test
