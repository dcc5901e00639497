#include "tests/stand_in/ptx_machine.h"

#include "tests/stand_in/shared_races.h"
#include "tests/stand_in/tensor_core.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <deque>

namespace halocline::test {
namespace {

using Kind = PtxInstruction::Kind;
using Mask = std::uint32_t;
constexpr Mask everyLane = ~Mask{0};

template <class Visit>
void forEachLane(Mask lanes, Visit visit)
{
    for (; lanes != 0; lanes &= lanes - 1)
        visit(std::countr_zero(lanes));
}

/// Lanes that stand at the same instruction.
struct Path {
    int next = 0;
    Mask lanes = everyLane;
    bool waits = false;
};

/// A copy to shared memory that has not arrived.
struct LateCopy {
    int thread = 0;
    std::byte* to = nullptr;
    std::array<std::uint64_t, 2> bits{};
};

struct Warp {
    int number = 0;
    Lanes* registers = nullptr;
    std::vector<Path> paths;
    std::deque<std::vector<LateCopy>> copies; ///< In batches. The last is still open.

    void add(Path path)
    {
        const auto same = std::ranges::find(paths, path.next, &Path::next);
        if (same != paths.end())
            *same = {path.next, same->lanes | path.lanes, false};
        else if (path.lanes != 0)
            paths.push_back(path);
    }
};

class Machine {
public:
    Machine(const PtxKernel& kernel, PtxLaunch launch, const DeviceMemory& memory)
        : m_kernel(kernel)
        , m_launch(std::move(launch))
        , m_memory(memory)
        , m_warps(m_launch.threads / warpLanes)
        , m_shared(kernel.staticSharedBytes + m_launch.dynamicSharedBytes)
        , m_local(kernel.localBytes * m_launch.threads)
        , m_tables(kernel.tables)
    {
        static thread_local std::vector<Lanes> registers;
        registers.resize(std::max(registers.size(), m_warps.size() * kernel.registers));
        for (int index = 0; Warp& warp : m_warps) {
            warp.number = m_launch.backwards ? static_cast<int>(m_warps.size()) - 1 - index : index;
            warp.registers = &registers[Index{index++} * kernel.registers];
            for (const auto& [bits, place] : kernel.constants)
                warp.registers[place].of.fill(bits);
            for (int lane = 0; lane < warpLanes; ++lane) {
                warp.registers[PtxKernel::LaneIndex].of[lane] = lane;
                warp.registers[PtxKernel::ThreadIndex].of[lane] = warp.number * warpLanes + lane;
            }
        }
    }

    void run()
    {
        for (Index turn = 0; turn < m_launch.blocks; ++turn) {
            const Index block = m_launch.backwards ? m_launch.blocks - 1 - turn : turn;
            try {
                runBlock(block);
            } catch (const DeviceError& error) {
                throw DeviceError("{} in block {} of {}, at {}", error.what(), block, m_kernel.name, m_current->text);
            }
        }
    }

private:
    void runBlock(Index block)
    {
        std::ranges::fill(m_shared, std::byte{0xff});
        m_races.startBlock(std::ssize(m_shared), static_cast<int>(m_warps.size()));
        for (Warp& warp : m_warps) {
            warp.registers[PtxKernel::BlockIndex].of.fill(block);
            warp.paths = {{}};
            warp.copies = {{}};
        }
        do {
            for (Warp& warp : m_warps)
                runUntilAllWait(warp);
        } while (passBarrier());
    }

    /// The earliest path goes first, so that lanes which parted meet again.
    void runUntilAllWait(Warp& warp)
    {
        while (!warp.paths.empty()) {
            const auto first
                = std::ranges::min_element(warp.paths, {}, [](Path path) { return std::pair(path.waits, path.next); });
            if (first->waits)
                return;
            const Path path = *first;
            warp.paths.erase(first);
            follow(warp, path);
        }
    }

    /// Returns false once every thread has ended.
    bool passBarrier()
    {
        if (std::ranges::all_of(m_warps, [](const Warp& warp) { return warp.paths.empty(); }))
            return false;
        const int barrier = m_warps[0].paths.empty() ? 0 : m_warps[0].paths[0].next;
        for (Warp& warp : m_warps) {
            if (!warp.paths.empty())
                m_current = &m_kernel.code[warp.paths[0].next];
            if (warp.paths.empty() || warp.paths[0].lanes != everyLane || warp.paths[0].next != barrier
                || m_current->kind != Kind::Barrier)
                throw DeviceError("divergent threads");
            warp.paths[0] = {barrier + 1};
        }
        m_races.passBarrier();
        return true;
    }

    /// Until the path branches, waits, ends, or meets another.
    void follow(Warp& warp, Path path)
    {
        for (;; ++path.next) {
            if (std::ranges::count(warp.paths, path.next, &Path::next) > 0)
                return warp.add(path);
            const PtxInstruction& instruction = *(m_current = &m_kernel.code[path.next]);
            const Mask active = path.lanes & guardOf(warp, instruction);
            if (active == 0)
                continue;
            switch (instruction.kind) {
            case Kind::Compute: compute(warp, instruction, active); break;
            case Kind::Load: load(warp, instruction, active); break;
            case Kind::Store: store(warp, instruction, active); break;
            case Kind::LateStore: storeLater(warp, instruction, active); break;
            case Kind::CommitCopies: warp.copies.emplace_back(); break;
            case Kind::AwaitCopies: awaitCopies(warp, instruction.target); break;
            case Kind::Atomic: atomic(warp, instruction, active); break;
            case Kind::Branch:
                warp.add({instruction.target, active});
                return warp.add({path.next + 1, path.lanes & ~active});
            case Kind::Exit: return;
            case Kind::Barrier: return warp.add({path.next, path.lanes, true});
            default:
                if (active != everyLane)
                    return warp.add({path.next, path.lanes, true});
                withWholeWarp(warp, instruction);
            }
        }
    }

    static Mask lanesWhere(const Lanes& predicate)
    {
        Mask lanes = 0;
        for (int lane = 0; lane < warpLanes; ++lane)
            lanes |= static_cast<Mask>(predicate.of[lane] & 1) << lane;
        return lanes;
    }

    static Mask guardOf(const Warp& warp, const PtxInstruction& instruction)
    {
        if (instruction.guard < 0)
            return everyLane;
        return lanesWhere(warp.registers[instruction.guard]) ^ (instruction.guardNegated ? everyLane : 0);
    }

    void compute(const Warp& warp, const PtxInstruction& instruction, Mask active)
    {
        std::array<const Lanes*, 4> in{};
        for (std::size_t place = 1; place < instruction.operands.size(); ++place)
            in[place - 1] = &warp.registers[instruction.operands[place]];
        Lanes& out = warp.registers[instruction.operands[0]];
        instruction.compute(active == everyLane ? out : m_scratch, in.data());
        if (active != everyLane)
            forEachLane(active, [&](int lane) { out.of[lane] = m_scratch.of[lane]; });
    }

    std::span<std::byte> regionOf(std::uint64_t address, int thread)
    {
        switch (static_cast<Region>(address >> regionShift)) {
        case Region::Shared: return m_shared;
        case Region::Local: return std::span(m_local).subspan(thread * m_kernel.localBytes, m_kernel.localBytes);
        case Region::Params: return m_launch.params;
        case Region::Tables: return m_tables;
        default: return m_memory.allocationOf(address);
        }
    }

    /// Calls `visit(lane, bytes)` with what each lane's address stands for.
    template <class Visit>
    void access(const Warp& warp, const PtxInstruction& instruction, Mask active, int bytes, Visit visit)
    {
        std::uint64_t base = 1;
        std::span<std::byte> region;
        forEachLane(active, [&](int lane) {
            const int thread = warp.number * warpLanes + lane;
            const std::uint64_t address = warp.registers[instruction.address].of[lane] + instruction.offset;
            const std::uint64_t offset = offsetInRegion(address);
            if (address - offset != base || base == baseOf(Region::Local))
                region = regionOf(base = address - offset, thread);
            if (offset + bytes > region.size() || (offset & (bytes - 1)) != 0)
                refuse(address, bytes, std::ssize(region));
            if (base == baseOf(Region::Shared) && instruction.kind != Kind::Atomic)
                m_races.touch(thread, offset, bytes, instruction.kind != Kind::Load);
            visit(lane, region.data() + offset);
        });
    }

    [[noreturn]] static void refuse(std::uint64_t address, int bytes, Index size)
    {
        throw DeviceError("{} access of {} bytes at {:#x}, in a region of {}",
                          address % bytes == 0 ? "an illegal" : "a misaligned", bytes, address, size);
    }

    template <class Element>
    void loadAs(const Warp& warp, const PtxInstruction& instruction, Mask active)
    {
        const auto bytes = static_cast<int>(sizeof(Element) * instruction.operands.size());
        access(warp, instruction, active, bytes, [&](int lane, const std::byte* from) {
            for (const int target : instruction.operands) {
                Element element = 0;
                std::memcpy(&element, std::exchange(from, from + sizeof element), sizeof element);
                // NOLINTNEXTLINE(bugprone-signed-char-misuse): a signed load extends its sign.
                warp.registers[target].of[lane] = static_cast<std::uint64_t>(element);
            }
        });
    }

    void load(const Warp& warp, const PtxInstruction& instruction, Mask active)
    {
        switch (instruction.isSigned ? -instruction.bytes : instruction.bytes) {
        case -4: return loadAs<std::int32_t>(warp, instruction, active);
        case -2: return loadAs<std::int16_t>(warp, instruction, active);
        case -1: return loadAs<std::int8_t>(warp, instruction, active);
        case 1: return loadAs<std::uint8_t>(warp, instruction, active);
        case 2: return loadAs<std::uint16_t>(warp, instruction, active);
        case 4: return loadAs<std::uint32_t>(warp, instruction, active);
        default: return loadAs<std::uint64_t>(warp, instruction, active);
        }
    }

    void store(const Warp& warp, const PtxInstruction& instruction, Mask active)
    {
        const int each = instruction.bytes;
        access(warp, instruction, active, each * static_cast<int>(instruction.operands.size()),
               [&](int lane, std::byte* to) {
                   for (const int source : instruction.operands)
                       std::memcpy(std::exchange(to, to + each), &warp.registers[source].of[lane], each);
               });
    }

    void storeLater(Warp& warp, const PtxInstruction& instruction, Mask active)
    {
        const auto half = [&](int place, int lane) { return warp.registers[instruction.operands[place]].of[lane]; };
        access(warp, instruction, active, sizeof LateCopy::bits, [&](int lane, std::byte* to) {
            std::memset(to, 0xff, sizeof LateCopy::bits);
            warp.copies.back().push_back({warp.number * warpLanes + lane, to, {half(0, lane), half(1, lane)}});
        });
    }

    void awaitCopies(Warp& warp, int leftInFlight)
    {
        for (; std::ssize(warp.copies) > leftInFlight + 1; warp.copies.pop_front()) {
            for (const auto& [thread, to, bits] : warp.copies.front()) {
                m_races.touch(thread, to - m_shared.data(), sizeof bits, true);
                std::memcpy(to, bits.data(), sizeof bits);
            }
        }
    }

    void atomic(const Warp& warp, const PtxInstruction& instruction, Mask active)
    {
        Lanes before{};
        const std::array<const Lanes*, 2> in{&before, &warp.registers[instruction.operands.back()]};
        access(warp, instruction, active, instruction.bytes, [&](int lane, std::byte* word) {
            std::memcpy(&before.of[lane], word, instruction.bytes);
            instruction.compute(m_scratch, in.data());
            std::memcpy(word, &m_scratch.of[lane], instruction.bytes);
            if (instruction.operands.size() > 1)
                warp.registers[instruction.operands[0]].of[lane] = before.of[lane];
        });
    }

    void withWholeWarp(const Warp& warp, const PtxInstruction& instruction)
    {
        const auto operand = [&](int place) -> Lanes& { return warp.registers[instruction.operands[place]]; };
        if (instruction.kind == Kind::Mma)
            return multiplyOnTensorCore(warp.registers, instruction.operands);
        if (static_cast<Mask>(warp.registers[instruction.operands.back()].of[0]) != everyLane)
            throw DeviceError("a mask that leaves out lanes");
        if (instruction.kind == Kind::WarpBarrier)
            return m_races.passWarpBarrier(warp.number);
        if (instruction.kind == Kind::Ballot)
            return operand(0).of.fill(lanesWhere(operand(1)));
        for (int lane = 0; lane < warpLanes; ++lane)
            m_scratch.of[lane] = operand(1).of[operand(2).of[lane] % warpLanes];
        operand(0) = m_scratch;
    }

    Lanes m_scratch{};
    const PtxKernel& m_kernel;
    PtxLaunch m_launch;
    const DeviceMemory& m_memory;
    std::vector<Warp> m_warps;
    std::vector<std::byte> m_shared, m_local, m_tables;
    SharedRaces m_races;
    const PtxInstruction* m_current = nullptr;
};

} // namespace

void runKernel(const PtxKernel& kernel, PtxLaunch launch, const DeviceMemory& memory)
{
    Machine(kernel, std::move(launch), memory).run();
}

} // namespace halocline::test
