#include "compute/gpu/cuda/runtime_queue.h"

#include <tbb/parallel_for.h>

#include <cstring>

namespace halocline {
namespace {

using Cuda = CudaLibraries;

constexpr Index stagingBytes = Index{8} << 20;

/// The driver sends a copy this small along with its commands, and does not wait.
constexpr Index inlineBytes = Index{64} << 10;

/// Pinned pages cannot be swapped out, so blocks of sizes that are no longer asked for go past this.
constexpr Index mostIdlePinned = Index{512} << 20;

void copyOnAllCores(std::byte* to, const std::byte* from, Index bytes)
{
    constexpr Index share = Index{256} << 10;
    if (bytes <= share)
        return static_cast<void>(std::memcpy(to, from, bytes));
    tbb::parallel_for(tbb::blocked_range<Index>(0, bytes, share),
                      [&](const auto& range) { std::memcpy(to + range.begin(), from + range.begin(), range.size()); });
}

} // namespace

/// A copy on the second stream, with the memory at both of its ends.
struct CardQueue::Transfer {
    ~Transfer()
    {
        if (!finished)
            call.attempt(&Cuda::cudaEventSynchronize, timer.stop.get());
    }

    CardCalls call;
    Buffer host;
    std::shared_ptr<void> device;
    Timer timer;
    bool finished = false;
};

CardQueue::CardQueue(CardCalls call, bool hasPools)
    : m_call(std::move(call))
    , m_work(m_call.create(&Cuda::cudaStreamCreateWithFlags, &Cuda::cudaStreamDestroy, cudaStreamNonBlocking))
    , m_copies(m_call.create(&Cuda::cudaStreamCreateWithFlags, &Cuda::cudaStreamDestroy, cudaStreamNonBlocking))
    , m_pinned([this](Index bytes) { return pin(bytes); }, mostIdlePinned)
{
    if (!hasPools)
        return;
    // A pool of our own, since the default one and its settings belong to the program that links us.
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, m_call.ordinal()};
    m_pool = m_call.create(&Cuda::cudaMemPoolCreate, &Cuda::cudaMemPoolDestroy, &properties);
    // Otherwise it returns its memory to the driver at every wait.
    std::uint64_t kept = std::numeric_limits<std::uint64_t>::max();
    m_call(&Cuda::cudaMemPoolSetAttribute, m_pool.get(), cudaMemPoolAttrReleaseThreshold, &kept);
}

CardQueue::~CardQueue()
{
    m_call.attempt(&Cuda::cudaStreamSynchronize, m_work.get());
}

CardQueue::Event CardQueue::makeEvent(unsigned flags) const
{
    return m_call.create(&Cuda::cudaEventCreateWithFlags, &Cuda::cudaEventDestroy, flags);
}

/// Where no more can be pinned, ordinary memory serves, only more slowly.
std::shared_ptr<std::byte[]> CardQueue::pin(Index bytes) const
{
    try {
        const std::shared_ptr<void> block = m_call.create(&Cuda::cudaMallocHost, &Cuda::cudaFreeHost, bytes);
        return {block, static_cast<std::byte*>(block.get())};
    } catch (const OutOfDeviceMemory&) {
        return alignedBlock(bytes);
    }
}

std::shared_ptr<void> CardQueue::allocate(Index bytes, cudaStream_t stream) const
{
    bytes = std::max<Index>(bytes, 1);
    void* memory = nullptr;
    if (!m_pool) {
        m_call(&Cuda::cudaMalloc, &memory, bytes);
        return m_call.own(memory, &Cuda::cudaFree);
    }
    m_call(&Cuda::cudaMallocFromPoolAsync, &memory, bytes, m_pool.get(), stream);
    return {memory, [call = m_call, work = m_work, pool = m_pool](void* done) {
                call.attempt(&Cuda::cudaFreeAsync, done, work.get());
            }};
}

void CardQueue::returnIdleMemory()
{
    m_transfers.clear();
    m_pinned.dropIdle();
    if (m_pool && m_call.attempt(&Cuda::cudaStreamSynchronize, m_work.get()))
        m_call.attempt(&Cuda::cudaMemPoolTrimTo, m_pool.get(), 0);
}

CardQueue::Staging& CardQueue::nextStaging()
{
    Staging& staging = m_staging[m_stagingTurn++ % m_staging.size()];
    if (!staging.memory)
        staging = {pin(stagingBytes), makeEvent(cudaEventDisableTiming)};
    return staging;
}

/// Pageable memory uploads at a ninth of the speed of pinned, so threads fill one pinned block while the other is in
/// flight.
void CardQueue::upload(void* device, const void* host, Index bytes)
{
    if (bytes <= inlineBytes)
        return m_call(&Cuda::cudaMemcpyAsync, device, host, bytes, cudaMemcpyHostToDevice, m_work.get());
    for (Index done = 0; done < bytes; done += stagingBytes) {
        const Index piece = std::min(stagingBytes, bytes - done);
        Staging& staging = nextStaging();
        if (std::exchange(staging.inFlight, true))
            m_call(&Cuda::cudaEventSynchronize, staging.copied.get());
        copyOnAllCores(staging.memory.get(), static_cast<const std::byte*>(host) + done, piece);
        m_call(&Cuda::cudaMemcpyAsync, static_cast<std::byte*>(device) + done, staging.memory.get(), piece,
               cudaMemcpyHostToDevice, m_work.get());
        m_call(&Cuda::cudaEventRecord, staging.copied.get(), m_work.get());
    }
}

Delivery CardQueue::send(Buffer host, Index bytes)
{
    const auto transfer = std::make_shared<Transfer>(m_call, std::move(host), allocate(bytes, m_copies.get()),
                                                     Timer{makeEvent(), makeEvent(), &Timings::upload});
    m_call(&Cuda::cudaEventRecord, transfer->timer.start.get(), m_copies.get());
    m_call(&Cuda::cudaMemcpyAsync, transfer->device.get(), transfer->host.get(), bytes, cudaMemcpyHostToDevice,
           m_copies.get());
    m_call(&Cuda::cudaEventRecord, transfer->timer.stop.get(), m_copies.get());
    return [this, transfer]() -> Buffer {
        m_call(&Cuda::cudaStreamWaitEvent, m_work.get(), transfer->timer.stop.get(), 0U);
        m_transfers.push_back(transfer);
        return std::move(transfer->device);
    };
}

void CardQueue::download(void* host, const void* device, Index bytes, Timings& timings)
{
    startTimer(&Timings::download);
    if (m_pinned.holds(host)) {
        m_call(&Cuda::cudaMemcpyAsync, host, device, bytes, cudaMemcpyDeviceToHost, m_work.get());
        stopTimer();
        m_call(&Cuda::cudaStreamSynchronize, m_work.get());
    } else {
        downloadInPieces(static_cast<std::byte*>(host), static_cast<const std::byte*>(device), bytes);
    }
    finish(timings);
}

/// Each piece is copied out of its pinned block while the next is in flight.
void CardQueue::downloadInPieces(std::byte* host, const std::byte* device, Index bytes)
{
    const auto request = [&](Index first) {
        Staging& staging = nextStaging();
        staging.inFlight = true;
        m_call(&Cuda::cudaMemcpyAsync, staging.memory.get(), device + first, std::min(stagingBytes, bytes - first),
               cudaMemcpyDeviceToHost, m_work.get());
        if (first + stagingBytes >= bytes)
            stopTimer();
        m_call(&Cuda::cudaEventRecord, staging.copied.get(), m_work.get());
        return &staging;
    };
    Index done = 0;
    for (const Staging* next = request(0); next; done += stagingBytes) {
        const Staging* arrived
            = std::exchange(next, done + stagingBytes < bytes ? request(done + stagingBytes) : nullptr);
        m_call(&Cuda::cudaEventSynchronize, arrived->copied.get());
        copyOnAllCores(host + done, arrived->memory.get(), std::min(stagingBytes, bytes - done));
    }
}

void CardQueue::startTimer(double Timings::* stage)
{
    if (m_timersUsed == m_timers.size())
        m_timers.push_back({makeEvent(), makeEvent()});
    m_timers[m_timersUsed].stage = stage;
    m_call(&Cuda::cudaEventRecord, m_timers[m_timersUsed].start.get(), m_work.get());
}

void CardQueue::stopTimer()
{
    m_call(&Cuda::cudaEventRecord, m_timers[m_timersUsed].stop.get(), m_work.get());
    ++m_timersUsed;
}

/// Once all queued work is known to be complete.
void CardQueue::finish(Timings& timings)
{
    const auto read = [&](const Timer& timer) {
        float milliseconds = 0;
        m_call(&Cuda::cudaEventElapsedTime, &milliseconds, timer.start.get(), timer.stop.get());
        timings.*timer.stage += milliseconds / 1e3;
    };
    for (const Timer& timer : std::span(m_timers).first(std::exchange(m_timersUsed, 0)))
        read(timer);
    for (const auto& transfer : std::exchange(m_transfers, {})) {
        transfer->finished = true;
        read(transfer->timer);
    }
    for (Staging& staging : m_staging)
        staging.inFlight = false;
}

} // namespace halocline
