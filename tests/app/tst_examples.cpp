#include "compute/core/files.h"
#include "tests/app/program.h"

#include <nlohmann/json.hpp>

using namespace halocline;
using namespace halocline::test;

/// The answers come from tests/peers/example_answers.py.
class Examples : public QObject {
    Q_OBJECT

    /// Its cells that are not empty.
    static Values columnOf(const std::string& table, const std::string& heading)
    {
        const Names rows = split(trimmed(table), "\n");
        const Names headings = split(rows.at(0), ",");
        const auto place = std::ranges::find(headings, heading) - headings.begin();
        Values values;
        for (const std::string& row : std::span(rows).subspan(1))
            if (const auto number = parseNumber(split(row, ",").at(place)))
                values.push_back(*number);
        return values;
    }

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
        const auto answers = nlohmann::json::parse(readFile(HALOCLINE_SOURCE_DIR "/tests/peers/example_answers.json"));
        QCOMPARE_GT(answers.size(), 20U);
        Names faults;
        for (const auto& answer : answers) {
            const std::string table = answer["table"];
            const std::string column = answer["column"];
            if (const std::string fault
                = firstMismatch(columnOf(readFile(scratch / table), column), answer["values"], answer["tolerance"]);
                !fault.empty())
                faults.push_back(fmt::format("{} of {}: {}", column, table, fault));
        }
        QVERIFY2(faults.empty(), join(faults, "\n").c_str());
    }
};

HALOCLINE_SUITE(Examples)
#include "tst_examples.moc"
