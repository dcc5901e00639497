#include "compute/core/files.h"
#include "compute/service/recipe.h"
#include "tests/app/program.h"
#include "tests/support/sample_writers.h"

#include <QDir>
#include <csignal>
#include <nlohmann/json.hpp>

using namespace halocline;
using namespace halocline::test;

class CommandLine : public QObject {
    Q_OBJECT

    std::optional<Scratch> m_scratch;

    Outcome halocline(const std::string& arguments) { return shell("halocline " + arguments, *m_scratch); }

private slots:
    void init() { m_scratch.emplace().write("cube.npy", npyBytes("<f8", "3, 3, 4", false, test::bytesOf(ramp(36)))); }

    void printsCsv()
    {
        const Outcome outcome = halocline("profile -v data -v \"data'data'\" cube.npy --halo z=1,y=1 --timings");
        QCOMPARE(outcome.out, "z,data,data'data'\n0,17.5,1.25\n");
        VERIFY_CONTAINS(outcome.errors, "timings on cpu");
        QCOMPARE(outcome.status, 0);
    }

    void tellsAFailureFromAWrongCall()
    {
        for (const char* call :
             {"profile absent.nc", "profile cube.npy --device cuda:99", "profile cube.npy -o no/such/folder.csv",
              "profile cube.npy >/dev/full", "run cube.npy"})
            QVERIFY2(halocline(call).status == 1, call);
        for (const char* call : {"profile", "profil cube.npy", "profile cube.npy --hallo 1", "profile cube.npy -v T",
                                 "profile cube.npy --over q", "profile cube.npy --halo 2", "profile cube.npy -o a.xls",
                                 "profile cube.npy -o cube.npy", "bench --workload Q9"})
            QVERIFY2(halocline(call).status == 2, call);
    }

    void writesEveryFormatWithNoDisplay()
    {
        QCOMPARE(
            halocline("profile cube.npy -o a.csv -o a.nc -o a.npy -o a.png -o a.svg -o a.pdf --title '<b>A & B</b>'")
                .status,
            0);
        QCOMPARE(join(m_scratch->files(), " "), "a.csv a.nc a.npy a.pdf a.png a.svg cube.npy");
        QCOMPARE(halocline("profile a.nc").out, readFile(*m_scratch / "a.csv"));
        QCOMPARE(halocline("profile a.npy --over none").out, "x,data\n0,5.5\n1,17.5\n2,29.5\n");
        VERIFY_CONTAINS(readFile(*m_scratch / "a.svg"), "&lt;b&gt;A &amp; B&lt;/b&gt;");
    }

    void laysFiguresOutForAPaper()
    {
        const std::string call = "profile cube.npy -v data -v 'data^2' --view separate -o a.svg ";
        QCOMPARE(halocline(call + "--no-title --letters").status, 0);
        const QString svg = readFile(*m_scratch / "a.svg").c_str();
        QCOMPARE(svg.count(">(b)</text>"), 1);
        QCOMPARE(svg.count(">z index</text>"), 1);
        QVERIFY(!svg.contains("cube.npy"));
        VERIFY_CONTAINS(halocline(call + "--font-size 2").errors, "from 4 to 40");
        VERIFY_CONTAINS(halocline(call + "--legend middle").errors, "top-left");
        VERIFY_CONTAINS(halocline(call + "--at z=8").errors, "warning: --at goes outside z, which runs from 0 to 2");
        VERIFY_CONTAINS(halocline(call + "--at depth=1").errors, "no axis of this result");
        VERIFY_CONTAINS(halocline("profile cube.npy --stats std -o a.npy").errors, "only the first column");
        VERIFY_CONTAINS(halocline("spectrum cube.npy -v 'data*0' --along x -o a.svg").errors, "A panel is empty");
    }

    void saysWhichVoxelsPassAndSavesThem()
    {
        // F is 33.8 at the first voxel, and 0 at the second.
        m_scratch->write("s.npy",
                         npyBytes("<f8", "4, 2", false, test::bytesOf(std::vector<double>{1, 1, 2, 2, 7, 2, 9, 1})));
        m_scratch->write("g.csv", "a\na\nb\nb\n");
        const std::string call = "fmap s.npy --groups g.csv -o F.npy ";
        VERIFY_CONTAINS(halocline(call + "--threshold 'F>40'").errors,
                        "None of 2 voxels passes F>40; the best has F = 33.8.");
        VERIFY_CONTAINS(halocline(call + "--threshold 'F>5'").errors, "holds every voxel");
        VERIFY_CONTAINS(halocline(call + "--threshold 'p<0.05' --map thresholded").errors,
                        "1 of 2 voxels pass p<0.05, from F = 33.8 up.");
        QCOMPARE(halocline("profile F.npy -v 'round(data)' --over none").out, "x,round(data)\n0,34\n1,\n");
        QCOMPARE(halocline(call + "--map thresholded").status, 2);
    }

    void leavesNoPartialOutput()
    {
        m_scratch->write("a.csv", "precious");
        QCOMPARE(halocline("profile cube.npy -o a.csv -o a.png --size huge").status, 2);
        QCOMPARE(shell("trap '' XFSZ; ulimit -f 8; halocline profile --demo -v T --over y -o a.csv", *m_scratch).status,
                 1);
        QCOMPARE(readFile(*m_scratch / "a.csv"), "precious");
        QCOMPARE(join(m_scratch->files(), " "), "a.csv cube.npy");
    }

    void leavesNoPartialOutputWhenInterruptedOrKilled()
    {
        // The signal comes as soon as the unfinished file has content.
        const auto interrupt = [&](int signal) {
            QProcess process;
            process.setWorkingDirectory((*m_scratch / "").c_str());
            process.start(HALOCLINE_BUILD_DIR "/bin/halocline",
                          {"profile", "--demo", "-v", "T", "--over", "none", "-o", "a.csv"});
            const auto isWriting = [&] {
                const QFileInfoList parts
                    = QDir((*m_scratch / "").c_str()).entryInfoList({"*.part"}, QDir::Files | QDir::Hidden);
                return !parts.isEmpty() && parts[0].size() > 0;
            };
            while (process.state() != QProcess::NotRunning && !isWriting())
                process.waitForFinished(1);
            return process.processId() > 0 && kill(static_cast<pid_t>(process.processId()), signal) == 0
                   && process.waitForFinished();
        };
        m_scratch->write("a.csv", "precious");
        QVERIFY(interrupt(SIGTERM));
        QCOMPARE(join(m_scratch->files(), " "), "a.csv cube.npy");
        QVERIFY(interrupt(SIGKILL));
        QCOMPARE(readFile(*m_scratch / "a.csv"), "precious");
    }

    void aFieldViewGivesFiguresOnly()
    {
        VERIFY_CONTAINS(halocline("field cube.npy -o a.csv").errors, "take a profile with --over none");
        QCOMPARE(halocline("field cube.npy --at z=2 -o a.svg").status, 0);
        VERIFY_CONTAINS(readFile(*m_scratch / "a.svg"), ">z = 2</text>");
    }

    void aRecipeAndItsCommandGiveTheSameNumbers()
    {
        const std::string call = "profile cube.npy --variable=\"-data'^2\" -v '`data` * 2' --select x=1: --stats max";
        QCOMPARE(shell("mkdir paper && halocline " + call + " -o paper/r.json", *m_scratch).status, 0);
        const std::string expected = halocline(call).out;
        VERIFY_CONTAINS(expected, "\n2,-11.33333");
        QCOMPARE(shell(commandLine(readRecipe(*m_scratch / "paper/r.json")), *m_scratch).out, expected);
        QCOMPARE(shell("mkdir moved && mv paper cube.npy moved && halocline run moved/paper/r.json", *m_scratch).out,
                 expected);
    }

    void explainsItsChoices()
    {
        QCOMPARE(halocline("demo -o demo.nc").status, 0);
        VERIFY_CONTAINS(halocline("info demo.nc").out, "33 faces, halo 3:3, bounded, -64 m to 0 m, stretched");
        const auto axis
            = nlohmann::json::parse(halocline("info cube.npy --halo x=1:2 --json").out)["fields"][0]["axes"][2];
        QCOMPARE(axis["halo"].dump() + axis["role"].dump() + axis["size"].dump(), "[1,2]\"x\"1");
    }

    void drawsTheDemoWhenThereIsNoDisplay()
    {
        VERIFY_CONTAINS(halocline("").out, "halocline-demo.png");
        QVERIFY(readFile(*m_scratch / "halocline-demo.png").starts_with("\x89PNG"));
    }

    void runsTheCommandsThatTheManualShows()
    {
        int blocks = 0;
        for (const auto& page : std::filesystem::directory_iterator(HALOCLINE_SOURCE_DIR "/docs")) {
            const QStringList parts
                = QString::fromStdString(page.path().extension() == ".md" ? readFile(page) : "").split("```sh\n");
            for (const QString& part : parts.sliced(1)) {
                const Outcome outcome = shell("set -e\n" + part.section("```", 0, 0).toStdString(), *m_scratch);
                QVERIFY2(outcome.status == 0, (page.path().string() + ": " + outcome.errors).c_str());
                ++blocks;
            }
        }
        QCOMPARE_GT(blocks, 5);
    }

    void listsAndChecksDevices()
    {
        const Outcome outcome = halocline("devices --check");
        VERIFY_CONTAINS(outcome.out, "cpu     ok");
        QCOMPARE(outcome.status, 0);
        const Outcome unwritable = halocline("devices --check --report absent/report.md");
        VERIFY_CONTAINS(unwritable.errors, "absent/report.md cannot be written");
        QCOMPARE(unwritable.out, "");
    }
};

HALOCLINE_SUITE(CommandLine)
#include "tst_command_line.moc"
