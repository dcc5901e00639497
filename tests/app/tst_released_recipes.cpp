#include "compute/core/files.h"
#include "tests/app/program.h"

using namespace halocline;
using namespace halocline::test;

/// The recipes and tables in `released` were written by version 0.1.0. They are never to be written again.
class ReleasedRecipes : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    static std::string released(const std::string& name) { return HALOCLINE_SOURCE_DIR "/tests/app/released/" + name; }

    static Values columnOf(const Names& lines, std::size_t column)
    {
        Values values;
        for (const std::string& line : std::span(lines).subspan(1))
            values.push_back(parseNumber(split(line, ",").at(column)).value_or(gap));
        return values;
    }

private slots:
    void giveTheSameTables_data()
    {
        QTest::addColumn<double>("tolerance");
        for (const char* name : {"profile", "fmap", "histogram"})
            QTest::newRow(name) << 1e-11;
        for (const char* name : {"spectrum", "radial", "fft"})
            QTest::newRow(name) << 1e-5;
    }

    void giveTheSameTables()
    {
        QFETCH(double, tolerance);
        const std::string stem = released(QTest::currentDataTag());
        const Outcome outcome = shell(fmt::format("halocline run '{}.json'", stem), m_scratch);
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        const Names lines = split(trimmed(outcome.out), "\n");
        const Names expected = split(trimmed(readFile(stem + ".csv")), "\n");
        // New columns come after the released ones.
        QVERIFY((lines.at(0) + ",").starts_with(expected.at(0) + ","));
        for (std::size_t column = 0; column < split(expected[0], ",").size(); ++column)
            VERIFY_CLOSE(columnOf(lines, column), columnOf(expected, column), tolerance);
    }

    void stillDrawTheirFigures()
    {
        for (const auto& [name, text] : {std::pair{"profile", ">Flux<"}, {"field", "z (m)"}, {"spectrum", "k⁻⁵"}}) {
            QCOMPARE(shell(fmt::format("halocline run '{}.json' -o a.svg", released(name)), m_scratch).status, 0);
            VERIFY_CONTAINS(readFile(m_scratch / "a.svg"), text);
        }
    }
};

HALOCLINE_SUITE(ReleasedRecipes)
#include "tst_released_recipes.moc"
