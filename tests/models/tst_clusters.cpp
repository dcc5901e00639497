#include "compute/core/random.h"
#include "compute/io/formats/nifti_header.h"
#include "compute/io/formats/open.h"
#include "compute/service/outputs.h"
#include "compute/service/service.h"
#include "tests/support/model_requests.h"
#include "tests/support/plain_models.h"
#include "tests/support/sample_writers.h"

using namespace halocline;
using namespace halocline::test;

class Clusters : public QObject {
    Q_OBJECT

    const Values m_values = valuesIn(modelAnswers()["images"]);
    const Dataset m_images{.variables = {arrayOf("y", {8, 5, 6, 7}, m_values)}};

    /// Voxels of 2 × 2 × 3 mm, turned about z.
    static constexpr ImageGeometry::Affine oblique{{{1.2, -1.6, 0, 10}, {1.6, 1.2, 0, -20}, {0, 0, 3, 5}}};

    static std::string writeImage(const Scratch& scratch, const std::string& name, const Shape& fastestFirst,
                                  const ImageGeometry::Affine& affine, const Values& values)
    {
        const NiftiHeader header{.element = {'f', 8},
                                 .shape = fastestFirst,
                                 .geometry
                                 = {.sformCode = 1, .units = 2, .pixdim = {1, 2, 2, 3, 1, 1, 1, 1}, .sform = affine}};
        return scratch.write(name, header.bytes() + bytesOf(values));
    }

private slots:
    void matchTheTfcePackageAndScipy()
    {
        for (const nlohmann::json& answer : modelAnswers()["clusters"]) {
            const Result result = fmapOf(
                m_images, "",
                {{"model", "1"}, {"tfce", "on"}, {"cluster", "p<0.2"}, {"connectivity", answer["connectivity"]}});
            VERIFY_CLOSE(result.at("tfce").values(), valuesIn(answer["tfce"]), 1e-6);
            VERIFY_CLOSE(result.at("cluster").values(), valuesIn(answer["cluster"]), 0);
        }
    }

    void matchFloodFillsOnAnyLattice_data() { addSeedRows(60, 0); }
    void matchFloodFillsOnAnyLattice()
    {
        QFETCH(int, seed);
        Random random(seed);
        PlainLattice lattice{.connectivity = std::array{6, 18, 26}[seed / 3 % 3]};
        Names periodic;
        for (int axis = seed % 3; axis >= 0; --axis) {
            lattice.shape.push_back(1 + random.below(std::array{40, 10, 5}[seed % 3]));
            lattice.wraps.push_back(random.below(2) == 0);
            if (lattice.wraps.back())
                periodic.emplace_back(1, "xyz"[axis]);
        }
        Values values(5 * product(lattice.shape));
        // Few values, so that scores tie.
        std::ranges::generate(values,
                              [&] { return random.below(12) == 0 ? gap : static_cast<double>(random.below(6)) - 2.3; });
        const Result result = fmapOf({.variables = {arrayOf("y", inFrontOf(5, lattice.shape), values)}}, "",
                                     {{"model", "1"},
                                      {"tfce", "on"},
                                      {"cluster", "score>0.7"},
                                      {"periodic", join(periodic, ",")},
                                      {"connectivity", std::to_string(lattice.connectivity)}});
        const Values scores = result.at("score").values();
        VERIFY_CLOSE(result.at("tfce").values(), lattice.tfce(scores), 1e-12);
        VERIFY_CLOSE(result.at("cluster").values(), lattice.clusterSizes(scores, 0.7), 0);
    }

    void areTheSameInEitherStorageOrder()
    {
        Values transposed;
        forEachIndex({7, 6, 5, 8},
                     [&](const Shape& i) { transposed.push_back(m_values[offsetOf(i, {1, 7, 42, 210})]); });
        Dataset fortran = m_images;
        fortran.variables[0].source = memorySource(transposed, {7, 6, 5, 8});
        fortran.variables[0].columnMajor = true;
        for (const char* smooth : {"", "2"}) {
            const OptionTexts options{{"model", "1"},    {"tfce", "on"},         {"cluster", "t>1.5"}, {"tail", "less"},
                                      {"periodic", "z"}, {"permutations", "50"}, {"smooth", smooth}};
            const Result result = fmapOf(fortran, "", options);
            QCOMPARE_LT(largestDifference(result, fmapOf(m_images, "", options)), 1e-12);
            QCOMPARE(std::ranges::max(result.at("tfce").values()), 0.0);
        }
    }

    void smoothingInsideTheMeanImageMatchesScipy_data() { addDeviceRows(); }
    void smoothingInsideTheMeanImageMatchesScipy()
    {
        const Result result
            = fmapOf(m_images, "", {{"model", "1"}, {"smooth", "2.5"}, {"mask", "mean(y) > -1"}, {"periodic", "x"}},
                     currentDevice());
        VERIFY_CLOSE(result.at("t").values(), valuesIn(modelAnswers()["smoothed_t"]), 1e-10);
        VERIFY_CONTAINS(join(result.notes), "the mean image");
    }

    void aMaskThatComparesWithAMeanKeepsItsMeaning()
    {
        const Result usual = fmapOf(m_images, "", {{"model", "1"}, {"mask", "y > mean(y)"}});
        const Result named = fmapOf(m_images, "", {{"model", "1"}, {"mask", "y > mean(y)"}, {"primes-about", "x,y"}});
        VERIFY_CLOSE(usual.at("t").values(), named.at("t").values(), 1e-12);
    }

    void tablesGiveWorldCoordinatesAndIndices()
    {
        const Scratch scratch;
        const Request request{.analysis = Analysis::Fmap,
                              .files = {writeImage(scratch, "all.nii", {7, 6, 5, 8}, oblique, m_values)},
                              .select = {"x=1:"},
                              .model = "1",
                              .permutations = "256",
                              .cluster = "p<0.05"};
        const Result result = Service().run(request);
        const Values t = fmapOf(m_images, "", {{"model", "1"}}).at("t").values();
        for (const Dataset& table : {*result.report.peaks, *result.report.clusters}) {
            const auto first = [&](const char* name) { return table.at(name).values().at(0); };
            VERIFY_NEAR(first("t"), t[std::lround(first("i") + 7 * first("j") + 42 * first("k"))], 1e-12);
            VERIFY_CLOSE(Values{first("x"), first("y"), first("z")},
                         {10 + 1.2 * first("i") - 1.6 * first("j"), -20 + 1.6 * first("i") + 1.2 * first("j"),
                          5 + 3 * first("k")},
                         1e-6);
        }
        const Dataset& clusters = *result.report.clusters;
        VERIFY_NEAR(clusters.at("volume").values()[0], 12 * std::ranges::max(result.at("cluster").values()), 1e-6);
        QVERIFY(csvOf(clusters).starts_with("cluster,size,volume,p_cluster,x,y,z,t,"));

        writeOutputs({{scratch / "out_{map}.nii.gz"}, scratch / "peaks.csv"}, result,
                     {request, {{"threshold", "t<-2.5"}}});
        const Values peaks = result.report.peaks->at("t").values();
        QCOMPARE(std::ranges::count(readFile(scratch / "peaks.csv"), '\n') - 1,
                 std::ranges::count_if(peaks, [](double own) { return own < -2.5; }));
        for (const char* name : {"t", "p_cluster", "mean"})
            VERIFY_CLOSE(openFile(scratch / fmt::format("out_{}.nii.gz", name)).variables[0].values(),
                         result.at(name).values(), 0);
        QVERIFY(contains(scratch.files(), "out_thresholded.nii.gz"));
    }

    void anUnderlayIsResampledAndTestsNothingAgain()
    {
        const Scratch scratch;
        // A ramp in the world, on a finer and upright grid, whose x runs the other way.
        Values ramp;
        forEachIndex({20, 40, 40}, [&](const Shape& i) {
            ramp.push_back(static_cast<double>((30 - i[2]) + 2 * (i[1] - 30) + 3 * i[0]));
        });
        const std::string anatomy
            = writeImage(scratch, "t1.nii", {40, 40, 20}, {{{-1, 0, 0, 30}, {0, 1, 0, -30}, {0, 0, 1, 0}}}, ramp);
        Request request{.analysis = Analysis::Fmap,
                        .files = {writeImage(scratch, "all.nii", {7, 6, 5, 8}, oblique, m_values)},
                        .model = "1",
                        .permutations = "20"};
        Service service;
        service.expectManyRequests();
        const Result plain = service.run(request);
        request.underlay = anatomy;
        const Result over = service.run(request);
        QCOMPARE(over.at("p_fwe").source, plain.at("p_fwe").source);
        Values expected;
        for (Index voxel = 0; voxel < 210; ++voxel) {
            const auto [x, y, z] = over.report.places.inWorld(voxel);
            expected.push_back(x + 2 * y + 3 * z);
        }
        VERIFY_CLOSE(over.at("underlay").values(), expected, 1e-4);
        QCOMPARE(largestDifference(Service().run(request), over), 0.0);
        request.underlay
            = writeImage(scratch, "far.nii", {40, 40, 20}, {{{1, 0, 0, 900}, {0, 1, 0, 0}, {0, 0, 1, 0}}}, ramp);
        VERIFY_ERROR(service.run(request), "has no value at any voxel");
    }

    void anEnsembleIsGroupedByATextCoordinate()
    {
        const Scratch scratch;
        const std::string path = NetcdfSample{.dimensions = {{"time", 1}, {"member", 4}, {"x", 1}},
                                              .arrays = {{"tas", {"time", "member", "x"}, {1, 5, 3, 9}}}}
                                     .write(scratch / "ensemble.nc");
        int file = 0;
        int id = 0;
        const int member = 1;
        std::array texts{"ctl", "ssp585", "ctl", "ssp585"};
        QCOMPARE(nc_open(path.c_str(), NC_WRITE, &file) + nc_def_var(file, "experiment", NC_STRING, 1, &member, &id),
                 0);
        QCOMPARE(nc_put_var_string(file, id, texts.data()), 0);
        QCOMPARE(nc_close(file), 0);
        const Result result = fmapOf(openFile(path), "", {{"column", "experiment"}, {"contrast", "ssp585 - ctl"}});
        VERIFY_CLOSE(result.at("effect").values(), {5}, 1e-15);
    }

    void refuseMapsWithoutNeighbours()
    {
        VERIFY_ERROR(fmapOf(m_images, "", {{"model", "1"}, {"tfce", "on"}, {"select", "x=1,4"}}), "are a list");
        VERIFY_ERROR(
            fmapOf({.variables = {arrayOf("y", {3, 2, 2, 2, 2}, ramp(48))}}, "", {{"model", "1"}, {"tfce", "on"}}),
            "up to three axes");
        VERIFY_ERROR(fmapOf(m_images, "", {{"model", "1"}, {"cluster", "q<0.05"}}), "is not understood");
    }
};

HALOCLINE_SUITE(Clusters)
#include "tst_clusters.moc"
