#include "tests/app/example_answers.h"
#include "tests/app/program.h"

using namespace halocline;
using namespace halocline::test;

class Examples : public QObject {
    Q_OBJECT

private slots:
    void theWorkedExamplesMatchOtherTools()
    {
        REQUIRE_SAMPLE(ocean, "ocean/");
        const Scratch scratch;
        for (const auto& [name, file] :
             {std::pair{"roms.nc", "roms_fjord_packed.nc"}, {"wrfout.nc", "wrf_moving_nest.nc"}, {"nemo", "nemo_gyre"}})
            std::filesystem::create_symlink(ocean + file, scratch / name);
        for (const QString& part : QString::fromStdString(readFile(HALOCLINE_SOURCE_DIR "/docs/examples.md"))
                                       .split("```console\n")
                                       .sliced(1)) {
            const Outcome outcome = shell("set -e\n" + part.section("```", 0, 0).toStdString(), scratch);
            QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        }
        QCOMPARE(faultsInExamples(scratch), "");
    }
};

HALOCLINE_SUITE(Examples)
#include "tst_examples.moc"
