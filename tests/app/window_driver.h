#pragma once

#include "app/application.h"
#include "app/window/main_window.h"
#include "tests/support/suite.h"
#include "widgets/panels/scene_pane.h"
#include "widgets/plot/panel_plot.h"

#include <QtWidgets>
#include <qwt_interval.h>
#include <qwt_scale_draw.h>

namespace halocline::test {

/// For a window whose bits must equal those of the command line, which takes the CPU for small work.
inline Gpus noGpus()
{
    throw DeviceError("no NVIDIA driver found");
}

/// Works the real window with clicks and keys.
class WindowDriver {
public:
    explicit WindowDriver(DevicePool::GpuFinder gpus = testGpus)
        : window(std::move(gpus))
    {
        window.show();
        window.activateWindow();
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

    /// Until nothing runs, and the figures are laid out.
    void wait();
    void open(const Names& files);
    /// Likewise, and goes to a tab.
    void open(const Names& files, Analysis tab);
    void click(const QString& button);
    void type(const QString& line, const QString& text);
    void choose(const QString& box, const QString& choice);
    void showTab(Analysis analysis);
    void tickOnly(const QStringList& names);
    /// Clicks a quantity's name.
    void pick(const QString& name);
    /// Clicks its box.
    void tick(const QString& name);
    /// Drags an end of an axis's slider from one point to another.
    void slide(const QString& axis, Index from, Index to);
    /// Opens the dialog of the figure at one of its tabs.
    void editFigure(int tab);
    void closeDialog();
    /// Clicks the entry of a menu.
    void trigger(const QString& entry);
    /// Types a path into the next file dialog.
    static void answerDialog(const std::string& path);

    std::string label(const QString& name) { return find<QLabel>(name).text().toStdString(); }
    [[nodiscard]] PanelPlot& plot(std::size_t index) const { return *window.tab().view()->plots().at(index); }
    /// Where a point of a panel lies on its canvas.
    [[nodiscard]] QPoint pixel(std::size_t panel, double x, double y) const;
    [[nodiscard]] QColor colourAt(std::size_t panel, double x, double y) const;
    void clickAt(std::size_t panel, double x, double y);

    void drag(std::size_t panel, QPointF from, QPointF to);

    MainWindow window;
    int actions = 0; ///< Clicks, drags, choices in lists, typed entries and answered dialogs.
};

/// Uses the display where there is one, and settings of its own.
class WindowSuite : public QObject {
public:
    WindowSuite() { QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, m_settings.path()); }

private:
    QTemporaryDir m_settings;
    std::unique_ptr<QApplication> m_application = makeApplication(hasDisplay() ? Display::Screen : Display::None);
};

int pixelsOf(const QImage& image, const std::function<bool(const QColor&)>& counts);

} // namespace halocline::test
