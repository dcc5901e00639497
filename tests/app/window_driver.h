#pragma once

#include "app/application.h"
#include "app/main_window.h"
#include "tests/support/suite.h"
#include "widgets/plot/panel_plot.h"

#include <QtWidgets>

namespace halocline::test {

/// Works the real window with clicks and keys.
class WindowDriver {
public:
    explicit WindowDriver(DevicePool::GpuFinder gpus = testGpus)
        : window(std::move(gpus))
    {
        window.show();
    }

    template <class Widget>
    Widget& find(const QString& name)
    {
        const QList<Widget*> named = window.findChildren<Widget*>(name);
        const auto shown = std::ranges::find_if(named, &QWidget::isVisible);
        if (named.isEmpty())
            throw Error("The window has no '{}'.", name.toStdString());
        return shown == named.end() ? *named.first() : **shown;
    }

    void wait()
    {
        if (!QTest::qWaitFor([&] { return !window.session().isBusy(); }, 120000))
            throw Error("The window stays busy.");
    }

    void open(const Names& files)
    {
        window.open(files);
        wait();
    }

    void click(const QString& button)
    {
        QTest::mouseClick(&find<QAbstractButton>(button), Qt::LeftButton, {},
                          {8, find<QAbstractButton>(button).height() / 2});
        wait();
    }

    void type(const QString& line, const QString& text)
    {
        auto& edit = find<QLineEdit>(line);
        edit.clear();
        QTest::keyClicks(&edit, text);
        QTest::keyClick(&edit, Qt::Key_Return);
    }

    void choose(const QString& box, const QString& choice)
    {
        find<QComboBox>(box).setCurrentIndex(find<QComboBox>(box).findText(choice));
    }

    void showTab(Analysis analysis)
    {
        QTabBar* tabs = find<QTabWidget>("tabs").tabBar();
        QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(static_cast<int>(analysis)).center());
    }

    void tickOnly(const QStringList& names)
    {
        auto& fields = find<QTreeWidget>("fields");
        for (int row = 0; row < fields.topLevelItemCount(); ++row) {
            QTreeWidgetItem* item = fields.topLevelItem(row);
            fields.scrollToItem(item);
            if (names.contains(item->text(0)) != (item->checkState(0) == Qt::Checked))
                QTest::mouseClick(fields.viewport(), Qt::LeftButton, {},
                                  fields.visualItemRect(item).topLeft() + QPoint(10, 8));
        }
    }

    std::string label(const QString& name) { return find<QLabel>(name).text().toStdString(); }
    [[nodiscard]] PanelPlot& plot(std::size_t index) const { return *window.page().view()->plots().at(index); }

    MainWindow window;
};

/// Uses the display where there is one.
class WindowSuite : public QObject {
    std::unique_ptr<QApplication> m_application = makeApplication(hasDisplay() ? Display::Screen : Display::None);
};

} // namespace halocline::test
