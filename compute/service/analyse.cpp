#include "compute/service/analyse.h"

#include "compute/analysis/new_axes.h"
#include "compute/analysis/study.h"
#include "compute/request/overrides.h"
#include "compute/service/recipe.h"

namespace halocline {
namespace {

/// The GPU is not asked for less than this before its lack of memory is reported.
constexpr Index leastMemory = Index{64} << 10;

/// The first of a team decides, since every process must cut the work alike.
Index memoryLimit(const Request& request, DevicePool& devices, Team& team)
{
    if (request.memory.isGiven())
        return *request.memory;
    std::vector quarter{static_cast<double>(devices.cpu().info().memory) / 4};
    team.broadcast(quarter, 0);
    return static_cast<Index>(quarter[0]);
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

/// A range in the wrong units removes real data, and only reading shows it.
void warnOfValidRanges(const Dataset& dataset, const Engine& engine, Names& warnings)
{
    for (const Variable& field : dataset.variables) {
        if (!field.rangeTally || !engine.hasRead(*field.source))
            continue;
        const auto outside = static_cast<double>(field.rangeTally->outside);
        const auto inside = static_cast<double>(field.rangeTally->inside);
        if (outside > inside)
            warnings.push_back(
                fmt::format("{:.0f}% of the values of {} that were read lie outside the file's valid range, and count "
                            "as gaps. If they are real, mend its valid_range, valid_min or valid_max.",
                            100 * outside / (outside + inside), field.name));
        else if (outside > 0 && field.attributes.contains("halocline_loaded"))
            warnings.push_back(
                fmt::format("Some values of {} lie outside the valid range of the file that it was loaded from, and "
                            "count as gaps. If you changed them, remove its valid_range, valid_min and valid_max.",
                            field.name));
    }
}

Result runOn(const std::string& device, const Dataset& dataset, const Request& request, DevicePool& devices, Job job)
{
    Engine engine(job, [&](const Workload& workload) -> Device& { return devices.choose(device, workload, job); });
    Result result;
    {
        const Stopwatch watch(job.timings.total);
        result = runWithinMemory(withOverrides(dataset, request), request, engine);
    }
    warnOfValidRanges(dataset, engine, result.warnings);
    finishNewAxes(result, job.team->rank() == 0 && !request.levels->values.empty());
    result.report.device = engine.device().info().id;
    result.report.timings = job.timings;
    return result;
}

} // namespace

Result analyse(const Dataset& dataset, const Request& request, DevicePool& devices, Job job)
{
    checkOptions(request);
    job.memory = memoryLimit(request, devices, *job.team);
    job.threads = static_cast<int>(*request.threads);
    Result result;
    std::string setback;
    devices.takeSetback(); // One that is left over belongs to a request that failed.
    try {
        result = runOn(*request.device, dataset, request, devices, job);
        setback = devices.takeSetback();
    } catch (const DeviceError& error) {
        if (!DevicePool::isAuto(*request.device) || job.team->size() > 1)
            throw;
        devices.noteFailure(error);
        setback = error.what();
        result = runOn("cpu", dataset, request, devices, job);
    }
    if (!setback.empty())
        result.warnings.push_back("This ran on the CPU, as the GPU could not be used. " + setback);
    result.report.recipe = recipeText({request}, {});
    return result;
}

} // namespace halocline
