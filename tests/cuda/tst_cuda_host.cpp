#include "compute/bench/workloads.h"
#include "compute/core/files.h"
#include "compute/cuda/binary_cache.h"
#include "compute/cuda/nvrtc_compiler.h"
#include "compute/demo/demo.h"
#include "tests/support/sample_writers.h"
#include "tests/support/suite.h"

using namespace halocline;
using namespace halocline::test;

class CudaHost : public QObject {
    Q_OBJECT

    std::shared_ptr<GpuLog> m_log;

private slots:
    void init() { m_log = std::make_shared<GpuLog>(); }

    void keepsFieldsOnTheDevice()
    {
        DevicePool devices = emulatedDevices(m_log);
        const Dataset dataset{.variables = {arrayOf("T", {8, 8, 8}, ramp(512))}};
        analyse(dataset, {.device = "cuda"}, devices);
        QCOMPARE(m_log->uploadedBytes, 4096);
        QCOMPARE(analyse(dataset, {.halo = "3", .device = "cuda"}, devices).columns[0].values[0], 223.5);
        QCOMPARE(m_log->uploadedBytes, 4096);
    }

    void replaysAKernelOnOtherDataAndConstants()
    {
        DevicePool devices = emulatedDevices(m_log);
        analyse({.variables = {arrayOf("secret_name", {3, 4, 5}, ramp(60))}},
                {.quantities = {"secret_name^2 + 123456"}, .device = "cuda"}, devices);
        const Result result = analyse({.variables = {arrayOf("b", {2, 3, 7}, std::vector(42, 3.0))}},
                                      {.quantities = {"b^2 + 0.5"}, .device = "cuda"}, devices);
        QCOMPARE(result.columns[0].values[1], 9.5);
        QCOMPARE(m_log->sources.size(), 1U);
        QVERIFY(m_log->sources[0].find("secret") == std::string::npos
                && m_log->sources[0].find("123456") == std::string::npos);
    }

    void fusesAllProfilesIntoOneLaunch()
    {
        DevicePool devices = emulatedDevices(m_log);
        analyse(makeDemo(), {.quantities = {"T", "w", "w'T'", "tke"}, .select = {"time=0", "z=4:8"}, .device = "cuda"},
                devices);
        QCOMPARE(std::ranges::count(m_log->launches, "reduce"), 1);
    }

    void usesSmallerSlabsWhenMemoryRunsOut()
    {
        DevicePool devices = emulatedDevices(m_log);
        m_log->allocationLimit = 1 << 20;
        const Dataset demo = makeDemo();
        const Request request{.quantities = {"w'T'"}, .select = {"time=0"}, .device = "cuda"};
        QCOMPARE_LT(largestDifference(analyse(demo, request, devices), run(demo, request)), 1e-12);
        m_log->allocationLimit = 0;
        VERIFY_ERROR(analyse(demo, request, devices), "out of memory");
    }

    void saysWhyThereIsNoGpu()
    {
        DevicePool devices(
            []() -> std::vector<std::unique_ptr<CudaApi>> { throw DeviceError("no NVIDIA driver found"); });
        VERIFY_ERROR(devices.choose("cuda", {}), "no NVIDIA driver found. The devices are: cpu.");
        QCOMPARE(devices.choose("auto", {.flops = 1e15}).info().id, "cpu");
    }

    void autoTakesTheGpuOnlyWhenItWillFinishFirst()
    {
        DevicePool devices = emulatedDevices(m_log);
        QCOMPARE(devices.choose("auto", {.bytes = 1e8, .flops = 1e8}, 8).info().id, "cpu");
        QCOMPARE(devices.choose("auto", {.bytes = 1e8, .flops = 1e12}, 8).info().id, "cuda:0");
        // Two cores take half a second for 2 GB of spectra, and for 1,000 shuffles of 80 MB: less than CUDA's start.
        QCOMPARE(devices.choose("auto", {.bytes = 2e9, .flops = 2e10}, 2).info().id, "cpu");
        QCOMPARE(devices.choose("auto", {.bytes = 8e7, .flops = 8e10}, 2).info().id, "cpu");
    }

    void aDamagedOrUnwritableCacheCostsOnlyACompile()
    {
        const Scratch scratch;
        int builds = 0;
        const auto build = [&] { return fmt::format("binary {}", ++builds); };
        const BinaryCache cache(scratch / "");
        QCOMPARE(cache.get("source", build), "binary 1");
        QCOMPARE(cache.get("source", build), "binary 1");
        const std::string entry = scratch.files().at(0);
        scratch.write(entry, readFile(scratch / entry) + "x");
        QCOMPARE(cache.get("source", build), "binary 2");
        QCOMPARE(cache.get("source", build), "binary 2");
        QCOMPARE(BinaryCache(scratch / entry).get("source", build), "binary 3");
    }

    void everyKernelCompilesForRealCards()
    {
#if HALOCLINE_CUDA
        DevicePool devices = emulatedDevices(m_log);
        for (const BenchWorkload& workload : benchWorkloads()) {
            Trial trial = workload.prepare(16);
            trial.request.device = "cuda";
            analyse(trial.dataset, trial.request, devices);
        }
        std::string everyFunction = "0";
        for (const Operation& function : operations())
            if (!function.name.empty())
                everyFunction += fmt::format(" + {}({})", function.name, join(Names(function.arity, "T'"), ","));
        analyse({.variables
                 = { arrayOf("T", {2, 9}, ramp(18)) }},
                {.quantities = {everyFunction}, .over = "y", .where = "T > 1", .stats = "min,max", .device = "cuda"},
                devices);
        Job job;
        QCOMPARE_GT(devices.choose("cuda", {}).measureBandwidth(job), 0);
        for (const std::string& source : m_log->sources)
            for (const int architecture : {75, 90})
                QVERIFY(compileWithNvrtc(source, architecture).starts_with("\177ELF"));
        VERIFY_CONTAINS(compileWithNvrtc(m_log->sources[0], 990), ".entry reduce");
#else
        QSKIP("This build has no CUDA toolkit");
#endif
    }
};

HALOCLINE_SUITE(CudaHost)
#include "tst_cuda_host.moc"
