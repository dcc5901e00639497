#include "compute/bench/bench.h"
#include "compute/statistics/quantile.h"

#include <algorithm>

namespace halocline {
namespace {

constexpr std::size_t fewestSamples = 5;
constexpr std::size_t mostSamples = 21;
constexpr double secondsWanted = 3;

} // namespace

Measurement measure(const Trial& trial, DevicePool& devices, Device& device)
{
    Request request = trial.request;
    request.device = device.info().id;
    device.cache().clear();
    Measurement measurement{.error = trial.error(analyse(trial.dataset, request, devices))};
    if (!(measurement.error <= trial.tolerance))
        throw Error("The result on {} is wrong: it differs from the reference by {:.2g}.", *request.device,
                    measurement.error);

    Job job;
    measurement.bandwidth = device.measureBandwidth(job);
    std::vector<double> kernels;
    std::vector<double> wholes;
    for (double spent = 0; kernels.size() < fewestSamples || (kernels.size() < mostSamples && spent < secondsWanted);) {
        device.flushProcessorCache();
        const Timings timings = analyse(trial.dataset, request, devices).report.timings;
        kernels.push_back(timings.compute);
        wholes.push_back(timings.total);
        spent += timings.total;
    }
    measurement.median = quantile(kernels, 0.5);
    measurement.spread = quantile(kernels, 0.75) - quantile(kernels, 0.25);
    measurement.whole = quantile(wholes, 0.5);
    measurement.floor = trial.floorBytes / measurement.bandwidth;
    measurement.samples = static_cast<int>(kernels.size());
    return measurement;
}

} // namespace halocline
