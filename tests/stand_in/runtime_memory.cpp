#include "compute/core/block_pool.h"
#include "tests/stand_in/runtime.h"

#include <cstring>

namespace halocline::test {
namespace {

struct Pool { };

class Memory {
public:
    explicit Memory(Runtime& runtime)
        : m_runtime(runtime)
        , m_standIn(*runtime.standIn)
    {
    }

    void* allocate(Index bytes)
    {
        if (m_standIn.allocatedBytes + bytes > std::min(m_standIn.allocationLimit, m_runtime.card().memory))
            throw Runtime::Refusal{cudaErrorMemoryAllocation};
        ++m_standIn.allocations;
        m_standIn.allocatedBytes += bytes;
        m_standIn.mostBytes = std::max(m_standIn.mostBytes, m_standIn.allocatedBytes);
        return m_runtime.memory.allocate(bytes);
    }

    /// Later work may have the memory at once, so it counts as free.
    StreamWork release(void* address)
    {
        m_standIn.allocatedBytes
            -= std::ssize(m_runtime.memory.allocationOf(reinterpret_cast<std::uintptr_t>(address)));
        return [this, address] { m_runtime.memory.free(address); };
    }

    void* pin(Index bytes)
    {
        if (m_standIn.cannotPin)
            throw Runtime::Refusal{cudaErrorMemoryAllocation};
        ++m_standIn.allocations;
        ++m_standIn.pinnings;
        const auto block = alignedBlock(bytes);
        m_pinned[block.get()] = {block, bytes};
        return block.get();
    }

    void unpin(const void* block)
    {
        m_runtime.waitForEverything();
        if (m_pinned.erase(static_cast<const std::byte*>(block)) == 0)
            throw DeviceError("{} is freed, but is not pinned", block);
    }

    /// Pinned memory is read when the copy runs, and any other before the call returns.
    void upload(void* device, const std::byte* host, Index bytes, Stream& stream)
    {
        m_standIn.uploadedBytes += bytes;
        m_standIn.overlappedBytes += stream.runsKernels ? 0 : bytes;
        const bool isStaged = !countAsPinned(host, bytes);
        if (!m_standIn.executes)
            return;
        stream.submit([=, this, staged = std::vector(host, host + (isStaged ? bytes : 0))] {
            std::memcpy(m_runtime.memory.reach(device, bytes), isStaged ? staged.data() : host, bytes);
        });
    }

    void download(std::byte* host, const void* device, Index bytes, Stream& stream)
    {
        m_standIn.downloadedBytes += bytes;
        if (m_standIn.executes)
            stream.submit([=, this] { std::memcpy(host, m_runtime.memory.reach(device, bytes), bytes); });
        if (countAsPinned(host, bytes))
            return;
        ++m_standIn.waits;
        stream.runUntil(stream.submitted());
    }

private:
    bool countAsPinned(const std::byte* host, Index bytes)
    {
        const auto after = m_pinned.upper_bound(host);
        const bool pinned
            = after != m_pinned.begin() && host + bytes <= std::prev(after)->first + std::prev(after)->second.second;
        m_standIn.pageableBytes += pinned ? 0 : bytes;
        return pinned;
    }

    Runtime& m_runtime;
    StandIn& m_standIn;
    std::map<const std::byte*, std::pair<BlockPool::Block, Index>> m_pinned;
};

void addPools(CudaLibraries& cuda, Runtime& runtime, const std::shared_ptr<Memory>& memory)
{
    cuda.cudaMemPoolCreate = runtime.call([&](cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
        if (!runtime.card().hasPools || properties->location.id != Runtime::current)
            throw Runtime::Refusal{cudaErrorNotSupported};
        *pool = runtime.add<cudaMemPool_t>(std::make_shared<Pool>());
    });
    cuda.cudaMemPoolDestroy = runtime.call([&](cudaMemPool_t pool) { runtime.remove(pool); });
    const auto requirePool = [&](cudaMemPool_t pool, auto...) { runtime.get<Pool>(pool); };
    cuda.cudaMemPoolSetAttribute = runtime.call(requirePool);
    cuda.cudaMemPoolTrimTo = runtime.call(requirePool);
    cuda.cudaMallocFromPoolAsync = runtime.call([=](void** address, Index bytes, cudaMemPool_t pool, cudaStream_t) {
        requirePool(pool);
        *address = memory->allocate(bytes);
    });
    cuda.cudaFreeAsync = runtime.call(
        [&, memory](void* address, cudaStream_t stream) { runtime.stream(stream)->submit(memory->release(address)); });
}

} // namespace

void addMemory(CudaLibraries& cuda, Runtime& runtime)
{
    const auto memory = std::make_shared<Memory>(runtime);
    addPools(cuda, runtime, memory);
    cuda.cudaMemGetInfo = runtime.call([&](std::size_t* free, std::size_t* total) {
        *total = runtime.card().memory;
        *free = *total - runtime.standIn->allocatedBytes;
    });
    cuda.cudaMalloc = runtime.call([=](void** address, Index bytes) { *address = memory->allocate(bytes); });
    cuda.cudaFree = runtime.call([&, memory](void* address) {
        runtime.waitForEverything();
        memory->release(address)();
    });
    cuda.cudaMallocHost = runtime.call([=](void** block, Index bytes) { *block = memory->pin(bytes); });
    cuda.cudaFreeHost = runtime.call([=](void* block) { memory->unpin(block); });
    cuda.cudaMemcpyAsync
        = runtime.call([&, memory](void* to, const void* from, Index bytes, cudaMemcpyKind kind, cudaStream_t stream) {
              if (kind == cudaMemcpyHostToDevice)
                  memory->upload(to, static_cast<const std::byte*>(from), bytes, *runtime.stream(stream));
              else
                  memory->download(static_cast<std::byte*>(to), from, bytes, *runtime.stream(stream));
          });
    cuda.cudaMemsetAsync = runtime.call([&](void* address, int value, Index bytes, cudaStream_t stream) {
        runtime.stream(stream)->submit(
            [=, &runtime] { std::memset(runtime.memory.reach(address, bytes), value, bytes); });
    });
}

} // namespace halocline::test
