#pragma once

#include "compute/core/block_pool.h"
#include "compute/gpu/cuda/cuda_api.h"
#include "compute/gpu/cuda/runtime_calls.h"

#include <array>

namespace halocline {

/// The streams and memory of a started card. Kernels run on one stream, and fields arrive on another meanwhile.
/// The members are those of CudaApi.
class CardQueue {
public:
    CardQueue(CardCalls call, bool hasPools);
    CardQueue(const CardQueue&) = delete;
    CardQueue& operator=(const CardQueue&) = delete;
    ~CardQueue();

    [[nodiscard]] const CudaOwner<cudaStream_t>& stream() const { return m_work; }

    std::shared_ptr<void> allocate(Index bytes) { return allocate(bytes, m_work.get()); }
    void returnIdleMemory();
    std::shared_ptr<std::byte[]> pinnedBlock(Index bytes) { return m_pinned.take(bytes); }

    void upload(void* device, const void* host, Index bytes);
    Delivery send(Buffer host, Index bytes);
    void download(void* host, const void* device, Index bytes, Timings& timings);

    void startTimer(double Timings::* stage);
    void stopTimer();

private:
    using Event = CudaOwner<cudaEvent_t>;

    struct Timer {
        Event start, stop;
        double Timings::* stage = nullptr;
    };

    struct Staging {
        std::shared_ptr<std::byte[]> memory;
        Event copied;
        bool inFlight = false;
    };

    struct Transfer;

    [[nodiscard]] Event makeEvent(unsigned flags = cudaEventDefault) const;
    [[nodiscard]] std::shared_ptr<std::byte[]> pin(Index bytes) const;
    std::shared_ptr<void> allocate(Index bytes, cudaStream_t stream) const;
    Staging& nextStaging();
    void downloadInPieces(std::byte* host, const std::byte* device, Index bytes);
    void finish(Timings& timings);

    CardCalls m_call;
    CudaOwner<cudaStream_t> m_work, m_copies;
    CudaOwner<cudaMemPool_t> m_pool; ///< Null where the card has none, as some virtual GPUs.
    BlockPool m_pinned;
    std::array<Staging, 2> m_staging;
    std::size_t m_stagingTurn = 0;
    std::vector<Timer> m_timers; ///< Those past `m_timersUsed` wait to be used again.
    std::size_t m_timersUsed = 0;
    std::vector<std::shared_ptr<Transfer>> m_transfers; ///< That the queued work waits for.
};

} // namespace halocline
