#include "compute/bench/device_checks.h"
#include "compute/gpu/cuda/nvrtc_compiler.h"
#include "embedded/kernel_names.h"
#include "tests/stand_in/stand_in.h"
#include "tests/support/sample_writers.h"
#include "tests/support/suite.h"

using namespace halocline;
using namespace halocline::test;

class EveryKernel : public QObject {
    Q_OBJECT

    /// The least card that there can be.
    StandInPtr m_gpu = std::make_shared<StandIn>(StandIn{{Card::turing()}});

private slots:
    /// `devices --check` is what runs first on a new card, so it must leave no kernel out. The build lists them.
    void theDeviceChecksLaunchEveryKernel()
    {
        DevicePool devices(standInGpus(m_gpu));
        for (const DeviceCheck& check : checkDevices(devices))
            QVERIFY2(check.passed(), (check.subject + ": " + check.details()).c_str());
        Job job;
        QCOMPARE_GT(devices.choose("cuda", {}).measureBandwidth(job), 0);

        Names declared = split(HALOCLINE_KERNELS, ",");
        std::ranges::sort(declared);
        std::set<std::string> launched;
        for (const auto& [binary, kernels] : m_gpu->launchedFrom)
            launched.insert(kernels.begin(), kernels.end());
        QCOMPARE(join({launched.begin(), launched.end()}), join(declared));
    }

    void everyFunctionMatchesTheCpu()
    {
        DevicePool devices(standInGpus(m_gpu));
        Request request{.over = "none", .device = "cuda"};
        for (const Operation& function : operations())
            if (!function.name.empty())
                request.quantities.push_back(
                    fmt::format("{}({})", function.name, join(Names(function.arity, "T"), ",")));
        const Dataset dataset{.variables = {arrayOf("T", {9}, {-30.5, -0.7, 0, 1e-9, 0.3, 1, 2.5, 40, gap})}};
        QCOMPARE_LT(largestDifference(analyse(dataset, request, devices), run(dataset, request)), 1e-14);
    }

    void allOfThoseCompileForRealCards()
    {
        CudaLibraries cuda = CudaLibraries::installed();
        cuda.kernels = BinaryCache(HALOCLINE_KERNEL_CACHE);
        QCOMPARE_GT(m_gpu->sources.size(), 10U);
        for (const std::string& source : m_gpu->sources)
            for (const int architecture : {75, 90, 120})
                QVERIFY(compileKernels(cuda, source, architecture).starts_with("\177ELF"));
        // A card newer than the compiler gets PTX.
        VERIFY_CONTAINS(compileKernels(cuda, m_gpu->sources[0], 990), ".entry reduce");
    }
};

HALOCLINE_SUITE(EveryKernel)
#include "tst_every_kernel.moc"
