#include "tests/audit/audit.h"

#include "compute/bench/bench.h"
#include "compute/bench/random_field.h"
#include "compute/bench/spectrum_workloads.h"
#include "compute/statistics/quantile.h"
#include "tests/audit/taped_device.h"
#include "tests/stand_in/stand_in.h"

namespace halocline::test {
namespace {

constexpr int repeats = 7;

/// Stands for a field in a file, and takes no time worth counting to read.
class FileField final : public ArraySource {
public:
    using ArraySource::ArraySource;

    void read(const Box& box, std::byte* out) const override
    {
        std::fill_n(reinterpret_cast<float*>(out), product(shapeOf(box)), 20.0F);
    }
};

Trial fileToProfiles()
{
    Trial trial{.request = {.quantities = {"u", "v", "w", "T", "u'u'", "v'v'", "w'w'", "w'T'"}}};
    for (const char* name : {"u", "v", "w", "T"}) {
        Variable field = makeVariable(name, std::make_shared<FileField>(Scalar::Float32, Shape{4, 262, 262, 262}));
        for (Dimension& dim : std::span(field.dims).subspan(1))
            dim.halo = {benchHalo, benchHalo};
        trial.dataset.variables.push_back(field);
    }
    return trial;
}

class Auditor {
public:
    explicit Auditor(Trial trial)
        : m_trial(std::move(trial))
        , m_device(m_devices.cpu(), m_devices.choose("cuda", {}))
    {
        request();
    }

    AuditRow measure()
    {
        m_device.rewind();
        *m_recorder = recorder();
        m_device.seconds = 0;
        const Timings timings = request();
        return {.launches = std::ssize(m_recorder->launches),
                .waits = m_recorder->waits,
                .allocations = m_recorder->allocations,
                .uploadedBytes = m_recorder->uploadedBytes,
                .downloadedBytes = m_recorder->downloadedBytes,
                .pageableBytes = m_recorder->pageableBytes,
                .hostSeconds = timings.total - m_recorder->seconds - m_device.seconds,
                .reads = m_trial.floorBytes > 0 ? timings.bytes / m_trial.floorBytes : 0};
    }

    [[nodiscard]] std::map<std::string, KernelFacts> lastKernels() const
    {
        std::map<std::string, KernelFacts> kernels;
        for (const auto& [source, names] : m_recorder->launchedFrom)
            for (const auto& [name, facts] : inspectKernels(source))
                if (names.contains(name))
                    kernels[name] = facts;
        return kernels;
    }

private:
    static StandIn recorder() { return {.cards = {Card::h100()}, .executes = false}; }

    Timings request()
    {
        // The usual limit on a machine with 128 GB.
        Job job{.memory = Index{32} << 30};
        Engine engine(job, [this](const Workload&) -> Device& { return m_device; });
        {
            const Stopwatch watch(job.timings.total);
            analyses()[static_cast<std::size_t>(m_trial.request.analysis)].run(m_trial.dataset, m_trial.request,
                                                                               engine);
        }
        return job.timings;
    }

    Trial m_trial;
    StandInPtr m_recorder = std::make_shared<StandIn>(recorder());
    DevicePool m_devices{standInGpus(m_recorder)};
    TapedDevice m_device;
};

AuditRow audit(std::string_view workload, Trial trial, bool resident)
{
    Auditor auditor(std::move(trial));
    AuditRow row = auditor.measure();
    if (resident) {
        std::vector<double> seconds;
        for (int repeat = 0; repeat < repeats; ++repeat)
            seconds.push_back((row = auditor.measure()).hostSeconds);
        row.hostSeconds = quantile(seconds, 0.5);
    }
    row.workload = workload;
    row.kernels = auditor.lastKernels();
    return row;
}

} // namespace

Index AuditRow::most(Index KernelFacts::* fact) const
{
    Index largest = 0;
    for (const auto& [name, facts] : kernels)
        largest = std::max(largest, facts.*fact);
    return largest;
}

std::vector<AuditRow> auditWorkloads()
{
    std::vector<AuditRow> rows;
    for (const BenchWorkload& workload : benchWorkloads())
        rows.push_back(audit(workload.id, workload.prepare(1), true));
    rows.push_back(audit("E1", fileToProfiles(), false));
    // A side of 500 goes through cuFFT, and one of 384 must not.
    Trial uneven = radialSpectrum(1);
    uneven.request.select = {"x=:500,y=:500"};
    rows.push_back(audit("S3-500", uneven, true));
    uneven.request.select = {"x=:384,y=:384"};
    rows.push_back(audit("S3-384", uneven, true));
    return rows;
}

} // namespace halocline::test
