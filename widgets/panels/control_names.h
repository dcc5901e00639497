#pragma once

#include <QString>

class QLineEdit;
class QWidget;

namespace halocline {

/// Says which option of the command line a control stands for.
void nameAsOption(QWidget& control, const QString& option, const QString& label);

/// Null if no control within `scope` stands for it.
QWidget* controlOf(const QString& option, const QWidget& scope);

/// A message with the labels of the window's controls in place of the options that they stand for.
QString withControlNames(const QString& message, const QWidget& anyPart);

/// The same as HTML, in which each of those labels is a link to its option's name.
QString withControlLinks(const QString& message, const QWidget& anyPart);

/// Opens whatever hides a control, and gives it the keyboard.
void revealControl(QWidget& control);

/// Shows what is wrong with a text while it is typed. An empty fault clears that.
void markFault(QLineEdit& edit, const std::string& fault);

} // namespace halocline
