#include "tests/app/program.h"

#include <QImage>

using namespace halocline;
using namespace halocline::test;

namespace {

/// The share of the pixels that differ visibly. Both images are first halved, so that the edges of letters matter less.
double shareThatDiffers(const QImage& first, const QImage& second)
{
    const auto halved = [](const QImage& image) {
        return image.scaled(image.size() / 2, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    };
    const QImage a = halved(first);
    const QImage b = halved(second);
    int differing = 0;
    for (int y = 0; y < a.height(); ++y) {
        for (int x = 0; x < a.width(); ++x) {
            const QRgb p = a.pixel(x, y);
            const QRgb q = b.pixel(x, y);
            if (std::max({std::abs(qRed(p) - qRed(q)), std::abs(qGreen(p) - qGreen(q)), std::abs(qBlue(p) - qBlue(q))})
                > 48)
                ++differing;
        }
    }
    return static_cast<double>(differing) / (a.width() * a.height());
}

} // namespace

/// Figures of the demo against stored pictures. To accept a change, copy the picture that the failure names.
class FigureBaselines : public QObject {
    Q_OBJECT

    static constexpr double mostDiffering = 0.003;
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
        QTest::newRow("fmap") << "fmap -v sst --threshold 'q<0.05'";
        QTest::newRow("stipple") << "fmap -v sst --contrast 2-0 --threshold 'q<0.05' --stipple";
    }
    void looksAsStored()
    {
        QFETCH(QString, call);
        const QString name = QString(QTest::currentDataTag()) + ".png";
        const QImage stored(HALOCLINE_SOURCE_DIR "/tests/app/baselines/" + name);
        const QImage drawn = draw(call.toStdString());
        if (drawn.size() == stored.size() && shareThatDiffers(drawn, stored) <= mostDiffering)
            return;
        drawn.save(HALOCLINE_BUILD_DIR "/" + name);
        QFAIL(qPrintable("The figure has changed. It is now " HALOCLINE_BUILD_DIR "/" + name));
    }

    void aMovedCurveIsNoticed()
    {
        const std::string call = "profile --no-title --xlabel T --xlim 18:21 --select time=-1 -v T";
        QCOMPARE_GT(shareThatDiffers(draw(call), draw(call + "+0.05")), mostDiffering);
    }
};

HALOCLINE_SUITE(FigureBaselines)
#include "tst_figure_baselines.moc"
