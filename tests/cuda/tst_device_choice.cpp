#include "compute/cpu/cpu_device.h"
#include "compute/gpu/cuda/cuda_libraries.h"
#include "compute/io/formats/open.h"
#include "tests/stand_in/stand_in.h"
#include "tests/support/sample_writers.h"
#include "tests/support/suite.h"

#include <latch>

using namespace halocline;
using namespace halocline::test;

class DeviceChoice : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    StandInPtr m_gpu;
    int m_looks = 0;

    DevicePool newProcess()
    {
        return DevicePool(
            [this] {
                ++m_looks;
                return standInGpus(m_gpu)();
            },
            m_scratch / "rates.json");
    }

    std::string choice(const Workload& workload, int threads = 0)
    {
        return newProcess().choose("auto", workload, {.threads = threads}).info().id;
    }

    Dataset rampFile(const std::string& shape, Index count)
    {
        return openFile(m_scratch.write("a.npy", npyBytes("<f8", shape, false, test::bytesOf(ramp(count)))));
    }

private slots:
    void init()
    {
        m_gpu = std::make_shared<StandIn>();
        m_looks = 0;
        std::filesystem::remove(m_scratch / "rates.json");
    }

    void shortWorkNeverStartsTheDriver()
    {
        QCOMPARE(choice({.bytes = 1e8, .flops = 1e8}), "cpu");
        QCOMPARE(m_looks, 0);
    }

    void aCommandFollowsTheStoredRates()
    {
        MachineRates{DevicePool().cpu().info().name,
                     "Stand-in GPU",
                     {0, HUGE_VAL, 20e9, 50e9, 200e9},
                     {0.4, 40e9, 3e12, 1e13, 1e14}}
            .store(m_scratch / "rates.json");
        // 0.3 s and 0.2 s on the CPU.
        QCOMPARE(choice({.bytes = 6e9, .flops = 6e9}), "cpu");
        QCOMPARE(choice({.bytes = 8e7, .flops = 4e10}), "cpu");
        QCOMPARE(m_looks, 0);
        // 2 s against 0.65, and 2 s against 0.4.
        QCOMPARE(choice({.bytes = 1e10, .flops = 1e11}), "cuda:0");
        QCOMPARE(choice({.bytes = 8e7, .flops = 4e11}), "cuda:0");
        QCOMPARE(choice({.bytes = 8e7, .flops = 7e10}, 1), cpuThreadCount() > 1 ? "cuda:0" : "cpu");
        QVERIFY(m_gpu->launches.empty());
    }

    void ratesAreMeasuredOnceAndAgainIfTheyDoNotFit()
    {
        const Workload huge{.bytes = 1e9, .flops = 1e15};
        m_scratch.write("rates.json", "{\"cpu\": 3");
        const std::string first = choice(huge);
        MachineRates rates = MachineRates::load(m_scratch / "rates.json").value();
        // Which is faster depends on the build and the machine's load.
        const auto faster = [&] { return rates.gpu.productFlops > rates.cpu.productFlops ? "cuda:0" : "cpu"; };
        QCOMPARE(first, faster());
        for (const double rate : {rates.gpu.startSeconds, rates.gpu.uploadBytes, rates.gpu.readBytes,
                                  rates.gpu.transformFlops, rates.gpu.productFlops, rates.cpu.readBytes})
            QVERIFY(rate > 0 && rate < 1e15);
        const std::size_t launches = m_gpu->launches.size();
        QCOMPARE(choice(huge), first);
        QCOMPARE(m_gpu->launches.size(), launches);

        rates.gpuName = "A card that was replaced";
        rates.gpu.productFlops = 1e15;
        rates.store(m_scratch / "rates.json");
        const std::string afterReplacing = choice(huge);
        rates = MachineRates::load(m_scratch / "rates.json").value();
        QCOMPARE(afterReplacing, faster());
        QCOMPARE(rates.gpuName, "Stand-in GPU");
        QCOMPARE_LT(rates.gpu.productFlops, 1e15);
        std::filesystem::last_write_time(m_scratch / "rates.json",
                                         std::chrono::file_clock::now() - std::chrono::days(31));
        QVERIFY(!MachineRates::load(m_scratch / "rates.json"));
    }

    void aWindowWorksOnWhileTheCardStartsAndThenUsesIt()
    {
        std::latch slowDriver(1);
        auto cuda = std::make_shared<CudaLibraries>(*standInLibraries(m_gpu));
        cuda->kernels = BinaryCache(m_scratch / "kernels");
        cuda->cudaMemGetInfo = [&, real = cuda->cudaMemGetInfo](auto... args) {
            slowDriver.wait();
            return real(args...);
        };
        DevicePool devices([&] { return findGpusThrough(cuda); });
        const Dataset dataset = rampFile("3, 4, 5", 60);
        devices.keepGpuReady();
        const Result first = analyse(dataset, {.select = {"z=0"}}, devices);
        slowDriver.count_down();
        QCOMPARE(first.report.device, "cpu");
        QVERIFY(first.warnings.empty());

        devices.uploadLastFields({});
        QCOMPARE(m_gpu->uploadedBytes, 480);
        const Result later = analyse(dataset, {.select = {"z=2,x=1:2"}}, devices);
        QCOMPARE(later.report.device, "cuda:0");
        QCOMPARE(later.variables[0].values()[0], 48.5);
        QCOMPARE(m_gpu->uploadedBytes, 480);
    }

    void workThatTheGpuCannotDoCostsOtherWorkNothing()
    {
        m_gpu->lacksCufft = true;
        DevicePool devices = newProcess();
        devices.keepGpuReady();
        devices.all();
        const Dataset dataset = rampFile("3, 4, 5", 60);
        QCOMPARE(analyse(dataset, {.analysis = Analysis::Fft, .along = "x"}, devices).report.device, "cpu");
        QCOMPARE(analyse(dataset, {}, devices).report.device, "cuda:0");
        QCOMPARE(m_gpu->uploadedBytes, 480);
    }

    void aFullCardIsLeftAloneAndEachResultSaysSo()
    {
        m_gpu->allocationLimit = 0;
        DevicePool devices = newProcess();
        devices.keepGpuReady();
        devices.all();
        const Dataset dataset = rampFile("3, 4, 5", 60);
        analyse(dataset, {}, devices);
        m_gpu->allocationLimit = 1 << 30;
        VERIFY_CONTAINS(join(analyse(dataset, {}, devices).warnings), "out of memory");
        QCOMPARE(analyse(dataset, {.device = "cuda"}, devices).variables[0].values()[0], 9.5);
    }

    void anUploadGivesWayAndGoesOn()
    {
        DevicePool devices = newProcess();
        Device& gpu = devices.choose("cuda", {});
        gpu.start();
        const Dataset dataset = rampFile("2, 3, 1000000", 6000000);
        FieldUpload upload(gpu, dataset.variables[0].source);
        std::stop_source request;
        request.request_stop();
        QVERIFY(!upload.resume(request.get_token()));
        QVERIFY(!FieldUpload::isResident(gpu, *upload.source()));
        QVERIFY(upload.resume({}));
        QCOMPARE(
            analyse(dataset, {.select = {"x=-1"}, .over = "none", .device = "cuda"}, devices).variables[0].values(),
            (Values{999999, 1999999, 2999999, 3999999, 4999999, 5999999}));
        QCOMPARE(m_gpu->uploadedBytes, 48000000);
    }

    void filesGoThroughPinnedMemoryBesideTheKernels()
    {
        DevicePool devices = newProcess();
        const Result result = analyse(rampFile("16, 64, 64", 65536), {.device = "cuda", .memory = "512K"}, devices);
        QCOMPARE(result.variables[0].values()[15], 63487.5);
        QCOMPARE_GT(std::ranges::count(m_gpu->launches, "reduce"), 3);
        QCOMPARE(m_gpu->overlappedBytes, 8 * 65536);
        QCOMPARE(m_gpu->pageableBytes, 0);
        // Two for the slabs, and two for the results.
        QCOMPARE_LE(m_gpu->pinnings, 4);
        QCOMPARE_GT(result.report.timings.upload, 0);
    }

    void largeCopiesArriveWhole()
    {
        const std::unique_ptr<CudaApi> api = std::move(testGpus()[0]);
        const std::vector<double> values = ramp(3'500'001);
        const auto memory = api->allocate(8 * std::ssize(values));
        api->upload(memory.get(), values.data(), 8 * std::ssize(values));
        std::vector<double> back(values.size());
        Timings timings;
        api->download(back.data(), memory.get(), 8 * std::ssize(values), timings);
        QVERIFY(back == values);
    }
};

HALOCLINE_SUITE(DeviceChoice)
#include "tst_device_choice.moc"
