#include "compute/bench/device_report.h"
#include "compute/bench/fmap_workloads.h"
#include "compute/gpu/cuda/nvrtc_compiler.h"
#include "compute/io/formats/open.h"
#include "tests/stand_in/stand_in.h"
#include "tests/support/sample_writers.h"
#include "tests/support/suite.h"

using namespace halocline;
using namespace halocline::test;

namespace {

StandInPtr standIn(StandIn settings)
{
    return std::make_shared<StandIn>(std::move(settings));
}

Card cardWith(Index memory)
{
    Card card = Card::hopper();
    card.memory = memory;
    return card;
}

/// Stands for the others of a team, who have no slabs.
class TeamOfTwo final : public Team {
public:
    [[nodiscard]] int size() const override { return 2; }
};

} // namespace

class CudaFailures : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    Dataset m_cube{.variables = {arrayOf("T", {2, 3, 4}, ramp(24))}};

    /// As a command line has them, on a machine whose GPU was measured to be far faster.
    DevicePool eagerDevices(const StandInPtr& gpu)
    {
        const Rates slow{.readBytes = 1, .transformFlops = 1, .productFlops = 1};
        const Rates fast{.readBytes = 1e12, .transformFlops = 1e12, .productFlops = 1e14};
        MachineRates{DevicePool().cpu().info().name, gpu->cards[0].name, slow, fast}.store(m_scratch / "rates.json");
        return DevicePool(standInGpus(gpu), m_scratch / "rates.json");
    }

    static Trial longTrial()
    {
        Trial trial = oneFMap(8);
        trial.request.permutations = "5000";
        trial.request.threads = "1";
        return trial;
    }

private slots:
    void autoFinishesOnTheCpuWithAWarning()
    {
        const Trial trial = longTrial();
        const Result expected = run(trial.dataset, trial.request);
        for (const auto& [gpu, cause] : {std::pair{standIn({.lacksNvrtc = true}), "NVRTC cannot be loaded"},
                                         {standIn({.busy = true}), "The GPU is busy"},
                                         {standIn({.allocationLimit = 0}), "out of memory"},
                                         {standIn({.cards = {cardWith(1 << 20)}}), "nearly full"},
                                         {standIn({.failingKernel = "groupStatistics"}), "illegal memory access"}}) {
            DevicePool devices = eagerDevices(gpu);
            const Result result = analyse(trial.dataset, trial.request, devices);
            QCOMPARE(result.report.device, "cpu");
            QCOMPARE(largestDifference(result, expected), 0.0);
            VERIFY_CONTAINS(join(result.warnings), "This ran on the CPU");
            VERIFY_CONTAINS(join(result.warnings), cause);
        }
    }

    void aTeamLearnsOfAMissingLibraryBeforeItStarts()
    {
        const Trial trial = longTrial();
        DevicePool devices = eagerDevices(standIn({.lacksCufft = true}));
        TeamOfTwo team;
        VERIFY_CONTAINS(join(analyse(trial.dataset, trial.request, devices, {.team = &team}).warnings), "cuFFT cannot");
    }

    void aNamedGpuThatFailsIsAnError()
    {
        DevicePool devices(standInGpus(standIn({.lacksCufft = true})));
        VERIFY_ERROR(analyse(m_cube, {.analysis = Analysis::Fft, .along = "x", .device = "cuda"}, devices),
                     "libcufft.so");
        QCOMPARE(analyse(m_cube, {.device = "cuda"}, devices).variables[0].values(), (Values{5.5, 17.5}));
    }

    void namesEachMissingLibrary()
    {
        const auto missing = [](const StandIn& settings) {
            return join(DevicePool(standInGpus(standIn(settings))).all().at(1)->missingLibraries());
        };
        QCOMPARE(missing({}), "");
        VERIFY_CONTAINS(missing({.lacksNvrtc = true}), "libnvrtc.so");
        VERIFY_CONTAINS(missing({.lacksCufft = true}), "libcufft.so");
    }

    void aSmallCardIsNotBlamedOnTheMemoryLimit()
    {
        const Dataset plane{.variables = {arrayOf("T", {1024, 2048}, ramp(Index{1} << 21))}};
        DevicePool devices(standInGpus(standIn({.cards = {cardWith(Index{80} << 20)}})));
        Request request{.analysis = Analysis::Fft, .along = "x,y", .device = "cuda"};
        const std::string message = errorOf([&] { analyse(plane, request, devices); });
        VERIFY_CONTAINS(message, "the GPU can spare 40");
        QVERIFY(message.find("--memory") == std::string::npos);
        request.memory = "60M";
        VERIFY_ERROR(analyse(plane, request, devices), "the limit is 60");

        devices.keepGpuReady();
        devices.all();
        const Result result = analyse(plane, {.analysis = Analysis::Fft, .along = "x,y"}, devices);
        QCOMPARE(result.variables[0].values()[0], 0x1p20 * (0x1p21 - 1));
        VERIFY_CONTAINS(join(result.warnings), "the GPU can spare");
    }

    void worksWithNoPoolsAndNothingPinned()
    {
        Card virtualCard = Card::turing();
        virtualCard.hasPools = false;
        const std::string path
            = m_scratch.write("a.npy", npyBytes("<f8", "64, 512", false, test::bytesOf(ramp(32768))));
        for (const StandInPtr& gpu : {standIn({.cards = {virtualCard}}), standIn({.cannotPin = true})}) {
            DevicePool devices(standInGpus(gpu));
            const Request request{.over = "x,y", .device = "cuda", .memory = "128K"};
            QCOMPARE(analyse(openFile(path), request, devices).variables[0].values()[0], 16383.5);
        }
    }

    void keepsCudasOrdinalsAndTheCallersDevice()
    {
        const auto cuda = standInLibraries(standIn({.cards = {{"Pascal", 61}, Card::turing(), Card::hopper()}}));
        const auto current = [&] {
            CUcontext context = nullptr;
            cuda->cuCtxGetCurrent(&context);
            return static_cast<void*>(context);
        };
        cuda->cudaSetDevice(0);
        const void* const callers = current();
        {
            DevicePool devices([&] { return findGpusThrough(cuda); });
            QCOMPARE(join(devices.ids()), "cpu, cuda:1, cuda:2");
            QCOMPARE(devices.choose("cuda", {}).info().name, "Stand-in Turing");
            QCOMPARE(devices.choose("cuda:2", {}).info().name, "Stand-in GPU");
            VERIFY_ERROR(devices.choose("cuda:0", {}), "not available");
            QCOMPARE(analyse(m_cube, {.device = "cuda:2"}, devices).variables[0].values()[1], 17.5);
            QCOMPARE(current(), callers);
        }
        QCOMPARE(current(), callers);
    }

    void oneFailingCheckHidesNoOther()
    {
        DevicePool devices(standInGpus(standIn({.lacksCufft = true})));
        const std::vector<DeviceCheck> checks = checkDevices(devices);
        QCOMPARE(std::ranges::count(checks, "FAILED", &DeviceCheck::verdict), 3);
        QCOMPARE(std::ranges::count(checks, "ok", &DeviceCheck::verdict), std::ssize(checks) - 3);

        const std::vector<BenchRow> rows = benchDevices(devices, [](const BenchRow&) { }, 32);
        const std::string page = deviceReport("1.2", devices, checks, rows);
        VERIFY_CONTAINS(page, "| cuda:0 | Stand-in GPU | 8");
        VERIFY_CONTAINS(page, "a driver for CUDA 13.");
        VERIFY_CONTAINS(page, "| cuda:0 | transforms of a middle axis, against the CPU | FAILED | cuFFT cannot");
        VERIFY_CONTAINS(page, "1024×256×13 | cuda:0 | FAILED: cuFFT cannot");
        QCOMPARE(rows.size(), 2 * benchWorkloads().size());
        QCOMPARE_GT(rows.back().measurement.median, 0);
    }

    void otherFlagsAreAnotherBinary()
    {
        const StandInPtr gpu = standIn({.executes = false});
        const auto cuda = standInLibraries(gpu);
        for (const Names& flags : {kernelFlags(), kernelFlags(), Names{"--fmad=false"}})
            compileKernels(*cuda, "source", 90, flags);
        QCOMPARE(gpu->sources.size(), 2U);
    }

    void aCardCountsAsPresentWithNoDriver()
    {
        const Scratch machine;
        machine.write("dev/nvidiactl", "");
        machine.write("sys/bus/pci/devices/0/vendor", "0x10de\n");
        machine.write("sys/bus/pci/devices/0/class", "0x040300\n");
        QVERIFY(!hasNvidiaCard(machine / ""));
        machine.write("sys/bus/pci/devices/0/class", "0x030200\n");
        QVERIFY(hasNvidiaCard(machine / ""));
        const Scratch container;
        container.write("dev/nvidia3", "");
        QVERIFY(hasNvidiaCard(container / ""));
    }
};

HALOCLINE_SUITE(CudaFailures)
#include "tst_cuda_failures.moc"
