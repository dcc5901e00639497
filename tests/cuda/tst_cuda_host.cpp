#include "compute/bench/workloads.h"
#include "compute/core/files.h"
#include "compute/demo/demo.h"
#include "compute/gpu/cuda/binary_cache.h"
#include "compute/gpu/cuda/nvrtc_compiler.h"
#include "tests/stand_in/stand_in.h"
#include "tests/support/sample_writers.h"
#include "tests/support/suite.h"

using namespace halocline;
using namespace halocline::test;

class CudaHost : public QObject {
    Q_OBJECT

    std::shared_ptr<StandIn> m_gpu;

private slots:
    void init() { m_gpu = std::make_shared<StandIn>(); }

    void keepsFieldsOnTheDevice()
    {
        DevicePool devices(standInGpus(m_gpu));
        const Dataset dataset{.variables = {arrayOf("T", {8, 8, 8}, ramp(512))}};
        analyse(dataset, {.device = "cuda"}, devices);
        QCOMPARE(m_gpu->uploadedBytes, 4096);
        QCOMPARE(analyse(dataset, {.halo = "3", .device = "cuda"}, devices).variables[0].values()[0], 223.5);
        QCOMPARE(m_gpu->uploadedBytes, 4096);
    }

    void replaysAKernelOnOtherDataAndConstants()
    {
        DevicePool devices(standInGpus(m_gpu));
        analyse({.variables = {arrayOf("secret_name", {3, 4, 5}, ramp(60))}},
                {.quantities = {"secret_name^2 + 123456"}, .device = "cuda"}, devices);
        const Result result = analyse({.variables = {arrayOf("b", {2, 3, 7}, std::vector(42, 3.0))}},
                                      {.quantities = {"b^2 + 0.5"}, .device = "cuda"}, devices);
        QCOMPARE(result.variables[0].values()[1], 9.5);
        QCOMPARE(m_gpu->sources.size(), 1U);
        QVERIFY(m_gpu->sources[0].find("secret") == std::string::npos
                && m_gpu->sources[0].find("123456") == std::string::npos);
    }

    void fusesAllProfilesIntoOneLaunch()
    {
        DevicePool devices(standInGpus(m_gpu));
        analyse(makeDemo(), {.quantities = {"T", "w", "w'T'", "tke"}, .select = {"time=0", "z=4:8"}, .device = "cuda"},
                devices);
        QCOMPARE(std::ranges::count(m_gpu->launches, "reduce"), 1);
    }

    void usesSmallerSlabsWhenMemoryRunsOut()
    {
        DevicePool devices(standInGpus(m_gpu));
        m_gpu->allocationLimit = 1 << 20;
        const Dataset demo = makeDemo();
        const Request request{.quantities = {"w'T'"}, .select = {"time=0"}, .device = "cuda"};
        QCOMPARE_LT(largestDifference(analyse(demo, request, devices), run(demo, request)), 1e-12);
        m_gpu->allocationLimit = 0;
        VERIFY_ERROR(analyse(demo, request, devices), "out of memory");
    }

    void fusesSpectraCachesPlansAndKeepsWithinMemory()
    {
        DevicePool devices(standInGpus(m_gpu));
        const Dataset dataset{.variables = {arrayOf("a", {40, 32, 48}, ramp(Index{40} * 32 * 48))}};
        analyse(dataset,
                {.analysis = Analysis::Spectrum, .select = {"z=0"}, .along = "y", .device = "cuda", .memory = "256K"},
                devices);
        QCOMPARE(join(m_gpu->launches), "power, fold");
        const Request transform{.analysis = Analysis::Fft, .along = "x", .device = "cuda", .memory = "256K"};
        devices.choose("cuda", {}).cache().setCapacity(1);
        analyse(dataset, transform, devices);
        const Index plans = m_gpu->plans;
        analyse(dataset, transform, devices);
        QCOMPARE(m_gpu->plans, plans);
        QCOMPARE_LT(m_gpu->mostBytes, 256 << 10);
    }

    void saysWhyThereIsNoGpu()
    {
        DevicePool devices(
            []() -> std::vector<std::unique_ptr<CudaApi>> { throw DeviceError("no NVIDIA driver found"); });
        VERIFY_ERROR(devices.choose("cuda", {}), "no NVIDIA driver found. The devices are: cpu.");
        QCOMPARE(devices.choose("auto", {.flops = 1e15}).info().id, "cpu");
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
};

HALOCLINE_SUITE(CudaHost)
#include "tst_cuda_host.moc"
