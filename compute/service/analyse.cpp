#include "compute/service/analyse.h"

#include "compute/analysis/study.h"
#include "compute/request/overrides.h"
#include "compute/service/listed_points.h"
#include "compute/service/recipe.h"

namespace halocline {
namespace {

/// The GPU is not asked for less than this before its lack of memory is reported.
constexpr Index leastMemory = Index{64} << 10;

Index memoryLimit(const Request& request, DevicePool& devices)
{
    if (request.memory.empty())
        return devices.cpu().info().memory / 4;
    const auto bytes = parseBytes(request.memory);
    if (!bytes || *bytes < 1024)
        throw UsageError("--memory {} is not understood. Write a size of at least 1K, such as 512M or 2G.",
                         request.memory);
    return *bytes;
}

Result runWithinMemory(const Dataset& dataset, const Request& request, Engine& engine)
{
    while (true) {
        try {
            return analyses()[static_cast<std::size_t>(request.analysis)].run(dataset, request, engine);
        } catch (const OutOfDeviceMemory&) {
            Device& device = engine.device();
            engine.job().memory /= 4;
            device.cache().setCapacity(device.cache().capacity() / 4 + 1);
            // The others of a team cannot start again in step.
            if (engine.job().memory < leastMemory || engine.job().team->size() > 1)
                throw;
        }
    }
}

Result runOn(const std::string& device, const Dataset& dataset, const Request& request, DevicePool& devices, Job job)
{
    Engine engine(job, [&](const Workload& workload) -> Device& { return devices.choose(device, workload, job); });
    Result result;
    {
        const Stopwatch watch(job.timings.total);
        const Dataset overridden = withOverrides(dataset, request);
        result = forListedPoints(overridden, request,
                                 [&](const Request& part) { return runWithinMemory(overridden, part, engine); });
    }
    result.device = engine.device().info().id;
    result.timings = job.timings;
    return result;
}

} // namespace

Result analyse(const Dataset& dataset, const Request& request, DevicePool& devices, Job job)
{
    job.memory = memoryLimit(request, devices);
    job.threads = static_cast<int>(wholeNumber("threads", request.threads, 0, 1, 65536));
    Result result;
    std::string setback;
    devices.takeSetback(); // One that is left over belongs to a request that failed.
    try {
        result = runOn(request.device, dataset, request, devices, job);
        setback = devices.takeSetback();
    } catch (const DeviceError& error) {
        if (!DevicePool::isAuto(request.device) || job.team->size() > 1)
            throw;
        devices.noteFailure(error);
        setback = error.what();
        result = runOn("cpu", dataset, request, devices, job);
    }
    if (!setback.empty())
        result.warnings.push_back("This ran on the CPU, as the GPU could not be used. " + setback);
    result.recipe = recipeText({request}, {});
    return result;
}

} // namespace halocline
