#include "compute/io/arrays/gzip.h"
#include "compute/io/formats/nifti.h"
#include "compute/io/formats/nifti_header.h"
#include "compute/io/formats/open.h"
#include "compute/io/join/stack.h"
#include "compute/io/write/array_writers.h"
#include "compute/statistics/joining.h"
#include "compute/statistics/predictor.h"
#include "tests/support/pain_studies.h"
#include "tests/support/sample_writers.h"

using namespace halocline;
using namespace halocline::test;

namespace {

Dataset stackOf(const Names& files)
{
    std::vector<Dataset> images;
    for (const std::string& file : files)
        images.push_back(openFile(file));
    return stackSamples(images);
}

Result overAll(const std::string& path)
{
    const Dataset image = openFile(path);
    return run(image, {.over = image.variables[0].dims.size() == 4 ? "x,y,z,time" : "x,y,z", .stats = "min,max,count"});
}

} // namespace

class ImagingSamples : public QObject {
    Q_OBJECT

    Scratch m_scratch;

private slots:
    /// The pass marks are half a digit under what float64 input allows, or under 13.
    void nistSetsReachTheirPassMarks_data() { addDeviceRows(); }
    void nistSetsReachTheirPassMarks()
    {
        REQUIRE_SAMPLE(folder, "nist-anova/");
        const std::vector<std::tuple<std::string, double, double>> sets{{"SiRstv", 1.18046237440255, 12.5},
                                                                        {"AtmWtAg", 15.9467335677930, 9.7},
                                                                        {"SmLs01", 21, 12.5},
                                                                        {"SmLs02", 201, 12.5},
                                                                        {"SmLs03", 2001, 12.5},
                                                                        {"SmLs04", 21, 9.9},
                                                                        {"SmLs05", 201, 9.7},
                                                                        {"SmLs06", 2001, 9.7},
                                                                        {"SmLs07", 21, 3.9},
                                                                        {"SmLs08", 201, 3.7},
                                                                        {"SmLs09", 2001, 3.7}};
        for (const auto& [name, certified, digits] : sets) {
            const Names lines = split(trimmed(readFile(folder + name + ".dat")), "\n");
            std::vector<double> values;
            std::string groups;
            for (const std::string& line : std::span(lines).subspan(60)) {
                groups += split(line, " ").front() + "\n";
                values.push_back(parseNumber(split(line, " ").back()).value());
            }
            const Request request{.analysis = Analysis::Fmap, .groups = m_scratch.write("groups.csv", groups)};
            VERIFY_NEAR(run({.variables = {arrayOf("y", {std::ssize(values)}, values)}}, request, currentDevice())
                            .variables[0]
                            .values()[0],
                        certified, std::pow(10, -digits));
        }
    }

    void niftiFilesGiveTheirMeans()
    {
        REQUIRE_SAMPLE(folder, "imaging/");
        for (const auto& [file, mean] : {std::pair{"functional.nii", 3637.408513675239},
                                         {"resampled_anat_moved.nii", 8442.21906172476},
                                         {"example_nifti2.nii.gz", 450.963671875},
                                         {"avg152T1_LR_nifti.nii.gz", 82.89716151375593},
                                         {"avg152T1_RL_nifti.nii.gz", 82.89716151375593},
                                         {"air2.hdr.gz", 33.64839542537876},
                                         {"air2.img.gz", 33.64839542537876}})
            VERIFY_NEAR(overAll(folder + file).variables[0].values()[0], mean, 1e-13);
        VERIFY_NEAR(overAll(folder + "functional.nii").at("min(data)").values()[0], 629.826, 1e-6);
        QCOMPARE(overAll(folder + "resampled_anat_moved.nii").at("count(data)").values()[0], 17.0 * 21 * 3 - 153);
        QCOMPARE(openFile(folder + "air2.hdr.gz").geometry->orientation(), "AIR");
        QCOMPARE(openFile(folder + "functional.nii").geometry->orientation(), "LAS");
    }

    void mirroredImagesAreNeverCombined()
    {
        REQUIRE_SAMPLE(folder, "imaging/");
        VERIFY_ERROR(stackOf({folder + "avg152T1_LR_nifti.nii.gz", folder + "avg152T1_RL_nifti.nii.gz"}),
                     "avg152T1_RL_nifti.nii.gz is oriented RAS");
        VERIFY_ERROR(stackOf({folder + "air2.hdr.gz", folder + "resampled_anat_moved.nii"}), "is 17×21×3");
        const auto slice = [&](const char* file) {
            return run(openFile(folder + file), {.select = {"x=@-40"}, .over = "none"}).variables[0].values();
        };
        VERIFY_CLOSE(slice("avg152T1_LR_nifti.nii.gz"), slice("avg152T1_RL_nifti.nii.gz"), 0);
    }

    void matlabFilesCountFromTheFront()
    {
        REQUIRE_SAMPLE(folder, "imaging/");
        const Variable levelFive = run(openFile(folder + "test3dmatrix_7.4_GLNX86.mat"), {}).variables[0];
        VERIFY_CLOSE(levelFive.values(), {3.5, 9.5, 15.5, 21.5}, 0);
        const Dataset hdf = openFile(folder + "array_v73.mat");
        VERIFY_CLOSE(run(hdf, {.quantities = {"a2x2x2"}, .over = "none"}).variables[0].values(),
                     {1, 4, 3, 2, 1, 3, 2, 4}, 0);
        QVERIFY(!hdf.find("empty"));
    }

    void refusesWhatIsCutOrIsNoImage()
    {
        REQUIRE_SAMPLE(folder, "imaging/");
        VERIFY_ERROR(openFile(folder + "design.mat"), "FSL design matrix");
        VERIFY_ERROR(readSampleTable(folder + "design.mat", 3), "FSL design matrix");
        for (const char* name : {"functional.nii", "example_nifti2.nii.gz", "test3dmatrix_7.4_GLNX86.mat"}) {
            const std::string bytes = readFile(folder + name);
            VERIFY_ERROR(overAll(m_scratch.write(name, bytes.substr(0, bytes.size() - 20))), "cut short");
        }
    }

    void aSlopeOfZeroMeansUnscaled()
    {
        std::string bytes = NiftiHeader{.element = {'f', 8}, .shape = {2, 2, 1}}.bytes() + test::bytesOf(ramp(4));
        for (const float slope : {0.0F, std::nanf("")})
            QCOMPARE(overAll(m_scratch.write("s.nii", bytes.replace(112, 8, test::bytesOf(std::vector{slope, 5.0F}))))
                         .variables[0]
                         .values()[0],
                     1.5);
    }

    void theEmptyRoomIsNoGroup()
    {
        REQUIRE_SAMPLE(path, "imaging/participants.tsv");
        const SampleTable table = readSampleTable(path, 17);
        const Grouping sex = Grouping::of("sex", table.column(table.find("sex")));
        QCOMPARE(join(sex.labels), "F, M");
        QCOMPARE(sex.groupOf.at(16), -1);
    }

    void painStudiesGiveTheirListedValues_data() { addDeviceRows(); }
    void painStudiesGiveTheirListedValues()
    {
        REQUIRE_SAMPLE(folder, "imaging/pain21");
        const Dataset stack = stackOf(painFiles(folder));
        Request request{.analysis = Analysis::Fmap, .groups = m_scratch.write("pain.csv", painTable())};
        const Result result = run(stack, request, currentDevice());
        const Values& f = result.at("F").values();
        VERIFY_CLOSE(std::vector{f[91], f[0], f[741], std::reduce(f.begin(), f.end()) / 1000},
                     {11.9646603672, 4.12094576316, 3.78908501888, 1.58592042323}, 1e-11);
        VERIFY_NEAR(result.at("p").values()[91], 0.00262878, 2e-6);
        VERIFY_NEAR(std::ranges::min(result.at("q").values()), 0.504729, 1e-6);
        QCOMPARE(std::ranges::count_if(result.at("p").values(), [](double p) { return p < 0.05; }), 60);
        request.permutations = "300";
        VERIFY_CLOSE(run(stack, request, currentDevice()).at("p_fwe").values(),
                     run(stack, request).at("p_fwe").values(), 0);
        request.welch = true;
        VERIFY_NEAR(std::ranges::max(run(stack, request, currentDevice()).at("F").values()), 11.9863255789, 1e-11);
    }

    /// The stand-in would take many minutes over 352,716 labellings, so this runs on the CPU and on real GPUs.
    void painStudiesGiveTheExactFamilyWiseP()
    {
        REQUIRE_SAMPLE(folder, "imaging/pain21");
        DevicePool devices;
        for (const Device* device : devices.all()) {
            const Request request{.analysis = Analysis::Fmap,
                                  .groups = m_scratch.write("pain.csv", painTable()),
                                  .permutations = "400000",
                                  .device = device->info().id};
            QCOMPARE(analyse(stackOf(painFiles(folder)), request, devices).at("p_fwe").values()[91] * 352716, 42854.0);
        }
    }

    void niftiOutputKeepsTheGeometryOfASelection()
    {
        REQUIRE_SAMPLE(folder, "imaging/pain21");
        const Dataset stack = stackOf(painFiles(folder));
        const Result result = run(
            stack,
            {.analysis = Analysis::Fmap, .select = {"x=1:4,y=9"}, .groups = m_scratch.write("pain.csv", painTable())});
        OutputFile file(m_scratch / "F.nii.gz");
        writeNifti(result, result.variables[0], file);
        file.commit();
        const NiftiHeader header = NiftiHeader::parse(readInflated(m_scratch / "F.nii.gz"));
        QCOMPARE(header.shape, (Shape{3, 1, 10}));
        QCOMPARE(fmt::format("{} {} {}", header.intent, header.intentParameters[0], header.intentParameters[1]),
                 "4 1 19");
        const std::vector<Dimension>& dims = stack.variables[0].dims;
        const Names peak{fmt::format("x=@{},y=@{},z=0", dims[3].nodes[1], dims[2].nodes[9])};
        const Result read = run(openFile(m_scratch / "F.nii.gz"), {.select = peak});
        VERIFY_NEAR(read.variables[0].values()[0], 11.9646603672, 1e-11);
        QVERIFY(read.warnings.empty());
    }

    void bedAndRawHoldTheSameGenotypes()
    {
        REQUIRE_SAMPLE(folder, "imaging/plink/");
        const SampleTable bed = readSampleTable(folder + "example.bed", 50);
        const SampleTable raw = readSampleTable(folder + "example.raw", 50);
        QCOMPARE(bed.headings, raw.headings);
        Index missing = 0;
        for (Index column = 6; column < 1006; ++column) {
            QCOMPARE(bed.column(column), raw.column(column));
            missing += std::ranges::count(bed.column(column), "NA");
        }
        QCOMPARE(missing, 975);
        std::vector<double> values = ramp(Index{50} * 30);
        std::ranges::transform(values, values.begin(), [](double i) { return std::sin(i * i); });
        const Dataset dataset{.variables = {arrayOf("y", {50, 30}, values)}};
        const Result all = run(dataset, {.analysis = Analysis::Fmap, .groups = folder + "example.bed"});
        const std::string snp = all.at("best").labels.at(static_cast<std::size_t>(all.at("best").values()[7]));
        VERIFY_NEAR(run(dataset, {.analysis = Analysis::Fmap, .groups = folder + "example.raw", .columns = {snp}})
                        .variables[0]
                        .values()[7],
                    all.variables[0].values()[7], 1e-11);
        QCOMPARE(all.report.peaks->variables[0].values().size(), 1000U);
        const Names locus = split(split(readFile(folder + "example.bim"), "\n").at(999), "\t");
        QVERIFY(csvOf(*all.report.peaks).ends_with(fmt::format(",{},{}\n", locus[0], locus[3])));
    }
};

HALOCLINE_SUITE(ImagingSamples)
#include "tst_imaging_samples.moc"
