#include "widgets/panels/control_names.h"

#include "widgets/panels/option_form.h"
#include "widgets/plot/qt_text.h"

#include <QtWidgets>

namespace halocline {
namespace {

QByteArray propertyFor(const QString& option)
{
    return ("label of " + option).toUtf8();
}

/// `rename` gets each option that has a control, and its label.
QString replaceOptions(const QString& message, const QWidget& anyPart,
                       const std::function<QString(const QString&, const QString&)>& rename)
{
    static const QRegularExpression flag("(?<![^ ])--([a-z][a-z-]*)");
    QString replaced;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : flag.globalMatch(message)) {
        const QString option = match.captured(1);
        if (const QWidget* control = controlOf(option, *anyPart.window())) {
            replaced += message.mid(done, match.capturedStart() - done)
                        + rename(option, control->property(propertyFor(option)).toString());
            done = match.capturedEnd();
        }
    }
    return replaced + message.mid(done);
}

} // namespace

void nameAsOption(QWidget& control, const QString& option, const QString& label)
{
    control.setProperty(propertyFor(option), label);
}

QWidget* controlOf(const QString& option, const QWidget& scope)
{
    const QByteArray name = propertyFor(option);
    const QList<QWidget*> controls = scope.findChildren<QWidget*>();
    const auto found
        = std::ranges::find_if(controls, [&](const QWidget* each) { return each->property(name).isValid(); });
    return found == controls.end() ? nullptr : *found;
}

QString withControlNames(const QString& message, const QWidget& anyPart)
{
    return replaceOptions(message, anyPart, [](const QString&, const QString& label) { return "“" + label + "”"; });
}

QString withControlLinks(const QString& message, const QWidget& anyPart)
{
    const QString html
        = replaceOptions(message.toHtmlEscaped(), anyPart, [](const QString& option, const QString& label) {
              return QString("<a href='%1' style='color: #14568c'>“%2”</a>").arg(option, label.toHtmlEscaped());
          });
    return "<span style='white-space: pre-wrap'>" + html + "</span>";
}

void revealControl(QWidget& control)
{
    if (auto* fold = qobject_cast<QToolButton*>(&control); fold && fold->arrowType() == Qt::RightArrow)
        fold->setChecked(true);
    for (QWidget* holder = &control; holder; holder = holder->parentWidget()) {
        if (auto* form = qobject_cast<OptionForm*>(holder))
            form->reveal(control);
        if (auto* tabs = qobject_cast<QTabWidget*>(holder); tabs && qobject_cast<QDialog*>(tabs->window()))
            for (int tab = 0; tab < tabs->count(); ++tab)
                if (tabs->widget(tab)->isAncestorOf(&control))
                    tabs->setCurrentIndex(tab);
        if (qobject_cast<QDialog*>(holder) || qobject_cast<QDockWidget*>(holder))
            holder->show();
        // Once the unfolded rows have their places.
        if (auto* scroller = qobject_cast<QScrollArea*>(holder))
            QTimer::singleShot(0, &control, [scroller, &control] { scroller->ensureWidgetVisible(&control); });
    }
    control.window()->activateWindow();
    control.setFocus();
}

void markFault(QLineEdit& edit, const std::string& fault)
{
    constexpr auto property = "fault";
    if (edit.property(property).toString() == qt(fault))
        return;
    edit.setProperty(property, qt(fault));
    edit.setStyleSheet(fault.empty() ? "" : "QLineEdit { background: #fdecea; color: #8a1c13 }");
    if (edit.hasFocus())
        QToolTip::showText(edit.mapToGlobal(QPoint(0, edit.height() / 2)), fault.empty() ? "" : plainToolTip(fault),
                           &edit);
}

} // namespace halocline
