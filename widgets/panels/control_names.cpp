#include "widgets/panels/control_names.h"

#include <QRegularExpression>
#include <QWidget>

namespace halocline {
namespace {

QByteArray propertyFor(const QString& option)
{
    return ("label of " + option).toUtf8();
}

} // namespace

void nameAsOption(QWidget& control, const QString& option, const QString& label)
{
    control.setProperty(propertyFor(option), label);
}

QString withControlNames(QString message, const QWidget& anyPart)
{
    static const QRegularExpression flag("(?<![^ ])--([a-z][a-z-]*)");
    const QList<QWidget*> controls = anyPart.window()->findChildren<QWidget*>();
    for (auto match = flag.match(message); match.hasMatch(); match = flag.match(message, match.capturedStart() + 1)) {
        const QByteArray name = propertyFor(match.captured(1));
        const auto control
            = std::ranges::find_if(controls, [&](const QWidget* each) { return each->property(name).isValid(); });
        if (control != controls.end())
            message.replace(match.capturedStart(), match.capturedLength(),
                            "“" + (*control)->property(name).toString() + "”");
    }
    return message;
}

} // namespace halocline
