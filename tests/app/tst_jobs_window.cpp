#include "tests/app/baselines.h"
#include "tests/app/example_answers.h"
#include "tests/app/program.h"
#include "tests/app/window_driver.h"

using namespace halocline;
using namespace halocline::test;

/// The jobs of docs/examples.md and a cluster map, with nothing typed but formulas, labels and plain numbers. Each
/// prints how many actions it took. HALOCLINE_SCREENSHOTS names a folder for pictures of the window.
class JobsWindow : public WindowSuite {
    Q_OBJECT
    Scratch m_scratch;

    /// Exports the figure, and compares it with its baseline, and with what `run` draws from its recipe.
    QString finish(WindowDriver& driver, const QString& job)
    {
        driver.wait();
        if (const QString folder = qEnvironmentVariable("HALOCLINE_SCREENSHOTS"); !folder.isEmpty())
            driver.window.screen()->grabWindow(driver.window.winId()).save(folder + "/" + job + ".png");
        const std::string figure = m_scratch / (job.toStdString() + ".png");
        WindowDriver::answerDialog(figure);
        driver.click("export");
        qInfo("%s: %d actions", qPrintable(job), ++driver.actions);
        const QImage drawn(figure.c_str());
        const Outcome replay = shell("halocline run " + figure + " -o again.png", m_scratch);
        const QImage again((m_scratch / "again.png").c_str());
        if (replay.status != 0 || again.size() != drawn.size() || shareThatDiffers(drawn, again) > mostDiffering)
            return QString::fromStdString("Its recipe gives another figure. " + driver.label("message")
                                          + replay.errors);
        return changeFromBaseline(drawn.scaled(drawn.size() / 2, Qt::IgnoreAspectRatio, Qt::SmoothTransformation), job);
    }

    std::string faultsInTable(WindowDriver& driver, const std::string& name) const
    {
        driver.wait();
        driver.window.exportTo((m_scratch / name).c_str());
        return driver.label("message") + faultsInExamples(m_scratch, name);
    }

    static void setLevels(WindowDriver& driver, const QString& option, const QStringList& numbers)
    {
        for (qsizetype part = 0; part < numbers.size(); ++part)
            driver.type(option + QStringList{" from", " to", " step"}[part], numbers[part]);
    }

    static void unfoldMore(WindowDriver& driver)
    {
        ++driver.actions;
        driver.find<QWidget>("layers").parentWidget()->parentWidget()->findChild<QToolButton*>("more")->click();
    }

    static void label(WindowDriver& driver, int panel, const QString& option, const QString& text)
    {
        driver.editFigure(1);
        auto& panels = driver.find<QComboBox>("editedPanel");
        if (panels.currentIndex() != panel)
            driver.choose("editedPanel", panels.itemText(panel));
        driver.type(option, text);
    }

private slots:
    void initTestCase()
    {
        QCOMPARE(shell("halocline demo -o calm.nc && halocline profile calm.nc -v 'u = 2*u' -v v -v 'w = 1.5*w' -v T "
                       "--over none -o windy.nc",
                       m_scratch)
                     .status,
                 0);
    }

    void twoRunsAndTheirDifference()
    {
        WindowDriver driver(noGpus);
        driver.open({m_scratch / "calm.nc"});
        WindowDriver::answerDialog(m_scratch / "windy.nc");
        driver.click("addRun");
        ++driver.actions;
        driver.type("formula", "w'T'");
        driver.tick("T");
        driver.tick("tke");
        driver.choose("use time", "average");
        unfoldMore(driver);
        driver.choose("primes-about", "x,y");
        QCOMPARE(faultsInTable(driver, "runs.csv"), "");
        driver.click("addToPage");
        driver.showTab(Analysis::Profile);
        driver.choose("minus", "Subtract calm");
        QCOMPARE(faultsInTable(driver, "difference.csv"), "");
        driver.click("addToPage");
        label(driver, 0, "xlabel", R"($\overline{w'T'}$ (°C m s$^{-1}$))");
        label(driver, 2, "xlabel", R"($\Delta\overline{w'T'}$ (°C m s$^{-1}$))");
        driver.closeDialog();
        QCOMPARE(finish(driver, "job-runs"), "");
    }

    void aBudgetAndTheMixedLayer()
    {
        WindowDriver driver(noGpus);
        driver.open({m_scratch / "calm.nc"}, Analysis::Profile);
        driver.type("formula", "nu [m2/s] = 1e-4");
        driver.tickOnly({"mld", "mld_N2"});
        QCOMPARE(faultsInTable(driver, "mld.csv"), "");
        driver.click("addToPage");
        driver.showTab(Analysis::Profile);
        driver.tickOnly(
            {"shear_production", "buoyancy_production", "turbulent_transport", "tke_dissipation", "tke_tendency"});
        driver.click("previous");
        driver.click("previous");
        QCOMPARE(faultsInTable(driver, "budget.csv"), "");
        driver.click("addToPage");
        driver.click("earlier");
        label(driver, 0, "xlabel", R"(Terms of $\partial k/\partial t$ (m$^2$ s$^{-3}$))");
        label(driver, 1, "ylabel", "Mixed-layer depth (m)");
        driver.editFigure(2);
        for (int row = 0;
             const char* name : {"shear", "buoyancy", "transport", "dissipation", "tendency", "by density", "by $N^2$"})
            driver.type(QString("curve name %1").arg(row++), name);
        driver.choose("curve style 4", "dashed");
        driver.closeDialog();
        QCOMPARE(finish(driver, "job-budget"), "");
    }

    void energySpectraAtThreeDepths()
    {
        REQUIRE_SAMPLE(roms, "ocean/roms_fjord_packed.nc");
        WindowDriver driver(noGpus);
        driver.open({roms}, Analysis::Spectrum);
        driver.tickOnly({"u", "v"});
        driver.slide("x", 14, 10);
        driver.slide("y", 9, 1);
        driver.choose("use time", "average");
        driver.choose("levels", "depth");
        setLevels(driver, "levels", {"2, 4, 8"});
        driver.click("energy");
        driver.choose("per", "km");
        QCOMPARE(faultsInTable(driver, "energy.csv"), "");
        QCOMPARE(finish(driver, "job-spectra"), "");
    }

    void profilesOnTrueHeightsAndDepths()
    {
        REQUIRE_SAMPLE(ocean, "ocean/");
        WindowDriver driver(noGpus);
        driver.open({ocean + "wrf_moving_nest.nc"}, Analysis::Profile);
        QCOMPARE(driver.window.request().quantities, Names{"temperature"});
        driver.pick("theta");
        driver.slide("time", 0, driver.find<QSlider>("timeSlider").maximum());
        setLevels(driver, "levels", {"100", "5000", "100"});
        QCOMPARE(faultsInTable(driver, "theta.csv"), "");
        driver.click("addToPage");
        driver.open({ocean + "roms_fjord_packed.nc"}, Analysis::Profile);
        driver.slide("time", 0, 23);
        driver.choose("levels", "depth");
        setLevels(driver, "levels", {"1", "60", "1"});
        QCOMPARE(faultsInTable(driver, "temp.csv"), "");
        driver.click("addToPage");
        label(driver, 0, "xlabel", R"($\theta$ (K))");
        label(driver, 1, "xlabel", "Temperature (°C)");
        driver.closeDialog();
        QCOMPARE(finish(driver, "job-levels"), "");
    }

    void aSectionBesideItsMap()
    {
        REQUIRE_SAMPLE(roms, "ocean/roms_fjord_packed.nc");
        WindowDriver driver(noGpus);
        driver.open({roms});
        driver.click("section");
        driver.drag(0, {5.662, 59.0268}, {5.6718, 59.0397});
        QCOMPARE(driver.window.page().analysis(), Analysis::Profile);
        // Its ends are the middles of the cells, which are 160 m wide.
        const std::vector<PathCorner> path = *driver.window.request().path;
        VERIFY_CLOSE(Values{path[0].x, path[0].y, path[1].x, path[1].y}, {5.662, 59.0268, 5.6718, 59.0397}, 0.002 / 59);
        QCOMPARE(driver.plot(0).panel().curves.at(0).style, Curve::Style::Ground);
        driver.choose("contours", "salt");
        driver.wait();
        driver.click("addToPage");
        driver.showTab(Analysis::Field);
        driver.choose("arrows", "u,v");
        driver.wait();
        auto* one = driver.find<QToolButton>("addToPage").menu();
        emit one->aboutToShow();
        one->actions()[0]->trigger();
        driver.actions += 2;
        driver.click("earlier");
        driver.editFigure(0);
        driver.choose("colours", "thermal");
        label(driver, 0, "panel-titles", "Surface");
        label(driver, 1, "panel-titles", "Section, with salinity");
        driver.closeDialog();
        QCOMPARE(driver.plot(0).panel().route.size(), 2U);
        QCOMPARE_LE(std::abs(driver.plot(0).canvas()->height() - driver.plot(1).canvas()->height()), 2);
        QCOMPARE(finish(driver, "job-section"), "");
    }

    void theLeadingEofs()
    {
        REQUIRE_SAMPLE(roms, "ocean/roms_fjord_packed.nc");
        WindowDriver driver(noGpus);
        driver.open({roms}, Analysis::Modes);
        driver.slide("z", 0, 34);
        driver.type("modes", "5");
        QCOMPARE(faultsInTable(driver, "eofs.csv"), "");
        QCOMPARE(finish(driver, "job-eofs"), "");
    }

    void heatContentAndOverturning()
    {
        REQUIRE_SAMPLE(run, "ocean/nemo_gyre");
        const std::string files = run + "/GYRE_1y_00010101_00011230_grid_";
        WindowDriver driver(noGpus);
        driver.open({files + "T.nc", files + "V.nc"}, Analysis::Profile);
        driver.type("formula", "heat = integral(heat_content, x, y)");
        driver.pick("heat = integral(heat_content, x, y)");
        QCOMPARE(faultsInTable(driver, "heat.csv"), "");
        driver.pick("overturning");
        driver.choose("use y", "keep");
        QCOMPARE(faultsInTable(driver, "in_depth.csv"), "");
        driver.click("addToPage");
        driver.showTab(Analysis::Profile);
        unfoldMore(driver);
        driver.choose("layers", "sigma0");
        setLevels(driver, "layers", {"24", "28", "0.2"});
        QCOMPARE(faultsInTable(driver, "in_density.csv"), "");
        driver.click("addToPage");
        driver.editFigure(0);
        driver.choose("colours", "balance");
        label(driver, 1, "ylabel", R"($\sigma_0$ (kg m$^{-3}$))");
        driver.closeDialog();
        QCOMPARE(finish(driver, "job-overturning"), "");
    }

    void aCorrectedClusterMapOverAnAnatomy()
    {
        REQUIRE_SAMPLE(imaging, "imaging/");
        const std::string anatomy = imaging + "avg152T1_RL_nifti.nii.gz";
        // Ten subjects, each with a patch that rises, a patch that falls, and noise of its own.
        Names subjects;
        for (int subject = 1; subject <= 10; ++subject) {
            const std::string contrast = fmt::format(
                "3*exp(-((x-40)^2 + (y+20)^2 + (z-14)^2)/300) - 3*exp(-((x+24)^2 + (y-36)^2 + (z-28)^2)/300) + "
                "sin(1e4*sin(12.9*x + 78.2*y + 37.7*z + {})) + 0*data",
                subject);
            QCOMPARE(
                shell(fmt::format(
                          "halocline profile {} -v 'c = {}' --mask 'data > 110' --select z=36:58 --over none -o {}",
                          anatomy, contrast, subjects.emplace_back(m_scratch / fmt::format("sub-{:02}.nii", subject))),
                      m_scratch)
                    .status,
                0);
        }
        WindowDriver driver(noGpus);
        driver.open(subjects);
        driver.choose("pickedTest", "t of the mean");
        driver.choose("cluster", "p<0.001");
        driver.choose("permutations", "1000");
        WindowDriver::answerDialog(anatomy);
        driver.find<QLineEdit>("underlay").actions()[0]->trigger();
        driver.actions += 2;
        driver.click("run");
        driver.choose("threshold", "p_cluster<0.05");
        driver.choose("slices", "z");
        QCOMPARE(finish(driver, "job-clusters"), "");
    }
};

HALOCLINE_SUITE(JobsWindow)
#include "tst_jobs_window.moc"
