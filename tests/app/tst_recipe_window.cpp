#include "compute/core/files.h"
#include "tests/app/program.h"
#include "tests/app/window_driver.h"
#include "tests/support/sample_writers.h"

using namespace halocline;
using namespace halocline::test;

class RecipeWindow : public WindowSuite {
    Q_OBJECT
    Scratch m_scratch;

    std::string output(const std::string& command)
    {
        const Outcome outcome = shell(command, m_scratch);
        return outcome.status == 0 ? outcome.out : throw Error("{}: {}", command, outcome.errors);
    }

private slots:
    void initTestCase()
    {
        output("halocline demo -o \"it's a demo.nc\"");
        m_scratch.write("raw.bin", test::bytesOf(ramp(24)));
    }

    void givesTheSameNumbersAsTheCommandLine_data()
    {
        QTest::addColumn<QString>("call");
        for (const char* call :
             {"profile it*.nc -v tke -v \"half*T'\" -v u --define \"half = w/2\" --halo x=4,y=2:5 --select "
              "time=@7200,z=3: --stats std,max",
              "profile it*.nc -v \"T*b\" --location b=fcc --periodic x --over y,time --where \"T' > 0\" --weights none "
              "--walls half --threads 1",
              "spectrum it*.nc -v w --along x,y --radial --cross T --window tukey:0.3 --select time=-1 --slope=-5/3",
              "fmap it*.nc -v sst --column group --permutations 30 --seed 4 --select x=:9 --map logp",
              "histogram it*.nc -v w -v T --bins 5,7 --select z=20",
              "spectrum it*.nc -v w --along x --select z=@-8,@-20,time=0",
              "fft raw.bin --shape 2,3,4 --type float64 --order F --along y",
              "profile raw.bin --shape 2,3,4 --type float64 --axes x,time,depth"})
            QTest::newRow(call) << call;
    }
    void givesTheSameNumbersAsTheCommandLine()
    {
        QFETCH(QString, call);
        const std::string expected = output("halocline " + call.toStdString());
        output("rm -f saved.json; halocline " + call.toStdString() + " --title 'A & B' -o r.json");
        WindowDriver driver(noGpus);
        driver.open({m_scratch / "r.json"});
        QCOMPARE(driver.label("message"), "");
        QVERIFY(csvOf(*driver.window.page().result()) == expected);
        QCOMPARE(driver.label("figureTitle"), "A & B");
        WindowDriver::answerDialog(m_scratch / "saved.json");
        driver.trigger("Save Recipe…");
        QVERIFY(output("halocline run saved.json") == expected);
        driver.trigger("Copy as Command");
        QVERIFY(output(QApplication::clipboard()->text().toStdString()) == expected);
        driver.trigger("Copy as Python");
        VERIFY_CONTAINS(QApplication::clipboard()->text().toStdString(),
                        "halocline." + call.section(' ', 0, 0).toStdString() + "(");
    }

    void theFiguresSettingsReachEveryExport()
    {
        WindowDriver driver(noGpus);
        driver.open({});
        driver.editFigure(1);
        for (const auto& [name, text] : {std::pair{"xlabel", "<i>Heat</i>"},
                                         {"ylim low", "-30"},
                                         {"ylim high", "0"},
                                         {"size", "6x3"},
                                         {"dpi", "100"}})
            driver.type(name, text);
        QCOMPARE(driver.plot(1).axisInterval(QwtAxis::YLeft).minValue(), -30);
        driver.trigger("Copy Figure");
        QCOMPARE(QApplication::clipboard()->image().size(), QSize(600, 300));
        for (const char* name : {"f.svg", "f.png", "f.nc"}) {
            WindowDriver::answerDialog(m_scratch / name);
            driver.trigger("Export…");
        }
        VERIFY_CONTAINS(readFile(m_scratch / "f.svg"), ">&lt;i&gt;Heat&lt;/i&gt;</text>");
        VERIFY_CONTAINS(readFile(m_scratch / "f.nc"), "\"ylim\": \"-30:0\"");
        m_scratch.write("carried.json", QImage((m_scratch / "f.png").c_str()).text("halocline_recipe").toStdString());
        QVERIFY(output("halocline run carried.json") == csvOf(*driver.window.page().result()));
    }

    void reportsDamagedAndNewerRecipesAndLocatesMovedFiles()
    {
        WindowDriver driver(noGpus);
        driver.open({m_scratch.write("bad.json", "{\"format\": \"halocline-recipe\", \"vers")});
        VERIFY_CONTAINS(driver.label("message"), "bad.json is damaged");
        driver.open({m_scratch.write("new.json", "{\"format\": \"halocline-recipe\", \"version\": 3}")});
        VERIFY_CONTAINS(driver.label("message"), "a newer release may open it");

        output("cp raw.bin a.bin && halocline profile a.bin --shape 2,12 --type f8 -o moved.json && mkdir away && mv "
               "a.bin away/b.bin");
        driver.open({m_scratch / "moved.json"});
        VERIFY_CONTAINS(driver.label("message"), "a.bin, which is not there");
        WindowDriver::answerDialog(m_scratch / "away/b.bin");
        driver.click("locate");
        QCOMPARE(csvOf(*driver.window.page().result()), "data\n11.5\n");
    }

    void joinsFilesForAProfileAndTakesThemAsSamplesForAnFMap()
    {
        Names files;
        for (const double value : {1, 2, 7, 9})
            files.push_back(m_scratch.write(fmt::format("s{}.npy", value),
                                            npyBytes("<f8", "1,", false, test::bytesOf(std::vector{value}))));
        WindowDriver driver(noGpus);
        driver.open(files);
        driver.click("run");
        QCOMPARE(csvOf(*driver.window.page().result()), "time,data\n1,1\n2,2\n7,7\n9,9\n");
        driver.showTab(Analysis::Fmap);
        driver.type("groups", m_scratch.write("groups.csv", "id,group\ns9,b\ns1,a\ns7,b\ns2,a\n").c_str());
        driver.click("run");
        VERIFY_NEAR(driver.window.page().result()->at("F").values().at(0), 33.8, 1e-13);
    }
};

HALOCLINE_SUITE(RecipeWindow)
#include "tst_recipe_window.moc"
