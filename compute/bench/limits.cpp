#include "compute/bench/limits.h"

#include "compute/core/random.h"

#include <algorithm>
#include <numeric>

namespace halocline {
namespace {

constexpr Index samples = 256;
constexpr Index mostVoxels = Index{1} << 18;
constexpr Index mostDesigns = 8192;
constexpr double longEnough = 0.05;

double productSeconds(Device& device, Index voxels, Index designs, Job job)
{
    Random random(1);
    const auto values = std::make_shared<std::vector<float>>(samples * voxels);
    std::ranges::generate(*values, [&] { return static_cast<float>(random.uniform()); });
    std::vector<double> coefficients(designs * samples);
    std::ranges::generate(coefficients, [&] { return (random.uniform() - 0.5) / 8; });
    std::vector<int> everyone(samples);
    std::iota(everyone.begin(), everyone.end(), 0);

    ProgramBuilder code;
    const Program load = code.extract({code.load(0)});
    const Buffer data = device.upload(Buffer(values, values->data()), 4 * samples * voxels, job);
    const Kernel kernel{&load, {{data.get(), true, {Walk(samples, 0, voxels), Walk(voxels, 0, 1)}}}, {samples, voxels}};
    ScanTask task{{kernel, 0, everyone, {}}, designs, 1, 0, coefficients};
    task.exact = false;
    job.timings = {};
    device.scan(task, job);
    return job.timings.compute;
}

} // namespace

double measureArithmetic(Device& device, const Job& job)
{
    device.start();
    double best = 0;
    double seconds = 0;
    for (Index voxels = 256; voxels <= mostVoxels && seconds < longEnough; voxels *= 2) {
        const Index designs = std::min(voxels / 4, mostDesigns);
        seconds = productSeconds(device, voxels, designs, job);
        best = std::max(best, 2 * static_cast<double>(samples * voxels * designs) / seconds);
    }
    return best;
}

} // namespace halocline
