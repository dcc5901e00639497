#include "tests/app/window_driver.h"

namespace halocline::test {

void WindowDriver::wait()
{
    QCoreApplication::processEvents();
    if (!QTest::qWaitFor([&] { return window.isSettled() && window.session().isResting(); }, 120000))
        throw Error("The window stays busy.");
    QTest::qWait(20);
}

void WindowDriver::open(const Names& files)
{
    window.open(files);
    wait();
}

void WindowDriver::click(const QString& button)
{
    QTest::mouseClick(&find<QAbstractButton>(button), Qt::LeftButton, {},
                      {8, find<QAbstractButton>(button).height() / 2});
    wait();
}

void WindowDriver::type(const QString& line, const QString& text)
{
    const auto* box = window.page().options()->findChild<QComboBox*>(line);
    QLineEdit& edit = box ? *box->lineEdit() : find<QLineEdit>(line);
    edit.clear();
    QTest::keyClicks(&edit, text);
    QTest::keyClick(&edit, Qt::Key_Return);
}

void WindowDriver::choose(const QString& box, const QString& choice)
{
    find<QComboBox>(box).setCurrentIndex(find<QComboBox>(box).findText(choice));
}

void WindowDriver::showTab(Analysis analysis)
{
    auto& tabs = find<QTabWidget>("tabs");
    for (int tab = 0; tab < tabs.count(); ++tab)
        if (static_cast<AnalysisPage*>(tabs.widget(tab))->analysis() == analysis)
            QTest::mouseClick(tabs.tabBar(), Qt::LeftButton, {}, tabs.tabBar()->tabRect(tab).center());
    wait();
}

void WindowDriver::tickOnly(const QStringList& names)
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

void WindowDriver::pick(const QString& name)
{
    auto& fields = find<QTreeWidget>("fields");
    const QTreeWidgetItem* item = fields.findItems(name, Qt::MatchExactly | Qt::MatchCaseSensitive).at(0);
    fields.scrollToItem(item);
    QTest::mouseClick(fields.viewport(), Qt::LeftButton, {}, fields.visualItemRect(item).topLeft() + QPoint(45, 8));
    wait();
}

void WindowDriver::trigger(const QString& entry)
{
    for (QMenu* menu : window.findChildren<QMenu*>()) {
        for (QAction* action : menu->actions()) {
            if (action->text().remove('&') != entry)
                continue;
            menu->popup({});
            QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(action).center());
            return wait();
        }
    }
    throw Error("No menu has '{}'.", entry.toStdString());
}

void WindowDriver::answerDialog(const std::string& path)
{
    QTimer::singleShot(20, [path] {
        const QWidget* dialog = QApplication::activeModalWidget();
        auto* name = dialog ? dialog->findChild<QLineEdit*>("fileNameEdit") : nullptr;
        if (!name)
            return answerDialog(path);
        name->setText(path.c_str());
        QTest::keyClick(name, Qt::Key_Return);
    });
}

QPoint WindowDriver::pixel(std::size_t panel, double x, double y) const
{
    return QPointF(plot(panel).transform(QwtAxis::XBottom, x), plot(panel).transform(QwtAxis::YLeft, y)).toPoint();
}

QColor WindowDriver::colourAt(std::size_t panel, double x, double y) const
{
    // What was really painted. A grab would paint afresh, and so hide a stale figure.
    const auto* painted = static_cast<const QImage*>(window.backingStore()->paintDevice());
    return painted->pixelColor(plot(panel).canvas()->mapTo(&window, pixel(panel, x, y)) * window.devicePixelRatio());
}

void WindowDriver::clickAt(std::size_t panel, double x, double y)
{
    QTest::mouseClick(plot(panel).canvas(), Qt::LeftButton, {}, pixel(panel, x, y));
    wait();
}

int pixelsOf(const QImage& image, const std::function<bool(const QColor&)>& counts)
{
    int count = 0;
    for (int y = 0; y < image.height(); ++y)
        for (int x = 0; x < image.width(); ++x)
            count += counts(image.pixelColor(x, y)) ? 1 : 0;
    return count;
}

} // namespace halocline::test
