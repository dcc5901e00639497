#include "compute/core/files.h"
#include "tests/app/program.h"
#include "tests/support/sample_writers.h"
#include "widgets/figure/tex.h"
#include "widgets/plot/scales.h"

using namespace halocline;
using namespace halocline::test;

/// TeX, the names and styles of curves, and the headings of tables.
class Labels : public QObject {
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
        QCOMPARE(withTypesetPlaces("T, z = -8 m"), "T, z = −8 m");
        QCOMPARE(withTypesetPlaces("lon = -142 °E, lat = -0.5 °N"), "lon = 142°W, lat = 0.5°S");
        QCOMPARE(withTypesetPlaces("x = 240000 m, y = -1.5e+06 m, z = 12000 m"),
                 "x = 240 km, y = −1500 km, z = 12000 m");
        QCOMPARE(withTypesetPlaces("run-2, a-1, time = 2020-02-28"), "run-2, a-1, time = 2020-02-28");
    }

    void aTableHasUnitsAndDatesOnRequest()
    {
        QCOMPARE(profile("-v a").out, "time,a\n0,0.5\n36,2.5\n");
        QCOMPARE(profile("-v a --csv-units").out, "time [hours since 2020-02-28],a [m s-1]\n0,0.5\n36,2.5\n");
        QCOMPARE(profile("-v a --csv-units --csv-dates").out,
                 "time,a [m s-1]\n2020-02-28 00:00,0.5\n2020-02-29 12:00,2.5\n");
    }
};

HALOCLINE_SUITE(Labels)
#include "tst_labels.moc"
