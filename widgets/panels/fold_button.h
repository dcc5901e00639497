#pragma once

#include "widgets/plot/qt_text.h"

namespace halocline {

/// A heading that shows or hides what is below it.
inline QToolButton* foldButton(const QString& objectName, const QString& text, const QString& tip)
{
    QToolButton* button = toolButton(objectName, text, tip);
    button->setCheckable(true);
    button->setStyleSheet("QToolButton { border: none } QToolButton:focus { text-decoration: underline }");
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setArrowType(Qt::RightArrow);
    button->setIconSize({10, 10});
    QObject::connect(button, &QToolButton::toggled, button,
                     [button](bool open) { button->setArrowType(open ? Qt::DownArrow : Qt::RightArrow); });
    return button;
}

/// Small print that explains the control above it.
inline QLabel* reasonLabel(const QString& objectName, bool wrap = true)
{
    QLabel* label = plainLabel(objectName, wrap);
    QFont small = label->font();
    small.setPointSizeF(0.9 * small.pointSizeF());
    label->setFont(small);
    label->setForegroundRole(QPalette::PlaceholderText);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    label->setWordWrap(wrap);
    return label;
}

} // namespace halocline
