#include "tests/stand_in/runtime.h"

#include <QTemporaryDir>

#include <bit>

namespace halocline::test {

thread_local int Runtime::current = -1;

Runtime::Runtime(StandInPtr standIn)
    : standIn(std::move(standIn))
{
    memory.poisons = this->standIn->executes;
}

void Runtime::remove(const void* handle)
{
    if (m_handles.erase(handle) == 0)
        throw DeviceError("{} is released, but is no live handle", handle);
}

std::shared_ptr<Stream> Runtime::stream(cudaStream_t handle) const
{
    auto found = get<Stream>(handle);
    if (found->device != current)
        throw DeviceError("a stream of device {} is used while device {} is current", found->device, current);
    return found;
}

void Runtime::launch(cudaStream_t handle, const std::string& name, StreamWork work)
{
    const auto queue = stream(handle);
    queue->runsKernels = true;
    if (!queue->capture)
        standIn->launches.push_back(name);
    if (standIn->failingKernel == name || standIn->failingKernel == "")
        queue->submit([] { throw DeviceError("an illegal memory access was encountered"); });
    else if (standIn->executes)
        queue->submit(std::move(work));
}

void Runtime::waitForEverything()
{
    ++standIn->waits;
    for (const auto& [handle, object] : m_handles)
        if (const auto* each = std::any_cast<std::shared_ptr<Stream>>(&object))
            (*each)->runUntil((*each)->submitted());
}

const Card& Runtime::card() const
{
    if (current < 0)
        throw DeviceError("no device is current");
    return standIn->cards[current];
}

cudaError_t Runtime::guarded(const std::function<void()>& body)
{
    const std::scoped_lock lock(m_mutex);
    const Stopwatch watch(standIn->seconds);
    try {
        if (fault.empty())
            body();
    } catch (const Refusal& refusal) {
        return refusal.status;
    } catch (const DeviceError& error) {
        fault = error.what();
    }
    return fault.empty() ? cudaSuccess : cudaErrorIllegalAddress;
}

void addDevices(CudaLibraries& cuda, Runtime& runtime)
{
    const StandIn& standIn = *runtime.standIn;
    cuda.cudaGetLastError = [] { return cudaSuccess; };
    cuda.cudaGetErrorString = [&](cudaError_t status) {
        return status == cudaErrorIllegalAddress ? runtime.fault.c_str() : cudaGetErrorString(status);
    };
    cuda.cudaDriverGetVersion = runtime.call([](int* version) { *version = CUDART_VERSION; });
    cuda.cudaGetDeviceCount = runtime.call([&](int* count) { *count = static_cast<int>(standIn.cards.size()); });
    cuda.cudaGetDeviceProperties = runtime.call([&](cudaDeviceProp* properties, int device) {
        const Card& card = standIn.cards.at(device);
        *properties = {};
        card.name.copy(properties->name, sizeof properties->name - 1);
        properties->major = card.architecture / 10;
        properties->minor = card.architecture % 10;
        properties->totalGlobalMem = card.memory;
        properties->sharedMemPerBlockOptin = card.sharedBytes;
        properties->l2CacheSize = static_cast<int>(card.cacheBytes);
        properties->memoryPoolsSupported = card.hasPools ? 1 : 0;
    });
    cuda.cudaSetDevice = runtime.call([&](int device) {
        if (standIn.busy)
            throw Runtime::Refusal{cudaErrorDevicesUnavailable};
        Runtime::current = device;
    });
    cuda.cuCtxGetCurrent = [](CUcontext* context) {
        *context = std::bit_cast<CUcontext>(Index{Runtime::current} + 1);
        return CUDA_SUCCESS;
    };
    cuda.cuCtxSetCurrent = [](CUcontext context) {
        Runtime::current = static_cast<int>(std::bit_cast<Index>(context) - 1);
        return CUDA_SUCCESS;
    };
}

void addStreams(CudaLibraries& cuda, Runtime& runtime)
{
    cuda.cudaStreamCreateWithFlags = runtime.call([&](cudaStream_t* stream, unsigned) {
        *stream = runtime.add<cudaStream_t>(std::make_shared<Stream>(Runtime::current));
    });
    const auto drain
        = [&](cudaStream_t stream) { runtime.stream(stream)->runUntil(runtime.stream(stream)->submitted()); };
    cuda.cudaStreamDestroy = runtime.call([&, drain](cudaStream_t stream) {
        drain(stream);
        runtime.remove(stream);
    });
    cuda.cudaStreamSynchronize = runtime.call([&, drain](cudaStream_t stream) {
        ++runtime.standIn->waits;
        drain(stream);
    });
    cuda.cudaStreamWaitEvent = runtime.call([&](cudaStream_t stream, cudaEvent_t event, unsigned) {
        runtime.stream(stream)->submit([place = *runtime.get<Event>(event)] { place.reach(); });
    });
    cuda.cudaEventCreateWithFlags = runtime.call(
        [&](cudaEvent_t* event, unsigned) { *event = runtime.add<cudaEvent_t>(std::make_shared<Event>()); });
    cuda.cudaEventDestroy = runtime.call([&](cudaEvent_t event) { runtime.remove(event); });
    cuda.cudaEventRecord = runtime.call(
        [&](cudaEvent_t event, cudaStream_t stream) { runtime.get<Event>(event)->record(runtime.stream(stream)); });
    cuda.cudaEventSynchronize = runtime.call([&](cudaEvent_t event) {
        ++runtime.standIn->waits;
        runtime.get<Event>(event)->reach();
    });
    cuda.cudaEventElapsedTime = runtime.call([&](float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
        const Event::Time from = *runtime.get<Event>(start)->time;
        const Event::Time to = *runtime.get<Event>(stop)->time;
        if (!from || !to)
            throw Runtime::Refusal{cudaErrorNotReady};
        *milliseconds = std::chrono::duration<float, std::milli>(*to - *from).count();
    });
}

void addGraphs(CudaLibraries& cuda, Runtime& runtime)
{
    cuda.cudaStreamBeginCapture
        = runtime.call([&](cudaStream_t stream, cudaStreamCaptureMode) { runtime.stream(stream)->capture.emplace(); });
    cuda.cudaStreamEndCapture = runtime.call([&](cudaStream_t stream, cudaGraph_t* graph) {
        *graph = runtime.add<cudaGraph_t>(
            std::make_shared<WorkGraph>(std::exchange(runtime.stream(stream)->capture, {}).value()));
    });
    cuda.cudaGraphCreate = runtime.call(
        [&](cudaGraph_t* graph, unsigned) { *graph = runtime.add<cudaGraph_t>(std::make_shared<WorkGraph>()); });
    // Branches have no order, so the last one runs first.
    cuda.cudaGraphAddChildGraphNode = runtime.call(
        [&](cudaGraphNode_t*, cudaGraph_t graph, const cudaGraphNode_t*, std::size_t, cudaGraph_t child) {
            WorkGraph& all = *runtime.get<WorkGraph>(graph);
            const WorkGraph& branch = *runtime.get<WorkGraph>(child);
            all.insert(all.begin(), branch.begin(), branch.end());
        });
    cuda.cudaGraphInstantiate = runtime.call([&](cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long) {
        *executable = runtime.add<cudaGraphExec_t>(std::make_shared<WorkGraph>(*runtime.get<WorkGraph>(graph)));
    });
    cuda.cudaGraphLaunch = runtime.call([&](cudaGraphExec_t executable, cudaStream_t stream) {
        runtime.launch(stream, "graph", [graph = runtime.get<WorkGraph>(executable)] {
            for (const StreamWork& work : *graph)
                work();
        });
    });
    cuda.cudaGraphDestroy = runtime.call([&](cudaGraph_t graph) { runtime.remove(graph); });
    cuda.cudaGraphExecDestroy = runtime.call([&](cudaGraphExec_t graph) { runtime.remove(graph); });
}

std::shared_ptr<const CudaLibraries> standInLibraries(const StandInPtr& standIn)
{
    const auto runtime = std::make_shared<Runtime>(standIn);
    runtime->self = runtime;
    // Its binaries are not a card's, so they must stay out of the user's cache.
    const auto both = std::make_shared<std::pair<QTemporaryDir, CudaLibraries>>();
    CudaLibraries& cuda = both->second;
    cuda.kernels = BinaryCache(both->first.path().toStdString());
    for (const auto add : {addDevices, addStreams, addGraphs, addMemory, addKernels, addCufft})
        add(cuda, *runtime);
    addNvrtc(cuda, standIn);
    return {both, &cuda};
}

DevicePool::GpuFinder standInGpus(const StandInPtr& standIn)
{
    return [standIn] { return findGpusThrough(standInLibraries(standIn)); };
}

} // namespace halocline::test
