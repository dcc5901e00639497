#include "compute/core/files.h"
#include "tests/app/program.h"
#include "tests/app/window_driver.h"
#include "tests/support/sample_writers.h"
#include "widgets/pages/composed_page.h"

using namespace halocline;
using namespace halocline::test;

/// Formulas, undo, the next run, files that grow, and recipes of all that is seen.
class WorkspaceWindow : public WindowSuite {
    Q_OBJECT
    Scratch m_scratch;
    std::string m_file = write("run.nc", 0, 2);

    /// T is `offset` + 8·n + 4·k + i, and ice is 1.
    std::string write(const std::string& name, double offset, Index times)
    {
        Values values = ramp(8 * times);
        std::ranges::for_each(values, [&](double& value) { value += offset; });
        const std::string written
            = NetcdfSample{{{"time", times}, {"z", 2}, {"x", 4}, {"nvertex", 3}},
                           {{"time", {"time"}, ramp(times), {{"units", "days since 2020-01-01"}}},
                            {"z", {"z"}, {-3, -1}, {{"units", "m"}}},
                            {"aice", {"time", "z", "x"}, Values(values.size(), 1), {{"long_name", "Sea ice area"}}},
                            {"T", {"time", "z", "x"}, values, {{"units", "K"}}}}}
                  .write(m_scratch / "written.nc");
        // In place, as another program would.
        std::ofstream(m_scratch / name, std::ios::binary) << readFile(written);
        return m_scratch / name;
    }

    void showLastProfile(WindowDriver& driver, const std::string& file)
    {
        driver.open({file}, Analysis::Profile);
        driver.slide("time", 0, 1);
    }

    static std::string table(WindowDriver& driver)
    {
        driver.wait();
        return driver.label("message") + csvOf(*driver.window.page().result());
    }

    static void press(WindowDriver& driver, const char* keys)
    {
        QTest::keySequence(driver.window.windowHandle(), QKeySequence(keys));
        driver.wait();
    }

private slots:
    void startsOnAFieldThatMattersAndHasOneChoiceForEveryTab()
    {
        WindowDriver driver(noGpus);
        driver.open({m_file});
        QCOMPARE(driver.window.page().analysis(), Analysis::Field);
        QCOMPARE(driver.plot(0).panel().map->scale.name, "T");
        QVERIFY(driver.find<QSpinBox>("halo low time").isHidden());
        driver.pick("aice");
        driver.showTab(Analysis::Profile);
        QCOMPARE(driver.window.page().result()->variables.at(0).name, "aice");
        driver.type("search", "sea ICE");
        QVERIFY(driver.find<QTreeWidget>("fields").findItems("T", Qt::MatchExactly)[0]->isHidden());
        QCOMPARE_GT(driver.window.page().view()->width() * driver.window.page().view()->height(), 1366 * 740 * 0.45);
    }

    void formulasAreRedefinedRenamedAndDeleted()
    {
        WindowDriver driver(noGpus);
        showLastProfile(driver, m_file);
        driver.type("formula", "theta = T + 30");
        driver.type("formula", "theta = T + 300");
        driver.type("formula", "2*theta");
        driver.tick("T");
        QCOMPARE(table(driver), "z,theta,2*theta\n-3,309.5,619\n-1,313.5,627\n");
        auto& fields = driver.find<QTreeWidget>("fields");
        fields.setCurrentItem(fields.topLevelItem(0));
        driver.click("editFormula");
        QCOMPARE(driver.find<QLineEdit>("formula").text(), "theta = T + 300");
        driver.type("formula", "warm = T + 1");
        QCOMPARE(table(driver), "z,warm,2*warm\n-3,10.5,21\n-1,14.5,29\n");
        fields.setCurrentItem(fields.topLevelItem(1));
        QTest::keyClick(&fields, Qt::Key_Delete);
        QCOMPARE(table(driver), "z,warm\n-3,10.5\n-1,14.5\n");
    }

    void undoesAndRedoesEveryKindOfSetting()
    {
        WindowDriver driver(noGpus);
        showLastProfile(driver, m_file);
        const auto seen = [&] { return recipeText(driver.window.recipe(), {}); };
        const std::vector<std::function<void()>> steps{[&] { driver.type("formula", "2*T"); },
                                                       [&] { driver.find<QSpinBox>("halo low x").stepUp(); },
                                                       [&] { driver.click("stats:std"); },
                                                       [&] { driver.click("pin"); },
                                                       [&] { driver.choose("view", "separate"); },
                                                       [&] { driver.type("mask", "T > 9"); },
                                                       [&] {
                                                           QWheelEvent wheel({50, 50}, {}, {}, {0, 240}, Qt::NoButton,
                                                                             {}, Qt::NoScrollPhase, false);
                                                           QApplication::sendEvent(driver.plot(0).canvas(), &wheel);
                                                       },
                                                       [&] { driver.click("addToPage"); }};
        Names states;
        for (const auto& step : steps) {
            QTest::qWait(500);
            states.push_back(seen());
            step();
            driver.wait();
            QVERIFY(seen() != states.back());
        }
        const std::string last = seen();
        for (const std::string& state : std::views::reverse(states)) {
            driver.click("undo");
            QCOMPARE(seen(), state);
        }
        QCOMPARE(table(driver), "z,T\n-3,9.5\n-1,13.5\n");
        for (std::size_t step = 0; step < steps.size(); ++step)
            driver.click("redo");
        QCOMPARE(seen(), last);
        QVERIFY(!driver.find<QToolButton>("redo").isEnabled());
    }

    void theNextRunKeepsTheChoicesAndAnotherModelDoesNot()
    {
        WindowDriver driver(noGpus);
        showLastProfile(driver, m_file);
        driver.type("formula", "twice = 2*T");
        driver.find<QSpinBox>("halo low x").stepUp();
        driver.open({write("next.nc", 100, 3)});
        QCOMPARE(table(driver), "z,T,twice\n-3,118,236\n-1,122,244\n");
        driver.open({m_scratch.write("line.npy", npyBytes("<f8", "4,", false, test::bytesOf(ramp(4))))});
        QCOMPARE(table(driver), "data\n1.5\n");
    }

    void aLabelStaysWithItsQuantity()
    {
        WindowDriver driver(noGpus);
        showLastProfile(driver, m_file);
        driver.editFigure(1);
        driver.type("xlabel", "Heat");
        driver.pick("aice");
        QCOMPARE(driver.plot(0).axisTitle(QwtAxis::XBottom).text(), "aice");
        driver.tick("T");
        driver.wait();
        QCOMPARE(driver.plot(0).panel().x.label + "|" + driver.plot(1).panel().x.label, "|Heat");
        driver.type("xlabel", QString("a long label ").repeated(9));
        driver.wait();
        QCOMPARE(driver.plot(0).canvas()->height(), driver.plot(1).canvas()->height());
        driver.editFigure(2);
        driver.find<QSpinBox>("curve panel 1").setValue(1);
        QCOMPARE(driver.window.page().view()->plots().size(), 1U);
        QCOMPARE(driver.plot(0).panel().curves.at(1).label.plain, "T (K)");
    }

    void reloadsAndFollowsAFileThatGrows()
    {
        WindowDriver driver(noGpus);
        showLastProfile(driver, write("growing.nc", 0, 2));
        write("growing.nc", 0, 3);
        driver.click("reload");
        QCOMPARE(table(driver), "z,T\n-3,17.5\n-1,21.5\n");
        QCOMPARE(driver.label("warnings"), "");
        driver.click("follow");
        write("growing.nc", 0, 4);
        QTRY_COMPARE_WITH_TIMEOUT(driver.label("time"), "2020-01-04 00:00  (4 of 4)", 30000);
        QCOMPARE(table(driver), "z,T\n-3,25.5\n-1,29.5\n");
    }

    void aRecipeHoldsRunsPinsZoomAndThePage()
    {
        Recipe saved;
        {
            WindowDriver driver(noGpus);
            showLastProfile(driver, m_file);
            driver.click("pin");
            WindowDriver::answerDialog(write("b.nc", 100, 2));
            driver.click("addRun");
            driver.find<QListWidget>("runs").item(0)->setText("control");
            driver.wait();
            QWheelEvent wheel({50, 50}, {}, {}, {0, 240}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
            QApplication::sendEvent(driver.plot(0).canvas(), &wheel);
            driver.window.exportTo((m_scratch / "curves.csv").c_str());
            driver.click("addToPage");
            WindowDriver::answerDialog(m_scratch / "all.json");
            driver.trigger("Save Recipe…");
            saved = driver.window.recipe();
        }
        QCOMPARE(readFile(m_scratch / "curves.csv"),
                 "run,z,T\n\"current, control\",-3,9.5\n\"current, control\",-1,13.5\n\"current, b\",-3,109.5\n"
                 "\"current, b\",-1,113.5\n\"pinned, time = 2020-01-02 00:00\",-3,9.5\n"
                 "\"pinned, time = 2020-01-02 00:00\",-1,13.5\n");
        QVERIFY(saved.figure.contains("zoom") && saved.pins.size() == 1 && saved.page.size() == 1);
        WindowDriver driver(noGpus);
        driver.open({m_scratch / "all.json"});
        QVERIFY(driver.window.showsComposedPage());
        QCOMPARE(recipeText(driver.window.recipe(), {}), recipeText(saved, {}));
        QCOMPARE(driver.plot(0).panel().curves.size(), 3U);
        QCOMPARE(shell("halocline run all.json -o page.svg", m_scratch).status, 0);
        VERIFY_CONTAINS(readFile(m_scratch / "page.svg"), ">control</text>");
        VERIFY_CONTAINS(shell("halocline run all.json", m_scratch).out, "\"(a), current, b\",-3,109.5");
    }

    void aRecipeHoldsThe3dView()
    {
        if (!hasDisplay())
            SKIP_WITHOUT("opengl", "The 3D view needs a display, such as Xvfb");
        const FigureSettings scene{{"3d", "isosurface"}, {"large", "on"}, {"camera", "900 0 50 64 64 -32 0 0 1 25"}};
        WindowDriver driver(noGpus);
        driver.open({m_scratch.write(
            "scene.json",
            recipeText({.request = {.analysis = Analysis::Field, .quantities = {"w"}}, .scene = scene}, {}))});
        QVERIFY(QTest::qWaitFor(
            [&] { return driver.window.page().scenePane()->scene().value_or(Scene()).levels != nullptr; }, 30000));
        QVERIFY(driver.window.page().view()->showsCompanionAlone());
        QVERIFY(driver.window.recipe().scene == scene);
    }

    void exportsReopenAsTheirRequest()
    {
        QCOMPARE(shell("halocline profile run.nc -v 2*T --select time=0 -o out.png -o out.nc", m_scratch).status, 0);
        for (const char* name : {"out.png", "out.nc"}) {
            WindowDriver driver(noGpus);
            driver.open({m_scratch / name});
            QCOMPARE(driver.window.request().files, Names{m_file});
            QCOMPARE(table(driver), "z,2*T\n-3,3\n-1,11\n");
        }
        WindowDriver driver(noGpus);
        driver.open({m_scratch / "out.nc"});
        emit driver.find<QLabel>("replayed").linkActivated("data");
        driver.wait();
        QCOMPARE(driver.window.request().files, Names{m_scratch / "out.nc"});
        QImage(4, 4, QImage::Format_RGB32).save((m_scratch / "photo.png").c_str());
        driver.open({m_scratch / "photo.png"});
        VERIFY_CONTAINS(driver.label("message"), "carries no recipe");
    }

    void aWarningOpensItsControlAndTypingIsChecked()
    {
        WindowDriver driver(noGpus);
        driver.open({NetcdfSample{{{"a", 2}, {"b", 3}, {"c", 4}}, {{"f", {"a", "b", "c"}, ramp(24)}}}.write(
                        m_scratch / "vague.nc")},
                    Analysis::Profile);
        VERIFY_CONTAINS(driver.label("warnings"), "<a href='axes'");
        QVERIFY(!driver.find<QLineEdit>("axes").isVisible());
        emit driver.find<QLabel>("warnings").linkActivated("axes");
        QTRY_VERIFY(driver.find<QLineEdit>("axes").isVisible() && driver.find<QLineEdit>("axes").hasFocus());
        QTest::keyClicks(&driver.find<QLineEdit>("path"), "1,2");
        VERIFY_CONTAINS(driver.find<QLineEdit>("path").property("fault").toString().toStdString(), "1,2 ");
        QTest::keyClicks(&driver.find<QLineEdit>("path"), ":3,4");
        QCOMPARE(driver.find<QLineEdit>("path").property("fault").toString(), "");
    }

    void aLineAcrossTheDateLineTakesTheShortWay()
    {
        WindowDriver driver(noGpus);
        driver.open({NetcdfSample{{{"lat", 3}, {"lon", 4}},
                                  {{"lat", {"lat"}, {-10, 0, 10}, {{"units", "degrees_north"}}},
                                   {"lon", {"lon"}, {165, 175, -175, -165}, {{"units", "degrees_east"}}},
                                   {"T", {"lat", "lon"}, ramp(12)}}}
                         .write(m_scratch / "pacific.nc")});
        const double west = driver.plot(0).axisInterval(QwtAxis::XBottom).minValue();
        driver.click("section");
        driver.drag(0, {west + 5, 0}, {west + 35, 0});
        QCOMPARE(driver.window.request().path.text(), "165,0:195,0");
        VERIFY_CLOSE(driver.plot(0).panel().curves.at(0).y, {4, 5, 6, 7}, 1e-9);
        driver.type("path", "");
        driver.choose("use x", "keep");
        driver.wait();
        QCOMPARE(driver.plot(0).panel().curves.at(0).x, (Values{165, 175, 185, 195}));
    }

    void worksWithTheKeyboardAlone()
    {
        WindowDriver driver(noGpus);
        driver.open({m_file});
        QVERIFY(QTest::qWaitForWindowActive(&driver.window));
        for (const char* keys : {"Ctrl+2", "Ctrl+F", "Tab", "Home", "Return", "Down", "Space"})
            press(driver, keys);
        QCOMPARE(driver.window.request().quantities, (Names{"aice", "T"}));
        for (const char* keys : {"Ctrl+G", "Home", "Shift+Right", "Right"})
            press(driver, keys);
        QCOMPARE(driver.window.request().select, Repeated<AxisChoices>{"x=1:3"});
        press(driver, "Ctrl+Shift+P");
        QCOMPARE(driver.window.composedPage().parts().size(), 2U);
        press(driver, "Ctrl+Z");
        QVERIFY(driver.window.composedPage().parts().empty());
    }
};

HALOCLINE_SUITE(WorkspaceWindow)
#include "tst_workspace_window.moc"
