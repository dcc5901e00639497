#pragma once

#include <QString>

class QWidget;

namespace halocline {

/// Says which option of the command line a control stands for.
void nameAsOption(QWidget& control, const QString& option, const QString& label);

/// A message with the labels of the window's controls in place of the options that they stand for.
QString withControlNames(QString message, const QWidget& anyPart);

} // namespace halocline
