#include "tests/emulator/block_scheduler.h"

#include "compute/core/error.h"

#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>

#include <algorithm>

namespace halocline::test {
namespace {

namespace context = boost::context;

constexpr int warpSize = 32;
constexpr std::size_t stackBytes = std::size_t{256} << 10;

enum Status { Ready, AtWarpBarrier, AtBlockBarrier, Done };

struct Thread {
    context::fiber fibre;
    context::fiber scheduler;
    Status status = Ready;
};

thread_local Thread* current = nullptr;
/// Reused, since a sanitizer poisons every fresh one.
thread_local context::pooled_fixedsize_stack stacks(stackBytes);

void waitAt(int status)
{
    Thread& self = *current;
    self.status = static_cast<Status>(status);
    self.scheduler = std::move(self.scheduler).resume();
}

void runWarp(ThreadState& state, std::vector<Thread>& threads, unsigned first)
{
    const std::span warp(&threads[first], warpSize);
    for (Thread& thread : warp)
        thread.status = thread.status == Done ? Done : Ready;
    do {
        // Backwards, so that code which relies on the order of lanes fails.
        for (unsigned lane = warpSize; lane-- > 0;) {
            current = &warp[lane];
            state.thread = first + lane;
            if (current->status != Done)
                current->fibre = std::move(current->fibre).resume();
        }
    } while (std::ranges::count(warp, AtWarpBarrier, &Thread::status) == warpSize);
    current = nullptr;
}

/// Returns whether all threads met at every barrier.
bool runBlock(ThreadState& state, std::vector<Thread>& threads)
{
    for (Thread& thread : threads)
        thread.status = Ready;
    bool together = true;
    for (Index done = 0; done < std::ssize(threads);) {
        // A warp runs to the next barrier alone, so a missing barrier shows in one order or in the other.
        for (unsigned turn = 0; turn < threads.size(); turn += warpSize)
            runWarp(state, threads, state.block % 2 == 0 ? turn : state.blockSize - warpSize - turn);
        done = std::ranges::count(threads, Done, &Thread::status);
        together = together
                   && (done == std::ssize(threads)
                       || std::ranges::count(threads, AtBlockBarrier, &Thread::status) == std::ssize(threads));
    }
    return together;
}

} // namespace

void runGrid(ThreadState& state, const CudaApi::Launch& launch, const std::function<void()>& kernel)
{
    std::vector<Thread> threads(launch.threads);
    std::vector<unsigned long long> exchange(launch.threads);
    std::vector<char> shared(launch.sharedBytes);
    bool finished = false;
    for (Thread& thread : threads) {
        thread.fibre = context::fiber(std::allocator_arg, stacks, [&](context::fiber&& scheduler) {
            for (thread.scheduler = std::move(scheduler); !finished; waitAt(Done))
                kernel();
            return std::move(thread.scheduler);
        });
    }
    state = {0,
             0,
             static_cast<unsigned>(launch.threads),
             static_cast<unsigned>(launch.blocks),
             shared.data(),
             exchange.data(),
             waitAt};
    bool together = true;
    // Blocks may run in any order, and find rubbish in shared memory.
    for (state.block = state.gridSize; together && state.block-- > 0;) {
        std::ranges::fill(shared, '\xff');
        together = runBlock(state, threads);
    }
    finished = true;
    for (Thread& thread : threads)
        thread.fibre = std::move(thread.fibre).resume();
    if (!together)
        throw DeviceError("Threads parted ways at a barrier.");
}

} // namespace halocline::test
