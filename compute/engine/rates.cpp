#include "compute/engine/rates.h"

#include "compute/core/random.h"

#include <algorithm>
#include <numeric>

namespace halocline {
namespace {

constexpr Index samples = 256;
constexpr Index mostVoxels = Index{1} << 17;
constexpr Index mostShuffles = 8192;
constexpr double longEnough = 0.03;

/// Only matrix products take this many operations for each byte, and they run nearer the processor's peak.
constexpr double productIntensity = 50;

/// A field of samples by voxels on a device.
class Probe {
public:
    Probe(Device& device, Index voxels, const Job& job)
        : m_device(device)
        , m_job{.stop = job.stop, .memory = std::min(job.memory, device.start()), .threads = job.threads}
        , m_voxels(voxels)
    {
        const Index bytes = 4 * samples * voxels;
        const auto block = device.hostBlock(bytes);
        Random random(1);
        std::generate_n(reinterpret_cast<float*>(block.get()), samples * voxels, [&] { return random.uniform(); });
        m_data = device.send({block, block.get()}, bytes)();
    }

    double bytesRead()
    {
        const Program program = loadProgram(false);
        m_device.reduce({kernelOf(program), {false, true}, {Reduction::Sum}}, m_job);
        return static_cast<double>(4 * samples * m_voxels);
    }

    double transformFlops()
    {
        const Program program = loadProgram(true);
        const std::vector window(samples, 1.0);
        m_device.power({.kernel = kernelOf(program),
                        .axes = {PowerTask::Axis::Transformed, PowerTask::Axis::Averaged},
                        .single = true,
                        .windows = {window}},
                       m_job);
        return PowerTask::flopsPerPoint * static_cast<double>(samples * m_voxels);
    }

    double productFlops()
    {
        const Index shuffles = std::min(m_voxels / 4, mostShuffles);
        std::vector<int> everyone(samples);
        std::iota(everyone.begin(), everyone.end(), 0);
        std::vector<double> contrast(samples, 1 / std::sqrt(samples));
        std::fill_n(contrast.begin(), samples / 2, -contrast.back());
        std::vector<int> orders;
        for (Index shuffle = 0; shuffle < shuffles; ++shuffle)
            for (const int sample : everyone)
                orders.push_back(static_cast<int>((sample * (2 * shuffle + 1) + shuffle / 64) % samples));
        const Program program = loadProgram(false);
        m_device.largestShares({{kernelOf(program), 0, everyone, {}}, contrast, orders}, m_job);
        return 2 * static_cast<double>(samples * m_voxels * shuffles);
    }

    [[nodiscard]] const Timings& timings() const { return m_job.timings; }

private:
    static Program loadProgram(bool withWeight)
    {
        ProgramBuilder code;
        return code.extract(withWeight ? std::vector{code.load(0), code.constant(1)} : std::vector{code.load(0)});
    }

    [[nodiscard]] Kernel kernelOf(const Program& program) const
    {
        return {
            &program, {{m_data.get(), true, {Walk(samples, 0, m_voxels), Walk(m_voxels, 0, 1)}}}, {samples, m_voxels}};
    }

    Device& m_device;
    Job m_job;
    Index m_voxels;
    Buffer m_data;
};

struct Measured {
    double rate = 0;
    double uploadRate = HUGE_VAL;
};

/// On ever larger fields. The largest counts, as the small ones fit a cache or do not fill a card.
Measured measure(Device& device, const Job& job, double (Probe::*work)())
{
    Measured measured;
    double seconds = 0;
    const Index room = std::min(job.memory, device.start()) / (16 * samples);
    for (Index voxels = 256; voxels <= std::clamp<Index>(room, 256, mostVoxels) && seconds < longEnough; voxels *= 2) {
        Probe probe(device, voxels, job);
        const double amount = (probe.*work)();
        seconds = probe.timings().compute;
        measured = {amount / seconds, static_cast<double>(4 * samples * voxels) / probe.timings().upload};
    }
    return measured;
}

} // namespace

double Rates::secondsFor(const Workload& workload) const
{
    const double flops = workload.flops > productIntensity * workload.bytes ? productFlops : transformFlops;
    // Uploads overlap the kernels.
    return startSeconds + std::max({workload.bytes / uploadBytes, workload.bytes / readBytes, workload.flops / flops});
}

Rates measureRates(Device& device, const Job& job)
{
    Rates rates;
    {
        const Stopwatch watch(rates.startSeconds);
        Probe(device, 32, job).bytesRead();
    }
    const Measured reading = measure(device, job, &Probe::bytesRead);
    rates.readBytes = reading.rate;
    rates.uploadBytes = reading.uploadRate;
    rates.transformFlops = measure(device, job, &Probe::transformFlops).rate;
    rates.productFlops = measureArithmetic(device, job);
    return rates;
}

double measureArithmetic(Device& device, const Job& job)
{
    return measure(device, job, &Probe::productFlops).rate;
}

} // namespace halocline
