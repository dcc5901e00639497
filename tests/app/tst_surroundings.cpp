#include "compute/field/units.h"
#include "tests/app/program.h"
#include "tests/support/sample_writers.h"

using namespace halocline;
using namespace halocline::test;

/// The program among odd file names, limits, locales and shells.
class Surroundings : public QObject {
    Q_OBJECT

    std::optional<Scratch> m_scratch;
    const std::string m_profile = "z,data\n0,5.5\n1,17.5\n2,29.5\n";

    Outcome sh(const std::string& command) { return shell(command, *m_scratch); }

    std::string completions(const std::string& line)
    {
        m_scratch->write("try.bash",
                         "source <(halocline completion bash); COMP_WORDS=(halocline " + line
                             + "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _halocline; echo ${COMPREPLY[*]}");
        return trimmed(sh("bash try.bash").out);
    }

private slots:
    void init() { m_scratch.emplace().write("cube.npy", npyBytes("<f8", "3, 3, 4", false, test::bytesOf(ramp(36)))); }

    void aReplacedOutputKeepsItsMode()
    {
        QCOMPARE(
            sh("umask 022; touch a.csv a.nc a.png; chmod 600 a.csv a.nc; chmod 440 a.png;"
               "halocline profile cube.npy -o a.csv -o a.nc -o a.png -o b.csv && stat -c %a a.csv a.nc a.png b.csv")
                .out,
            "600\n600\n440\n644\n");
    }

    void outputsFollowLinksAndSpareWhatIsNoFile()
    {
        QCOMPARE(sh("ln -s new.csv link.csv; halocline profile cube.npy -o link.csv; cat new.csv").out, m_profile);
        VERIFY_CONTAINS(sh("mkfifo pipe.csv; halocline profile cube.npy -o pipe.csv").errors, "it is a pipe");
        VERIFY_CONTAINS(sh("halocline fmap --demo -v sst --peaks a.csv -o ./a.csv").errors, "two different tables");
    }

    void aLimitOnFileSizesLeavesNothingBehind()
    {
        for (const char* name : {"a.csv", "a.nc", "a.npy", "a.png", "a.pdf", "a.svg"}) {
            const Outcome outcome = sh(fmt::format("ulimit -f 2; halocline profile --demo -v T --over x -o {}", name));
            VERIFY_CONTAINS(outcome.errors, fmt::format("{} cannot be written", name));
            QCOMPARE(outcome.status, 1);
        }
        QCOMPARE(sh("ls -A | grep -e part -e '^a'").out, "");
    }

    void aNameMayHoldABackslash()
    {
        QCOMPARE(
            sh("mkdir 'c\\d' && halocline profile cube.npy -o 'c\\d/a\\b.nc' && halocline profile 'c\\d/a\\b.nc'").out,
            m_profile);
    }

    void aRecipeReplaysANameThatIsNotUtf8()
    {
        QCOMPARE(sh("name=$(printf 'caf\\351.npy'); mv cube.npy $name; halocline profile $name --mask $name -o r.json "
                    "-o r.nc;"
                    "halocline run r.json; halocline run r.nc")
                     .out,
                 "z,data\n0,6\n1,17.5\n2,29.5\nz,data\n0,6\n1,17.5\n2,29.5\n");
        VERIFY_CONTAINS(sh("sed 's|bytes://|&Q|' r.json >bad.json; halocline run bad.json").errors,
                        "hexadecimal digits");
    }

    void aMissingTemporaryFolderIsNamed()
    {
        VERIFY_CONTAINS(sh("TMPDIR=/absent halocline profile --demo -v T --over none --memory 256K").errors,
                        "cannot be kept in /absent: No such file or directory. TMPDIR can name another folder.");
    }

    void figuresAreDrawnQuietlyInAnyLocale()
    {
        for (const std::string locale : {"LANG=C", "LC_ALL=C", "LANG=xx_YY.ISO-8859-1"})
            QCOMPARE(sh(locale + " halocline profile cube.npy --title é -o a.svg 2>&1; grep -c '>é<' a.svg").out,
                     "1\n");
    }

    void unitsThatReadTwoWaysStayAsWritten()
    {
        QCOMPARE(Units("W/m2 K").text(), "W/m2 K");
        QCOMPARE((Units("W/m2 K") * Units("m")).pretty(), "(W/m2 K) m");
        QCOMPARE(Units("W/m2/K").text(), "W m-2 K-1");
        QCOMPARE(Units("K m/s").text(), "K m s-1");
        QCOMPARE(Units("kg.m-2.s-1").power(2).text(), "kg2 m-4 s-2");
        for (const std::string written : {"Wm-2", "ms-1", "mmol O2/m3"})
            QCOMPARE(Units(written).power(2).pretty(), "(" + written + ")²");
    }

    void bashCompletesCommandsFlagsAndChoices()
    {
        QCOMPARE(completions("sp"), "spectrum");
        QCOMPARE(completions("spectrum a.nc --rad"), "--radial");
        QCOMPARE(completions("profile a.nc --rad"), "");
        QCOMPARE(completions("spectrum a.nc --detrend ''"), "mean linear none");
        QCOMPARE(completions("spectrum a.nc --detrend = l"), "linear");
        QCOMPARE(completions("spectrum a.nc --detrend=l"), "--detrend=linear");
        QCOMPARE(completions("spectrum cu"), "");
        QCOMPARE(completions("completion z"), "zsh");
        QCOMPARE(sh("halocline completion csh").status, 2);
    }
};

HALOCLINE_SUITE(Surroundings)
#include "tst_surroundings.moc"
