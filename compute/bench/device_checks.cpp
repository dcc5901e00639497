#include "compute/bench/device_checks.h"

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

std::vector<Case> casesOfColumns()
{
    return {
        {"running integrals and searches in columns",
         {.quantities = {"cumint(T, -z)^2", "argmax(w, z)", "crossing(T, 19.9, -z)", "integral(u'^2, z)"},
          .select = {"time=0,y=0:2"}}},
        {"surfaces of a quantity", {.quantities = {"u"}, .levels = "T=19.5:20:0.1", .select = {"time=0,y=0:2"}}},
        {"fixed depths", {.quantities = {"w'T'"}, .levels = "depth=5:40:5", .select = {"time=0,y=0:2"}}},
        {"layers", {.quantities = {"content(u)"}, .layers = "T=19:21:0.1", .select = {"time=0,y=0:2"}}},
        {"modes",
         {.analysis = Analysis::Modes,
          .quantities = {"sst"},
          .select = {"x=40:56,y=70:78"},
          .samples = "member",
          .modes = "2"},
         1e-8},
        {"modes that fall by many decades",
         {.analysis = Analysis::Modes,
          .quantities = {"exp(x/100*sin(member))"},
          .select = {"x=0:40"},
          .samples = "member",
          .modes = "4"},
         1e-6},
    };
}

std::vector<Case> casesOfTransforms()
{
    return {
        {"spectra along x, of length 96",
         {.analysis = Analysis::Spectrum, .quantities = {"u"}, .select = {"time=0,z=-4:,x=:96"}, .along = "x"},
         float32Tolerance},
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
        {"radial spectra through cuFFT",
         {.analysis = Analysis::Spectrum,
          .quantities = {"T"},
          .select = {"time=0,z=-2:,x=:99"},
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

std::vector<Case> cases()
{
    std::vector<Case> all{
        {"profiles and products",
         {.quantities = {"T", "w'T'", "tke"}, .select = {"time=-1"}, .stats = "std,min,max,count"}},
        {"weighted means along z and time", {.quantities = {"u", "u'v'"}, .select = {"y=0:8"}, .over = "z,time"}},
        {"conditional means of formulas",
         {.quantities = {"sqrt(u^2 + v^2)", "ddz(T)"}, .select = {"time=0"}, .where = "w' > 0"}},
        {"histograms",
         {.analysis = Analysis::Histogram, .quantities = {"w"}, .select = {"time=0,z=20:22"}, .meanOf = "T"}},
        {"F maps and permutations",
         {.analysis = Analysis::Fmap,
          .quantities = {"sst"},
          .select = {"x=40:56,y=70:78"},
          .columns = {"group"},
          .permutations = "100"}},
        {"permutations with a covariate",
         {.analysis = Analysis::Fmap,
          .quantities = {"sst"},
          .select = {"x=40:56,y=70:78"},
          .columns = {"group"},
          .covariates = {"age"},
          .permutations = "100"}},
        {"TFCE of a contrast, with gaps",
         {.analysis = Analysis::Fmap,
          .quantities = {"sst"},
          .select = {"x=40:52,y=70:76"},
          .where = "age > 0 or x < 90",
          .model = "site + age",
          .contrast = "age",
          .permutations = "20",
          .tfce = true}},
        {"flips of sign for Welch's F",
         {.analysis = Analysis::Fmap,
          .quantities = {"sst"},
          .select = {"x=40:52,y=70:76"},
          .columns = {"group"},
          .permutations = "20",
          .welch = true}},
        {"the best of many groupings",
         {.analysis = Analysis::Fmap,
          .quantities = {"sst"},
          .select = {"x=40:56,y=70:78"},
          .columns = {"group", "site"}}},
    };
    std::ranges::copy(casesOfTransforms(), std::back_inserter(all));
    std::ranges::copy(casesOfColumns(), std::back_inserter(all));
    return all;
}

/// Its ensemble gains a second grouping and a covariate.
Dataset demoWithMoreColumns()
{
    Dataset demo = makeDemo();
    for (const auto& [name, period] : {std::pair{"site", 2}, {"age", 17}}) {
        Variable column = *demo.find("group");
        std::vector<double> values(column.dims[0].size);
        for (Index member = 0; member < std::ssize(values); ++member)
            values[member] = static_cast<double>(member * 5 % period);
        column.name = column.path = name;
        column.source = memorySource(std::move(values), column.shape());
        demo.variables.push_back(column);
    }
    return demo;
}

Result withKnownFlux(Result result)
{
    Variable& flux = result.variables[0];
    Values known = flux.dims[0].nodes;
    std::ranges::transform(known, known.begin(), [](double z) { return demoHeatFlux(z, 3600); });
    flux.source = memorySource(std::move(known), flux.shape());
    return result;
}

} // namespace

std::string DeviceCheck::verdict() const
{
    if (!failure.empty())
        return "FAILED";
    return passed() ? "ok" : "WRONG";
}

std::string DeviceCheck::details() const
{
    return failure.empty() ? fmt::format("largest difference {:.1e}, allowed {:.0e}", difference, tolerance) : failure;
}

std::vector<DeviceCheck> checkDevices(DevicePool& devices)
{
    const Dataset demo = demoWithMoreColumns();
    const auto run = [&](Request request, const std::string& device) {
        request.device = device;
        return analyse(demo, request, devices);
    };
    std::vector<DeviceCheck> checks;
    const auto add = [&](DeviceCheck check, const std::function<double()>& difference) {
        try {
            check.difference = difference();
        } catch (const Error& error) {
            check.failure = error.what();
        }
        checks.push_back(std::move(check));
    };
    for (const Device* device : devices.all()) {
        const std::string& id = device->info().id;
        add({id, "the demo's known heat flux", knownFluxTolerance}, [&] {
            const Result flux = run({.quantities = {"w'T'"}, .select = {"time=@3600"}}, id);
            return largestDifference(flux, withKnownFlux(flux));
        });
        for (const Case& test : device->info().isHost ? std::vector<Case>() : cases())
            add({id, fmt::format("{}, against the CPU", test.subject), test.tolerance},
                [&] { return largestDifference(run(test.request, "cpu"), run(test.request, id)); });
    }
    return checks;
}

} // namespace halocline
