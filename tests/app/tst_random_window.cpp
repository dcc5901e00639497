#include "compute/core/random.h"
#include "compute/service/service.h"
#include "tests/app/window_driver.h"
#include "tests/support/sample_writers.h"

using namespace halocline;
using namespace halocline::test;

namespace {

/// Works whatever controls are on the screen, at random.
class Monkey {
public:
    Monkey(WindowDriver& driver, const Names& files, std::uint64_t seed)
        : m_driver(driver)
        , m_files(files)
        , m_random(seed)
    {
    }

    void act()
    {
        switch (below(12)) {
        case 0: return showTab();
        case 1:
        case 2: return pressButton();
        case 3:
        case 4: return chooseEntry();
        case 5: return typeText();
        case 6:
            return m_driver.type("formula",
                                 anyOf(QStringList{"a = T + 1", "a = 2*T", "a*a", "T'", "lon", "ddz(T)", "1"}));
        case 7:
            return below(4) == 0 ? m_driver.window.open({anyOf(m_files)}) : m_driver.find<QToolButton>("undo").click();
        case 8:
            return useMouseOn(anyShown<QWidget>([](QWidget* each) { return each->objectName().startsWith("range "); }));
        case 9: return useMouseOn(m_driver.find<QTreeWidget>("fields").viewport());
        default: return useMouseOn(anyShown<QWidget>([](QWidget* each) { return each->inherits("QwtPlotCanvas"); }));
        }
    }

private:
    int below(qsizetype count) { return static_cast<int>(m_random.uniform() * static_cast<double>(count)); }

    template <class List>
    List::value_type anyOf(const List& list)
    {
        return list[below(std::ssize(list))];
    }

    template <class Widget>
    Widget* anyShown(const std::function<bool(Widget*)>& fits)
    {
        QList<Widget*> shown = m_driver.window.findChildren<Widget*>();
        shown.removeIf([&](Widget* each) { return !each->isVisible() || !each->isEnabled() || !fits(each); });
        return shown.isEmpty() ? nullptr : anyOf(shown);
    }

    void showTab()
    {
        auto& tabs = m_driver.find<QTabWidget>("tabs");
        tabs.setCurrentIndex(below(tabs.count()));
    }

    /// None that waits for an answer, or takes long.
    void pressButton()
    {
        const auto isQuick = [](QAbstractButton* each) {
            const QString name = each->objectName();
            return !name.isEmpty() && !name.startsWith("export") && !name.startsWith("curve colour")
                   && !name.startsWith("qt_")
                   && !QStringList{"open", "addRun", "compare", "sweep", "locate", "play"}.contains(name);
        };
        if (QAbstractButton* button = anyShown<QAbstractButton>(isQuick))
            button->click();
    }

    void chooseEntry()
    {
        if (auto* box = anyShown<QComboBox>([](QComboBox* each) { return each->objectName() != "permutations"; }))
            box->setCurrentIndex(below(box->count()));
    }

    void typeText()
    {
        auto* edit = anyShown<QLineEdit>([](QLineEdit*) { return true; });
        if (!edit)
            return;
        edit->selectAll();
        QTest::keyClick(edit, Qt::Key_Backspace);
        QTest::keyClicks(edit,
                         anyOf(QStringList{"", "", "", "", "", "1", "2", "-1", "0:2", "@1e9", "$\\x$", "T", "<b>"}));
        QTest::keyClick(edit, Qt::Key_Return);
    }

    void useMouseOn(const QPointer<QWidget>& widget)
    {
        if (!widget)
            return;
        const QPoint start(below(widget->width()), below(widget->height()));
        const QPoint end = below(2) == 0 ? start : QPoint(below(widget->width()), below(widget->height()));
        if (below(5) == 0) {
            QWheelEvent wheel(start, {}, {}, {0, 240 * (below(3) - 1)}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
            QApplication::sendEvent(widget, &wheel);
            return;
        }
        QTest::mousePress(widget, Qt::LeftButton, {}, start);
        if (widget)
            QTest::mouseRelease(widget, Qt::LeftButton, {}, end);
    }

    WindowDriver& m_driver;
    const Names& m_files;
    Random m_random;
};

} // namespace

/// HALOCLINE_RANDOM_ACTIONS sets how many each seed gets.
class RandomWindow : public WindowSuite {
    Q_OBJECT
    Scratch m_scratch;

    std::string writeGlobe(const std::string& name, Index times) const
    {
        Values values = ramp(times * 3 * 6 * 8);
        std::ranges::for_each(values, [](double& value) { value = std::fmod(value, 17) == 3 ? gap : std::sin(value); });
        return NetcdfSample{{{"time", times}, {"depth", 3}, {"lat", 6}, {"lon", 8}},
                            {{"time", {"time"}, ramp(times), {{"units", "days since 2020-01-01"}}},
                             {"depth", {"depth"}, {5, 20, 80}, {{"units", "m"}, {"positive", "down"}}},
                             {"lat", {"lat"}, {-75, -45, -15, 15, 45, 75}, {{"units", "degrees_north"}}},
                             {"lon", {"lon"}, {0, 45, 90, 135, 180, 225, 270, 315}, {{"units", "degrees_east"}}},
                             {"T", {"time", "depth", "lat", "lon"}, values, {{"units", "K"}}},
                             {"u", {"time", "depth", "lat", "lon"}, values},
                             {"v", {"time", "depth", "lat", "lon"}, ramp(std::ssize(values))}}}
            .write(m_scratch / name);
    }

private slots:
    void whatIsShownIsWhatItsRequestGives_data()
    {
        QTest::addColumn<int>("seed");
        for (const int seed : {1, 2, 3})
            QTest::addRow("seed %d", seed) << seed;
    }
    void whatIsShownIsWhatItsRequestGives()
    {
        QFETCH(int, seed);
        Names files{writeGlobe("a.nc", 4), writeGlobe("b.nc", 2),
                    m_scratch.write("c.npy", npyBytes("<f8", "4, 5, 6", false, test::bytesOf(ramp(120))))};
        if (const std::string roms = samplePath("ocean/roms_fjord_packed.nc"); !roms.empty())
            files.push_back(roms);
        WindowDriver driver(noGpus);
        driver.open({files[seed == 3 ? files.size() - 1 : 0]});
        Monkey monkey(driver, files, seed);
        int compared = 0;
        for (int action = 0; action < std::max(qEnvironmentVariableIntValue("HALOCLINE_RANDOM_ACTIONS"), 250);
             ++action) {
            monkey.act();
            // Some actions meet work that is still under way.
            if (action % 3 == 0)
                continue;
            driver.wait();
            const AnalysisPage& page = driver.window.page();
            if (!page.result() || page.request() != driver.window.request())
                continue;
            const Recipe recipe = parseRecipe(recipeText(driver.window.recipe(), {}), "/", "saved");
            QCOMPARE(largestDifference(Service(noGpus).run(recipe.request), *page.result()), 0.0);
            ++compared;
        }
        QCOMPARE_GT(compared, 10);
    }
};

HALOCLINE_SUITE(RandomWindow)
#include "tst_random_window.moc"
