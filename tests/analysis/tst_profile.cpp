#include "compute/bench/bench.h"
#include "compute/bench/device_checks.h"
#include "compute/core/files.h"
#include "compute/demo/demo.h"
#include "compute/service/recipe.h"
#include "compute/service/worker.h"
#include "tests/support/sample_writers.h"
#include "tests/support/suite.h"

#include <latch>

using namespace halocline;
using namespace halocline::test;

namespace {

/// Counts what is read of it.
class CountedSource final : public ArraySource {
public:
    explicit CountedSource(SourcePtr inner)
        : ArraySource(inner->type(), inner->shape())
        , m_inner(std::move(inner))
    {
    }

    void read(const Box& box, std::byte* out) const override
    {
        elements += product(shapeOf(box));
        largest = std::max(largest, product(shapeOf(box)));
        m_inner->read(box, out);
    }

    mutable Index elements = 0;
    mutable Index largest = 0;

private:
    SourcePtr m_inner;
};

/// T = 12k + 4j + i, on levels at -30, -20, -10.
Dataset smallCube()
{
    Dataset dataset{.name = "cube", .variables = {arrayOf("T", {3, 3, 4}, ramp(36))}};
    dataset.variables[0].dims[0].nodes = {-30, -20, -10};
    return dataset;
}

} // namespace

class Profile : public QObject {
    Q_OBJECT

private slots:
    void selectsByIndexAndByCoordinate()
    {
        const auto csv = [](const Names& select) { return csvOf(run(smallCube(), {.select = select})); };
        QCOMPARE(csv({"z=-1"}), "T\n29.5\n");
        QCOMPARE(csv({"z=1:"}), "z,T\n-20,17.5\n-10,29.5\n");
        QCOMPARE(csv({"z=@-24"}), "T\n17.5\n");
        QCOMPARE(csv({"z=@-20:@-30"}), "z,T\n-30,5.5\n-20,17.5\n");
        QCOMPARE(csv({"z=0:1,x=0", "y=:-1"}), "z,T\n-30,2\n");
        VERIFY_CONTAINS(join(run(smallCube(), {.select = {"z=@25"}}).warnings), "outside the axis");
    }

    void selectsAListAlongAKeptAxis()
    {
        const Dataset cube{.variables = {arrayOf("a", {2, 6, 1, 2}, ramp(24))}};
        QCOMPARE(csvOf(run(cube, {.select = {"z=4,1,-1,time=1"}})), "z,a\n4,20.5\n1,14.5\n5,22.5\n");
        QCOMPARE(csvOf(run(cube, {.select = {"z=5,0", "time=1,0"}})),
                 "time,z,a\n1,5,22.5\n1,0,12.5\n0,5,10.5\n0,0,0.5\n");
        QCOMPARE(csvOf(run(cube, {.select = {"z=@0.2,@3"}})), "time,z,a\n0,0,0.5\n0,3,6.5\n1,0,12.5\n1,3,18.5\n");
        VERIFY_CONTAINS(join(run(cube, {.select = {"z=@1,@9"}}).warnings), "lies outside the axis");
        // What lies between the points does not count.
        const Dataset withGap{.variables = {arrayOf("a", {3, 2}, {1, 2, gap, 0, 5, 9})}};
        QCOMPARE(run(withGap, {.analysis = Analysis::Fft, .select = {"y=0,2"}, .along = "x"}).variables[0].values(),
                 (Values{3, -1, 14, -4}));

        const Dataset staggered{.variables = {arrayOf("T", {4, 1, 1}, ramp(4)), arrayOf("w", {5, 1, 1}, ramp(5))}};
        QCOMPARE(csvOf(run(staggered, {.quantities = {"T", "w"}, .locations = {"w=ccf"}, .select = {"z=0,-1"}})),
                 "z,T,w\n0,,0\n0,0,\n3,3,\n4,,4\n");
        for (const char* text : {"z=1,@4", "z=1,2:4", "z=1,", "1,z=4"})
            VERIFY_ERROR(run(cube, {.select = {text}}), "is not understood");
    }

    void saysWhenPrimesOrLevelsMayMislead()
    {
        const Dataset averaged{.variables = {arrayOf("u", {2, 6, 1, 1}, ramp(12))}};
        VERIFY_CONTAINS(join(run(averaged, {.quantities = {"u'u'"}}).warnings),
                        "u'u' are about one point only along x, y");
        QVERIFY(run(averaged, {.quantities = {"u'u'"}, .over = "time"}).warnings.empty());
        const Result result = run(makeDemo(), {.quantities = {"T", "w'T'"}, .select = {"z=@-20"}, .over = "x,y,time"});
        VERIFY_CONTAINS(join(result.notes), "give --primes-about x,y");
        VERIFY_CONTAINS(join(result.notes), "At z = -20.29 m: T., At z = -19.34 m: w'T'.");
    }

    void dropsHalosByAxisAndSide()
    {
        QCOMPARE(csvOf(run(smallCube(), {.halo = "1"})), "z,T\n-20,17.5\n");
        QCOMPARE(csvOf(run(smallCube(), {.halo = "x=3:0,z=0:2"})), "z,T\n-30,7\n");
    }

    void takesRolesFromTheUser()
    {
        QCOMPARE(csvOf(run(smallCube(), {.axes = "x,y,z"})), "z,T\n0,16\n1,17\n2,18\n3,19\n");
    }

    void interleavesCentresAndFaces()
    {
        const Dataset dataset{.variables = {arrayOf("T", {2, 1, 1}, {10, 20}), arrayOf("w", {3, 1, 1}, {1, 2, 3})}};
        VERIFY_ERROR(run(dataset, {.quantities = {"w*T"}}), "--location");
        QCOMPARE(csvOf(run(dataset, {.quantities = {"T", "w*T"}, .locations = {"w=ccf"}})),
                 "z,T,w*T\n0,,10\n0,10,\n1,,30\n1,20,\n2,,60\n");
    }

    void givesWallFacesFullOrHalfWeight()
    {
        const Dataset dataset{.variables = {arrayOf("u", {3}, {6, 0, 0})}};
        QCOMPARE(run(dataset, {.locations = {"u=fcc"}}).variables[0].values()[0], 2.0);
        QCOMPARE(run(dataset, {.locations = {"u=fcc"}, .walls = "half"}).variables[0].values()[0], 1.5);
    }

    void selectsAfterMovesAndBeforeMeans()
    {
        const Dataset dataset{.variables = {arrayOf("u", {4}, {1, 1, 1, 1}), arrayOf("T", {4}, {0, 2, 4, 10})}};
        const Result result = run(
            dataset, {.quantities = {"u*T", "T'T'"}, .locations = {"u=fcc"}, .periodic = "x", .select = {"x=0:2"}});
        QCOMPARE(csvOf(result), "u*T,T'T'\n3,1\n");
    }

    void keepsRubbishUnderAMaskOutOfTheVariance_data() { addDeviceRows(); }
    void keepsRubbishUnderAMaskOutOfTheVariance()
    {
        const Dataset dataset{
            .variables = {arrayOf("T", {5}, {1e9 + 1, 1e9 - 1, 1e30, 0, 1e30}), arrayOf("wet", {5}, {1, 1, 0, 0, 0})}};
        QCOMPARE(run(dataset, {.quantities = {"T'T'"}, .mask = "wet"}, currentDevice()).variables[0].values()[0], 1.0);
    }

    void readsEachFieldOnceInSmallSlabs()
    {
        Dataset demo = makeDemo();
        std::vector<std::shared_ptr<CountedSource>> sources;
        for (Variable& variable : demo.variables)
            variable.source = sources.emplace_back(std::make_shared<CountedSource>(variable.source));
        const Result result
            = run(demo, {.quantities = {"T", "u", "T'T'", "u'T'", "u'^3"}, .stats = "count", .memory = "2M"});
        QCOMPARE(result.at("count(T)").values()[5], 128.0 * 128);
        for (const auto& source : {sources[0], sources[1]}) {
            QCOMPARE(source->elements, 4 * 32 * 134 * 134);
            QCOMPARE_LT(source->largest * 4, 512 << 10);
        }
        QCOMPARE(sources[2]->elements, 0);
    }

    void givesTheSameBitsOnAnyNumberOfThreads()
    {
        const Dataset demo = makeDemo();
        QCOMPARE(csvOf(run(demo, {.quantities = {"tke"}, .over = "x,y,z", .threads = "1"})),
                 csvOf(run(demo, {.quantities = {"tke"}, .over = "x,y,z"})));
    }

    void devicesAgreeAndFindTheDemosKnownFlux()
    {
        DevicePool devices(testGpus);
        const std::vector<DeviceCheck> checks = checkDevices(devices);
        if (HALOCLINE_CUDA)
            QCOMPARE_GT(checks.size(), 4U);
        else
            QCOMPARE(checks.size(), 1U);
        for (const DeviceCheck& check : checks)
            QVERIFY2(check.passed(), fmt::format("{} on {}: {}", check.subject, check.device, check.details()).c_str());
    }

    void benchmarksComputeTheRightThing_data() { addDeviceRows(); }
    void benchmarksComputeTheRightThing()
    {
        for (const BenchWorkload& workload : benchWorkloads()) {
            const Trial trial = workload.prepare(16);
            Result result = run(trial.dataset, trial.request, currentDevice());
            QVERIFY2(trial.error(result) <= trial.tolerance,
                     fmt::format("{}: {}", workload.id, trial.error(result)).c_str());
            std::erase_if(result.variables, [](const Variable& each) { return isComplex(each.source->type()); });
            for (Variable& variable : result.variables) {
                Values wrong = variable.values();
                std::ranges::transform(wrong, wrong.begin(), [](double value) { return 1.01 * value; });
                variable.source = memorySource(wrong, variable.shape());
            }
            QCOMPARE_GT(trial.error(result), trial.tolerance);
        }
    }

    void namesTheCauseAndTheChoices()
    {
        const Dataset cube = smallCube();
        VERIFY_ERROR(run(cube, {.quantities = {"S"}}), "usage: cube has no field 'S'. Its fields are: T.");
        VERIFY_ERROR(run(cube, {.over = "depth"}), "usage: cube has no axis 'depth'. Its axes are: x, y, z.");
        VERIFY_ERROR(run(cube, {.halo = "2"}), "usage: A halo of 2:2 leaves nothing of axis z, which has 3");
        VERIFY_ERROR(run(cube, {.halo = "-1"}), "usage: --halo -1 is not understood");
        VERIFY_ERROR(run(cube, {.halo = "x=9223372036854775807"}), "leaves nothing");
        VERIFY_ERROR(run(cube, {.select = {"z=3"}}), "indices 0 to 2");
        VERIFY_ERROR(run(cube, {.select = {"z=@5:@9"}}), "leaves nothing");
        VERIFY_ERROR(run(cube, {.select = {"z=1.5"}}), "not understood");
        VERIFY_ERROR(run(cube, {.stats = "median"}), "std, min, max, count");
        VERIFY_ERROR(run(cube, {.quantities = {"T'"}, .over = "none"}), "--primes-about");
        VERIFY_ERROR(run(cube, {}, "gpu"), "usage: --device gpu is unknown");
        VERIFY_ERROR(run(cube, {}, "cuda:77"), "Device cuda:77 is not available");
    }

    void stopsWhenCancelled()
    {
        std::stop_source stop;
        DevicePool devices;
        std::vector<double> seen;
        const auto progress = [&](double fraction) {
            seen.push_back(fraction);
            if (seen.size() == 3)
                stop.request_stop();
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, analyse(makeDemo(), {.quantities = {"T"}, .memory = "1M"}, devices,
                                                    {stop.get_token(), progress}));
        QCOMPARE(seen.size(), 3U);
        QVERIFY(seen[0] < seen[1] && seen[1] < seen[2] && seen[2] < 1);
    }

    void workerRunsOnlyTheNewestTask()
    {
        std::latch started(1);
        std::latch queued(1);
        std::latch finished(1);
        Names ran;
        Worker worker;
        worker.submit([&](const std::stop_token& stop) {
            started.count_down();
            queued.wait();
            ran.emplace_back(stop.stop_requested() ? "stopped" : "not stopped");
        });
        started.wait();
        worker.submit([&](const std::stop_token&) { ran.emplace_back("superseded"); });
        worker.submit([&](const std::stop_token& stop) {
            ran.emplace_back(stop.stop_requested() ? "stopped" : "newest");
            finished.count_down();
        });
        queued.count_down();
        finished.wait();
        QCOMPARE(join(ran), "stopped, newest");
    }

    void opensARecipeOfVersionOne()
    {
        const std::string text = readFile(HALOCLINE_SOURCE_DIR "/tests/analysis/recipe_version_1.json");
        const Recipe expected{
            {.files = {"/no/run/les.nc"}, .quantities = {"T", "w'T'"}, .halo = "3", .select = {"time=-1"}},
            {{"title", "Flux"}}};
        QVERIFY(parseRecipe(text, "/no/paper", "r.json") == expected);
        VERIFY_CONTAINS(recipeText(expected, "/no/paper"), "\"../run/les.nc\"");
        QVERIFY(parseRecipe(recipeText(expected, "/no/paper"), "/no/paper", "r.json") == expected);
        QCOMPARE(commandLine(expected),
                 "halocline profile /no/run/les.nc -v T -v \"w'T'\" --halo 3 --select time=-1 --title Flux");
    }

    void refusesADamagedOrNewerRecipe()
    {
        const std::string start = "{\"format\": \"halocline-recipe\", \"version\": ";
        VERIFY_ERROR(parseRecipe(start + "3}", "", "r.json"), "format version 3");
        VERIFY_ERROR(parseRecipe(start + "4294967297}", "", "r.json"), "format version 4294967297");
        VERIFY_ERROR(parseRecipe(start + "1e80}", "", "r.json"), "format version 1e+80");
        VERIFY_ERROR(parseRecipe(start, "", "r.json"), "r.json is damaged");
        VERIFY_ERROR(parseRecipe("[1]", "", "r.json"), "not a Halocline recipe");
        VERIFY_ERROR(parseRecipe(std::string(100000, '['), "", "r.json"), "nests deeper");
        VERIFY_ERROR(parseRecipe(start + "1, \"analysis\": \"profile\", \"files\": [], \"options\": {\"hallo\": 1}}",
                                 "", "r.json"),
                     "'hallo' is no option");
    }
};

HALOCLINE_SUITE(Profile)
#include "tst_profile.moc"
