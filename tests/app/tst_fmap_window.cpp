#include "compute/io/arrays/gzip.h"
#include "compute/io/formats/nifti_header.h"
#include "compute/io/formats/open.h"
#include "tests/app/window_driver.h"
#include "tests/support/pain_studies.h"

using namespace halocline;
using namespace halocline::test;

namespace {

Index colouredVoxels(const HeatMap& map)
{
    return std::ranges::count_if(map.values, [](double value) { return !std::isnan(value); });
}

} // namespace

class FmapWindow : public WindowSuite {
    Q_OBJECT

    Scratch m_scratch;

private slots:
    void goesFromFilesAndTableToAThresholdedMapAndNifti()
    {
        REQUIRE_SAMPLE(folder, "imaging/pain21");
        WindowDriver driver;
        driver.open(painFiles(folder));
        driver.type("groups", m_scratch.write("pain.csv", painTable() + "pain_99_t,SPM\n").c_str());
        driver.choose("use of software", "2 groups");
        VERIFY_CONTAINS(driver.label("groupPreview"), "FSL: 11, SPM: 10");
        VERIFY_CONTAINS(driver.label("groupPreview"), "pain_99_t (line 23)");
        driver.click("run");

        QCOMPARE(driver.window.page().view()->plots().size(), 3U);
        QCOMPARE(driver.plot(2).panel().leftMark + driver.plot(2).panel().rightMark, "LR");
        QCOMPARE(colouredVoxels(*driver.plot(2).panel().map), 100);
        QCOMPARE(driver.find<QTableWidget>("peaks").item(0, 3)->text(), "11.96");
        QCOMPARE(driver.find<FigureView>("groupValues").plots().at(0)->panel().curves.at(0).y.size(), 11U);
        driver.choose("threshold", "p<0.05");
        driver.wait();
        const Values& p = driver.window.page().result()->at("p").values();
        const HeatMap& slice = *driver.plot(2).panel().map;
        QCOMPARE(colouredVoxels(slice),
                 std::count_if(p.begin(), p.begin() + 100, [](double value) { return value < 0.05; }));
        // The files run from right to left, and the slice from left to right.
        VERIFY_NEAR(slice.values.at(9 * 10 + 8), 11.9646603672, 1e-10);

        QTest::qWait(50);
        const std::string before = driver.plot(0).panel().title;
        QTest::mouseClick(driver.plot(2).canvas(), Qt::LeftButton);
        driver.wait();
        QVERIFY(driver.plot(0).panel().title != before);
        driver.click("compare");
        if (HALOCLINE_CUDA)
            QCOMPARE_LT(parseNumber(driver.find<QTableWidget>("timings").item(2, 8)->text().toStdString()).value(),
                        1e-12);

        for (const char* name : {"F.nii.gz", "F.png", "F.svg", "F.pdf", "F.csv", "F.nc", "F.npy"})
            driver.window.exportTo((m_scratch / name).c_str());
        QCOMPARE(m_scratch.files().size(), 8U);
        const Dataset written = openFile(m_scratch / "F.nii.gz");
        QVERIFY(written.geometry->sameGridAs(*openFile(painFiles(folder)[0]).geometry));
        VERIFY_NEAR(written.variables[0].source->readDoubles({{0, 1}, {9, 10}, {1, 2}})[0], 11.9646603672, 1e-10);
        VERIFY_NEAR(run(openFile(m_scratch / "F.npy"), {.select = {"z=1,y=9,x=0"}}).variables[0].values()[0],
                    11.9646603672, 1e-10);
        QCOMPARE(NiftiHeader::parse(readInflated(m_scratch / "F.nii.gz")).intent, 4);
    }

    void exportsTheCorrectedMapAndItsPeaks()
    {
        const Scratch scratch;
        WindowDriver driver;
        driver.open({});
        driver.showTab(Analysis::Fmap);
        QVERIFY(driver.find<QComboBox>("use x").isHidden());
        driver.tickOnly({"sst"});
        driver.click("run");
        driver.window.exportTo((scratch / "F.npy").c_str(), "thresholded");
        VERIFY_CONTAINS(driver.label("message"), "A thresholded map needs");
        QVERIFY(scratch.files().empty());
        driver.choose("threshold", "p_fwe<0.05");
        VERIFY_CONTAINS(driver.label("warnings"), "“Permutations”</a>.");
        driver.type("permutations", "99");
        driver.click("run");
        const Values& p = driver.window.page().result()->at("p_fwe").values();
        const auto passing = std::ranges::count_if(p, [](double value) { return value < 0.05; });
        QCOMPARE_GT(passing, 0);
        VERIFY_CONTAINS(driver.label("notes"), fmt::format("{} of 16384 voxels pass", passing));

        QTimer acceptMap;
        connect(&acceptMap, &QTimer::timeout, [] {
            if (auto* dialog = qobject_cast<QInputDialog*>(QApplication::activeModalWidget()))
                dialog->accept();
        });
        acceptMap.start(20);
        WindowDriver::answerDialog(scratch / "F.nii.gz");
        driver.trigger("Export…");
        QCOMPARE(run(openFile(scratch / "F.nii.gz"), {.stats = "count"}).variables[1].values(),
                 Values{static_cast<double>(passing)});
        WindowDriver::answerDialog(scratch / "peaks.csv");
        driver.trigger("Export Peaks…");
        VERIFY_CONTAINS(readFile(scratch / "peaks.csv"), "peak,x,y,F,p,q,df1,df2,eta2,p_fwe,score\n1,");
    }

    void picksAContrastAndExportsAMontageOfItsClusters()
    {
        REQUIRE_SAMPLE(folder, "imaging/pain21");
        const Scratch scratch;
        WindowDriver driver;
        driver.open(painFiles(folder));
        driver.choose("pickedTest", "t of the mean");
        QCOMPARE(driver.find<FigureView>("designMatrix").plots().at(0)->panel().x.categories, Names{"mean"});
        driver.type("groups", scratch.write("pain.csv", painTable()).c_str());
        driver.choose("use of software", "2 groups");
        driver.choose("pickedTest", "t of SPM − FSL");
        driver.choose("cluster", "p<0.01");
        driver.choose("permutations", "1000");
        driver.click("run");
        const std::shared_ptr<const Result> result = driver.window.page().result();
        QCOMPARE(driver.find<QTableWidget>("clusters").item(0, 0)->text().toDouble(),
                 std::ranges::max(result->at("cluster").values()));
        const auto perPixel = [&](std::size_t panel) {
            return driver.plot(panel).axisInterval(QwtAxis::XBottom).width() / driver.plot(panel).canvas()->width();
        };
        VERIFY_NEAR(perPixel(0), perPixel(2), 1e-9);
        const PanelPlot& samples = *driver.find<FigureView>("groupValues").plots().at(0);
        const Curve& dots = samples.panel().curves.at(2);
        VERIFY_CONTAINS(samples.readout({dots.x[0], dots.y[0]}).toStdString(), "pain_01_t.nii.gz");

        driver.type("underlay", painFiles(folder)[3].c_str());
        driver.choose("show", "effect");
        driver.choose("slices", "z");
        driver.wait();
        QVERIFY(driver.window.page().result()->find("underlay"));
        QCOMPARE(driver.window.page().result()->at("p_cluster").source, result->at("p_cluster").source);
        QCOMPARE(driver.window.page().view()->plots().size(), 8U);
        QCOMPARE(driver.plot(7).panel().map->scale.name, "effect");
        driver.window.exportTo((scratch / "montage.svg").c_str());
        VERIFY_CONTAINS(readFile(scratch / "montage.svg"), "z = ");
        WindowDriver::answerDialog(scratch / "clusters.csv");
        driver.trigger("Export Clusters…");
        VERIFY_CONTAINS(readFile(scratch / "clusters.csv"), "cluster,size,volume,p_cluster,x,y,z,t,");
    }

    void drawsHistogramsOfTheDemo()
    {
        WindowDriver driver;
        driver.open({});
        driver.showTab(Analysis::Histogram);
        driver.tickOnly({"w"});
        driver.type("mean-of", "T'");
        driver.click("run");
        QCOMPARE(driver.window.page().view()->plots().size(), 2U);
        const Curve& steps = driver.plot(1).panel().curves.at(0);
        VERIFY_NEAR(std::reduce(steps.y.begin(), steps.y.end()) / 2 * (steps.x[1] - steps.x[0]), 1, 1e-12);
        driver.tickOnly({"w", "u"});
        driver.click("run");
        QCOMPARE(driver.plot(1).panel().map.value().values.size(), 1600U);
    }
};

HALOCLINE_SUITE(FmapWindow)
#include "tst_fmap_window.moc"
