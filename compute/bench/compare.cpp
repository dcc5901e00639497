#include "compute/bench/compare.h"

#include "compute/bench/bench.h"
#include "compute/bench/limits.h"
#include "compute/demo/demo.h"

#include <algorithm>

namespace halocline {
namespace {

constexpr double float64Tolerance = 1e-11;
constexpr double float32Tolerance = 1e-5;

/// The demo is stored in float32, whose rounding of 20 °C is 1e-4 of the fluctuations.
constexpr double knownFluxTolerance = 1e-4;

struct Case {
    const char* subject;
    Request request;
    double tolerance = float64Tolerance;
};

std::vector<Case> cases()
{
    return {
        {"profiles and products",
         {.quantities = {"T", "w'T'", "tke"}, .select = {"time=-1"}, .stats = "std,min,max,count"}},
        {"weighted means along z and time", {.quantities = {"u", "u'v'"}, .select = {"y=0:8"}, .over = "z,time"}},
        {"conditional means of formulas",
         {.quantities = {"sqrt(u^2 + v^2)", "ddz(T)"}, .select = {"time=0"}, .where = "w' > 0"}},
        {"histograms",
         {.analysis = Analysis::Histogram, .quantities = {"w"}, .select = {"time=0,z=20:22"}, .meanOf = "T"}},
        {"F maps and permutations",
         {.analysis = Analysis::Fmap, .quantities = {"sst"}, .select = {"x=40:56,y=70:78"}, .permutations = "100"}},
        {"spectra along y",
         {.analysis = Analysis::Spectrum, .quantities = {"u"}, .select = {"time=0,z=-4:"}, .along = "y"},
         float32Tolerance},
        {"radial spectra",
         {.analysis = Analysis::Spectrum,
          .quantities = {"T"},
          .select = {"time=0,z=-4:"},
          .along = "x,y",
          .radial = true},
         float32Tolerance},
        {"cross-spectra through cuFFT",
         {.analysis = Analysis::Spectrum,
          .quantities = {"w"},
          .select = {"time=0,z=20:22,x=:99"},
          .along = "x",
          .cross = "T"},
         float32Tolerance},
        {"transforms of a middle axis",
         {.analysis = Analysis::Fft, .quantities = {"u"}, .select = {"time=0,z=-4:"}, .along = "y"},
         float32Tolerance},
    };
}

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

Result withKnownFlux(Result result)
{
    Column& flux = result.columns[0];
    std::ranges::transform(flux.axes[0].values, flux.values.begin(), [](double z) { return demoHeatFlux(z, 3600); });
    return result;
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
            run.first = result.timings;
            timeRepeats(run, [&] { return analyse(dataset, request, devices, job).timings; });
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

std::vector<DeviceCheck> checkDevices(DevicePool& devices)
{
    const Dataset demo = makeDemo();
    const auto run = [&](Request request, const std::string& device) {
        request.device = device;
        return analyse(demo, request, devices);
    };
    std::vector<DeviceCheck> checks;
    for (const Device* device : devices.all()) {
        const std::string& id = device->info().id;
        const Result flux = run({.quantities = {"w'T'"}, .select = {"time=@3600"}}, id);
        checks.push_back(
            {id, "the demo's known heat flux", largestDifference(flux, withKnownFlux(flux)), knownFluxTolerance});
        for (const Case& test : device->info().isHost ? std::vector<Case>() : cases())
            checks.push_back({id, fmt::format("{}, against the CPU", test.subject),
                              largestDifference(run(test.request, "cpu"), run(test.request, id)), test.tolerance});
    }
    return checks;
}

} // namespace halocline
