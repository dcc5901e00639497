#include "compute/core/files.h"
#include "tests/app/program.h"
#include "tests/support/sample_writers.h"
#include "widgets/figure/tex.h"
#include "widgets/plot/scales.h"

using namespace halocline;
using namespace halocline::test;

/// TeX, the names and styles of curves, and the headings of tables.
class Labelling : public QObject {
    Q_OBJECT
    Scratch m_scratch;
    std::string m_file = NetcdfSample{{{"time", 2}, {"x", 2}},
                                      {{"time", {"time"}, {0, 36}, {{"units", "hours since 2020-02-28"}}},
                                       {"a", {"time", "x"}, ramp(4), {{"units", "m s-1"}}},
                                       {"p$_q$", {"time", "x"}, ramp(4), {{"units", "K"}}}}}
                             .write(m_scratch / "f.nc");

    Outcome profile(const std::string& options) const { return shell("halocline profile f.nc " + options, m_scratch); }

private slots:
    void setsTheSubset()
    {
        QCOMPARE(htmlOfTex(R"($\overline{w'T'}$ < $k_x^{-5/3}$)").value(),
                 "<span style='text-decoration: overline'><i>w</i>′<i>T</i>′</span> &lt; "
                 "<i>k</i><sub><i>x</i></sub><sup>−5/3</sup>");
        QCOMPARE(htmlOfTex(R"($\langle \alpha\Omega \rangle_\mathrm{xy}$)").value(), "⟨<i>α</i>Ω⟩<sub>xy</sub>");
        QCOMPARE(htmlOfTex(R"($é<b>$ \$)").value(), "é&lt;<i>b</i>&gt; $");
        for (const char* plain : {"from $5 to $6", "$5-$6", "a $ b $ c", "$$", "<b>"})
            QVERIFY2(!htmlOfTex(plain), plain);
        VERIFY_ERROR(htmlOfTex(R"($\frac{a}{b}$)"), "\\frac is not among");
        VERIFY_ERROR(htmlOfTex("$a_{b$"), "ends too early");
        VERIFY_ERROR(htmlOfTex("$" + std::string(100000, '{') + "a$"), "nests too deeply");
    }

    void texStaysTextAndFilesAreNeverInterpreted()
    {
        const Outcome outcome = profile(R"(-v a -v 'p$_q$' --ylabel '$\theta_v$;' --title '$\oops$' -o f.svg)");
        VERIFY_CONTAINS(outcome.errors, "The label $\\oops$ is drawn as typed");
        const std::string svg = readFile(m_scratch / "f.svg");
        for (const char* text : {">θ</text>", ">v</text>", ">p$_q$ (K)</text>", ">$\\oops$</text>"})
            VERIFY_CONTAINS(svg, text);
    }

    void anyQuantitiesShareAPanelWithTheirOwnStyles()
    {
        QCOMPARE(profile("-v a -v 'p$_q$' --view together --curve-names 'a (m s⁻¹)=Speed' --curve-colours 'p$_q$ "
                         "(K)=#123456' -o f.svg")
                     .status,
                 0);
        const std::string svg = readFile(m_scratch / "f.svg");
        for (const char* text : {">Speed</text>", ">p$_q$ (K)</text>", "stroke=\"#123456\""})
            VERIFY_CONTAINS(svg, text);
        VERIFY_CONTAINS(profile("-v a --curve-colours a=red -o f.svg").errors, "red, which is no colour");
    }

    void placesHaveATrueMinusAndAnglesTheirSide()
    {
        const auto shown = [](Role role, Metric metric, const char* units, double node) {
            return placeOn({.role = role, .metric = metric, .nodes = {node}, .units = units}, 0, "at").typeset;
        };
        QCOMPARE(shown(Role::Z, Metric::Linear, "m", -12000), "at = −12000 m");
        QCOMPARE(shown(Role::Y, Metric::Linear, "m", -1.5e6), "at = −1500 km");
        QCOMPARE(shown(Role::X, Metric::Longitude, "degrees_east", 218), "at = 142°W");
        QCOMPARE(shown(Role::Y, Metric::Latitude, "degrees_north", -0.5), "at = 0.5°S");
        QCOMPARE(shown(Role::Time, Metric::Linear, "days since 2020-02-28", -1), "at = 2020-02-27 00:00");
    }

    void onlyPlacesAreTypesetAndBothSpellingsNameACurve()
    {
        NetcdfSample{{{"time", 3}, {"lon", 2}},
                     {{"time", {"time"}, {0, 1, 2}, {{"units", "s"}}},
                      {"lon", {"lon"}, {-142, -100}, {{"units", "degrees_east"}}},
                      {"a", {"time", "lon"}, ramp(6)}}}
            .write(m_scratch / "x = -5.nc");
        const auto drawn = [&](const std::string& options) {
            shell("halocline profile 'x = -5.nc' --over none --view curves --select x=0,1 -o f.svg " + options,
                  m_scratch);
            return readFile(m_scratch / "f.svg");
        };
        for (const char* text : {">x = 142°W</text>", "x = -5.nc</text>"})
            VERIFY_CONTAINS(drawn(""), text);
        for (const char* text : {">Plain</text>", ">Shown</text>"})
            VERIFY_CONTAINS(drawn("--curve-names 'x = -142 °E=Plain; x = 100°W=Shown'"), text);
    }

    void aTableHasUnitsAndDatesOnRequest()
    {
        QCOMPARE(profile("-v a").out, "time,a\n0,0.5\n36,2.5\n");
        QCOMPARE(profile("-v a --csv-units").out, "time [hours since 2020-02-28],a [m s-1]\n0,0.5\n36,2.5\n");
        QCOMPARE(profile("-v a --csv-units --csv-dates").out,
                 "time,a [m s-1]\n2020-02-28 00:00,0.5\n2020-02-29 12:00,2.5\n");
    }
};

HALOCLINE_SUITE(Labelling)
#include "tst_labels.moc"
