#pragma once

#include "compute/field/box.h"

#include <array>
#include <map>
#include <string>

namespace halocline::test {

constexpr int warpLanes = 32;

/// One register of a warp. Narrow values lie in the low bits.
struct alignas(64) Lanes {
    std::array<std::uint64_t, warpLanes> of;
};

/// An address is a region, shifted by this, and an offset within it. So the host cannot read a device pointer, and
/// every access can be held to the bounds of its own allocation.
constexpr int regionShift = 40;
enum class Region : std::uint64_t { Shared = 1, Local, Params, Tables, FirstAllocation = 0x800000 };

constexpr std::uint64_t baseOf(Region region)
{
    return static_cast<std::uint64_t>(region) << regionShift;
}

/// Computes `out` in every lane, from up to four registers.
using Arithmetic = void (*)(Lanes& out, const Lanes* const* in);

/// The arithmetic of an opcode such as "fma.rn.f64". Throws DeviceError if there is none.
Arithmetic arithmeticOf(const std::string& opcode);

struct PtxInstruction {
    enum class Kind {
        Compute,
        Load,
        Store,
        Atomic,
        Branch,
        Exit,
        Barrier,
        WarpBarrier,
        Shuffle,
        Ballot,
        Mma,
        LateStore,
        CommitCopies,
        AwaitCopies
    };

    Kind kind = Kind::Compute;
    std::vector<int> operands; ///< Registers, in the order of the text. Constants have registers too.
    Arithmetic compute = nullptr; ///< Also how an atomic combines.
    int guard = -1;
    bool guardNegated = false;
    int target = 0; ///< Of a branch; or how many batches of copies a wait leaves in flight.
    int address = 0; ///< The register that `offset` is added to.
    std::uint64_t offset = 0;
    int bytes = 0; ///< Of each element that is loaded or stored.
    bool isSigned = false;
    std::string text;
};

/// An entry of a PTX module, with the functions that it calls written out in place.
struct PtxKernel {
    enum SpecialRegister { ThreadIndex, BlockIndex, LaneIndex, SpecialCount };

    std::string name;
    std::vector<PtxInstruction> code;
    int registers = SpecialCount;
    std::map<std::uint64_t, int> constants; ///< The register that holds each.
    std::vector<std::byte> tables; ///< The module's initialised data.
    Index paramBytes = 0;
    Index localBytes = 0;
    Index staticSharedBytes = 0;
    Index mostThreads = 1024;
};

/// Throws DeviceError for a missing entry, and for anything that the interpreter does not know.
PtxKernel parseKernel(std::string_view module, const std::string& name);

} // namespace halocline::test
