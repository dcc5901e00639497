#include "tests/app/window_driver.h"

#include "widgets/panels/range_slider.h"

namespace halocline::test {

void WindowDriver::wait()
{
    QCoreApplication::processEvents();
    if (!QTest::qWaitFor([&] { return window.isSettled() && window.session().isResting(); }, 120000))
        throw Error("The window stays busy.");
    QTest::qWait(20);
    // It is painting that asks for the cells of a large map.
    if (!window.tab().view()->isComplete())
        wait();
}

void WindowDriver::open(const Names& files)
{
    ++actions;
    window.open(files);
    wait();
}

void WindowDriver::open(const Names& files, Analysis tab)
{
    open(files);
    showTab(tab);
}

void WindowDriver::click(const QString& button)
{
    ++actions;
    QTest::mouseClick(&find<QAbstractButton>(button), Qt::LeftButton, {},
                      {8, find<QAbstractButton>(button).height() / 2});
    wait();
}

void WindowDriver::type(const QString& line, const QString& text)
{
    ++actions;
    const QList<QComboBox*> boxes = window.findChildren<QComboBox*>(line);
    const auto* own = window.page().options()->findChild<QComboBox*>(line);
    auto* inTab = window.tab().findChild<QLineEdit*>(line);
    const bool isLine = inTab || boxes.isEmpty() || window.page().options()->findChild<QLineEdit*>(line);
    QLineEdit& edit = inTab    ? *inTab
                      : isLine ? find<QLineEdit>(line)
                               : *(own ? own : &find<QComboBox>(line))->lineEdit();
    edit.selectAll();
    QTest::keyClick(&edit, Qt::Key_Backspace);
    QTest::keyClicks(&edit, text);
    QTest::keyClick(&edit, Qt::Key_Return);
}

void WindowDriver::choose(const QString& box, const QString& choice)
{
    ++actions;
    auto& list = find<QComboBox>(box);
    if (list.findText(choice) < 0)
        throw Error("'{}' does not offer '{}'.", box.toStdString(), choice.toStdString());
    list.setCurrentIndex(list.findText(choice));
}

void WindowDriver::showTab(Analysis analysis)
{
    auto& tabs = find<QTabWidget>("tabs");
    actions += &window.tab() != &window.page() || window.page().analysis() != analysis ? 1 : 0;
    for (int tab = 0; tab < tabs.count(); ++tab)
        if (const auto* page = qobject_cast<AnalysisPage*>(tabs.widget(tab)); page && page->analysis() == analysis)
            QTest::mouseClick(tabs.tabBar(), Qt::LeftButton, {}, tabs.tabBar()->tabRect(tab).center());
    wait();
}

static void clickQuantity(QTreeWidget& fields, const QString& name, int across)
{
    const QTreeWidgetItem* item = fields.findItems(name, Qt::MatchExactly | Qt::MatchCaseSensitive).value(0);
    if (!item)
        throw Error("No quantity is called '{}'.", name.toStdString());
    fields.scrollToItem(item);
    QTest::mouseClick(fields.viewport(), Qt::LeftButton, {}, fields.visualItemRect(item).topLeft() + QPoint(across, 8));
}

void WindowDriver::tickOnly(const QStringList& names)
{
    ++actions;
    clickQuantity(find<QTreeWidget>("fields"), names[0], 30);
    for (const QString& name : names.mid(1))
        tick(name);
}

void WindowDriver::pick(const QString& name)
{
    tickOnly({name});
    wait();
}

void WindowDriver::tick(const QString& name)
{
    ++actions;
    clickQuantity(find<QTreeWidget>("fields"), name, 10);
}

void WindowDriver::slide(const QString& axis, Index from, Index to)
{
    ++actions;
    auto& slider = find<RangeSlider>("range " + axis);
    const auto at = [&](Index point) { return QPoint(qRound(slider.pixelOf(point)), slider.height() / 2); };
    QTest::mousePress(&slider, Qt::LeftButton, {}, at(from));
    QTest::mouseMove(&slider, at(to));
    QTest::mouseRelease(&slider, Qt::LeftButton, {}, at(to));
    wait();
}

void WindowDriver::editFigure(int tab)
{
    auto* tabs = window.tab().findChild<QTabWidget*>("figureTabs");
    if (!tabs->isVisible())
        click("figure");
    actions += tabs->currentIndex() == tab ? 0 : 1;
    tabs->setCurrentIndex(tab);
}

void WindowDriver::closeDialog()
{
    ++actions;
    QTest::keyClick(window.tab().findChild<QDialog*>(), Qt::Key_Escape);
    wait();
}

void WindowDriver::trigger(const QString& entry)
{
    ++actions;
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

void WindowDriver::drag(std::size_t panel, QPointF from, QPointF to)
{
    ++actions;
    QWidget* canvas = plot(panel).canvas();
    const QPoint end = pixel(panel, to.x(), to.y());
    QTest::mousePress(canvas, Qt::LeftButton, {}, pixel(panel, from.x(), from.y()));
    QTest::mouseMove(canvas, end);
    QTest::mouseRelease(canvas, Qt::LeftButton, {}, end);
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
