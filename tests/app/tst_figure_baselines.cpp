#include "tests/app/baselines.h"
#include "tests/app/program.h"

using namespace halocline;
using namespace halocline::test;

/// Figures of the demo against stored pictures.
class FigureBaselines : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    QImage draw(const std::string& call)
    {
        const Outcome outcome
            = shell(fmt::format("halocline {} --demo --device cpu --dpi 72 -o a.png", call), m_scratch);
        return outcome.status == 0 ? QImage((m_scratch / "a.png").c_str()) : throw Error("{}", outcome.errors);
    }

private slots:
    void looksAsStored_data()
    {
        QTest::addColumn<QString>("call");
        QTest::newRow("profile") << R"(profile -v T -v "w'T'" --select time=-1 --stats std)";
        QTest::newRow("spectrum") << "spectrum -v u --along x,y --radial --select time=0 --slope=-5/3";
        QTest::newRow("histogram") << "histogram -v w --select time=0 --at z=-8,-30";
        QTest::newRow("labels")
            << R"(profile -v u -v v -v T --select time=-1 --stats min,max --range-band --letters )"
               R"(--curve-names 'u=$\overline{u}$' --curve-styles v=dashed --xlabel ';$\langle\theta\rangle_{xy}$')";
        QTest::newRow("fmap") << "fmap -v sst --threshold 'q<0.05'";
        QTest::newRow("stipple") << "fmap -v sst --contrast 2-0 --threshold 'q<0.05' --stipple";
    }
    void looksAsStored()
    {
        QFETCH(QString, call);
        QCOMPARE(changeFromBaseline(draw(call.toStdString()), QTest::currentDataTag()), "");
    }

    void aMovedCurveIsNoticed()
    {
        const std::string call = "profile --no-title --xlabel T --xlim 18:21 --select time=-1 -v T";
        QCOMPARE_GT(shareThatDiffers(draw(call), draw(call + "+0.05")), mostDiffering);
    }
};

HALOCLINE_SUITE(FigureBaselines)
#include "tst_figure_baselines.moc"
