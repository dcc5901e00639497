#include "compute/service/sweep.h"

#include "compute/engine/selection.h"
#include "compute/request/overrides.h"
#include "compute/service/analyse.h"
#include "compute/statistics/quantile.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace halocline {
namespace {

constexpr Index shortestAxis = 4;
constexpr int repeats = 3;

/// Smallest first. Each has about a quarter of the points of the next.
std::vector<Names> selectionsOf(const Dataset& dataset, const Request& request)
{
    const Selection selection(dataset, axisChoices(request));
    std::map<std::string, Range> ranges;
    for (const Dimension& axis : dataset.axes())
        if (axis.isSpatial() && !selection.drops(axis.key()) && !selection.lists(axis.key()))
            ranges[axis.key()] = selection.on(axis.interior()).span();
    Names others;
    Names all;
    for (const AxisChoice& choice : axisChoices(request)) {
        all.push_back(choice.text());
        if (!ranges.contains(dataset.axisKey(choice.axis)))
            others.push_back(choice.text());
    }

    const auto longest = [&]() -> Range& {
        return std::ranges::max_element(ranges, {}, [](const auto& entry) { return entry.second.size(); })->second;
    };
    std::vector<Names> selections{all};
    while (!ranges.empty() && longest().size() >= 4 * shortestAxis) {
        for (int cut = 0; cut < 2; ++cut) {
            Range& range = longest();
            range.end -= range.size() / 2;
        }
        Names& smaller = *selections.insert(selections.begin(), others);
        for (const auto& [key, range] : ranges)
            smaller.push_back(fmt::format("{}={}:{}", key, range.begin, range.end));
    }
    return selections;
}

/// Returns the bytes of field data.
double addPoint(SweepSeries& series, const Dataset& dataset, const Request& request, DevicePool& devices,
                const Job& job)
{
    std::vector<double> resident;
    std::vector<double> withTransfers;
    double bytes = 0;
    for (int repeat = 0; repeat < repeats; ++repeat) {
        devices.choose(*request.device, {}).cache().clear();
        const Timings timings = analyse(dataset, request, devices, job).report.timings;
        resident.push_back(timings.compute);
        withTransfers.push_back(timings.upload + timings.compute + timings.download);
        bytes = timings.bytes;
    }
    series.resident.push_back(quantile(resident, 0.5));
    series.withTransfers.push_back(quantile(withTransfers, 0.5));
    return bytes;
}

} // namespace

std::optional<double> Sweep::overtakesAt(const std::vector<double>& seconds) const
{
    const auto lead = [&](std::size_t i) { return std::log(series[0].resident[i] / seconds[i]); };
    std::size_t first = bytes.size();
    while (first > 0 && lead(first - 1) > 0)
        --first;
    if (first == bytes.size())
        return std::nullopt;
    if (first == 0)
        return bytes[0];
    const double share = lead(first - 1) / (lead(first - 1) - lead(first));
    return bytes[first - 1] * std::pow(bytes[first] / bytes[first - 1], share);
}

Sweep sweepSizes(const Dataset& dataset, Request request, DevicePool& devices, const Job& job)
{
    Sweep sweep{.whyNoGpu = devices.whyNoGpu()};
    for (const Device* device : devices.all())
        sweep.series.push_back({device->info()});
    const std::vector<Names> selections = selectionsOf(withOverrides(dataset, request), request);
    for (std::size_t size = 0; size < selections.size(); ++size) {
        job.report(static_cast<double>(size) / static_cast<double>(selections.size()));
        request.select = selections[size];
        double bytes = 0;
        for (SweepSeries& series : sweep.series) {
            request.device = series.device.id;
            try {
                bytes = addPoint(series, dataset, request, devices, {.stop = job.stop});
            } catch (const Error&) {
                // A corner may be all land, or shorter than a segment.
                if (!series.device.isHost || size + 1 == selections.size())
                    throw;
                break;
            }
        }
        if (sweep.series[0].resident.size() > sweep.bytes.size())
            sweep.bytes.push_back(bytes);
    }
    return sweep;
}

} // namespace halocline
