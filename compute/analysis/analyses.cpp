#include "compute/analysis/analyses.h"

#include "compute/analysis/field_view.h"
#include "compute/analysis/fmap.h"
#include "compute/analysis/histogram.h"
#include "compute/analysis/overrides.h"
#include "compute/analysis/profile.h"
#include "compute/analysis/recipe.h"
#include "compute/analysis/spectrum.h"
#include "compute/analysis/study.h"

namespace halocline {
namespace {

constexpr auto entries = std::to_array<AnalysisEntry>({
    {Analysis::Profile, "profile", profile, "Means over any axes, of fields, products and formulas",
     "halocline profile les.jld2 -v T -v \"w'T'\"\n"
     "halocline profile les.jld2 -v tke --select time=-1 -o tke.pdf -o tke.csv\n"
     "halocline profile cube.npy --halo 3 --stats std,min,max"},
    {Analysis::Spectrum, "spectrum", spectrum, "Power densities and cross-spectra along any axes",
     "halocline spectrum les.jld2 -v w --along x --at z=-8,-30 --slope=-5/3 -o w.pdf\n"
     "halocline spectrum les.jld2 -v w --along x,y --radial --cross T\n"
     "halocline spectrum mooring.nc -v u --along time --segment 256 --detrend linear"},
    {Analysis::Fft, "fft", fourierTransform, "The complex Fourier transform along any axes, as NumPy's fftn",
     "halocline fft field.npy --along y -o spectrum.npy\n"
     "halocline fft spectrum.npy --along y --inverse -o restored.npy"},
    {Analysis::Fmap, "fmap", fmap, "One-way ANOVA at every voxel, with corrected p values",
     "halocline fmap sub-*.nii.gz --groups participants.tsv --column group -o F.nii.gz\n"
     "halocline fmap sub-*.nii.gz --groups participants.tsv --column group --covariate age --permutations 5000 "
     "--threshold \"p_fwe<0.05\" -o F.png\n"
     "halocline fmap sub-*.nii.gz --groups study.bed --peaks snps.csv -o best.nc"},
    {Analysis::Histogram, "histogram", histogram, "Distributions, joint distributions, and means in bins",
     "halocline histogram les.jld2 -v w --at z=-8 -o w.png\n"
     "halocline histogram les.jld2 -v \"w'\" -v \"T'\" --select z=@-8 -o joint.pdf\n"
     "halocline histogram les.jld2 -v w --mean-of \"T'\" --bins 20"},
    {Analysis::Field, "field", fieldView, "Draws three slices through a field or a formula, with its halo",
     "halocline field les.jld2 -v w --at z=-8 -o w.png\n"
     "halocline field cube.npy --halo 3 --limits=-1:1 -o cube.pdf"},
});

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

} // namespace

std::span<const AnalysisEntry> analyses()
{
    return entries;
}

Result analyse(const Dataset& dataset, const Request& request, DevicePool& devices, Job job)
{
    job.memory = memoryLimit(request, devices);
    job.threads = static_cast<int>(wholeNumber("threads", request.threads, 0, 1, 65536));
    Engine engine(job, [&](const Workload& workload) -> Device& {
        return devices.choose(request.device, workload, job.threads);
    });
    Result result;
    {
        const Stopwatch watch(job.timings.total);
        result = runWithinMemory(withOverrides(dataset, request), request, engine);
    }
    result.device = engine.device().info().id;
    result.timings = job.timings;
    result.recipe = recipeText({request}, {});
    return result;
}

} // namespace halocline
