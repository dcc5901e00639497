#include "compute/service/compare.h"

#include "compute/statistics/quantile.h"

#include <algorithm>

namespace halocline {
namespace {

/// Three runs, and up to nine while they are quick. Long work is repeated once.
void timeRepeats(DeviceRun& run, const std::function<Timings()>& once)
{
    constexpr double secondsWanted = 1;
    constexpr double longWork = 5;
    std::vector<Timings> all;
    std::vector<double> totals;
    for (double spent = 0; all.size() < (spent < secondsWanted ? 9 : spent < longWork ? 3 : 1);)
        spent += totals.emplace_back(all.emplace_back(once()).total);
    run.repeat = *std::ranges::find(all, quantile(totals, 0.5), &Timings::total);
    run.repeats = static_cast<int>(all.size());
    run.spread = quantile(totals, 0.75) - quantile(totals, 0.25);
}

} // namespace

Comparison compareDevices(const Dataset& dataset, Request request, DevicePool& devices, const Job& job)
{
    Comparison comparison{.whyNoGpu = devices.whyNoGpu()};
    for (Device* device : devices.all()) {
        DeviceRun& run = comparison.runs.emplace_back(device->info());
        request.device = run.device.id;
        try {
            device->cache().clear();
            Result result = analyse(dataset, request, devices, job);
            run.first = result.report.timings;
            timeRepeats(run, [&] { return analyse(dataset, request, devices, job).report.timings; });
            Job probe = job;
            run.limit = run.first.flops > 0 ? measureArithmetic(*device, job) : device->measureBandwidth(probe);
            if (run.device.isHost)
                comparison.result = std::move(result);
            else
                run.difference = largestDifference(comparison.result, result);
        } catch (const DeviceError& error) {
            run.failure = error.what();
        }
    }
    return comparison;
}

} // namespace halocline
