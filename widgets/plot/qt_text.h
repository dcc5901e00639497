#pragma once

#include <QLabel>
#include <QString>
#include <QToolButton>

#include <string>

namespace halocline {

inline QString qt(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

inline QStringList qt(const std::vector<std::string>& texts)
{
    QStringList list;
    for (const std::string& text : texts)
        list << qt(text);
    return list;
}

/// Qt would take a name with angle brackets for markup.
inline QLabel* plainLabel(const QString& objectName, bool wrap = true)
{
    auto* label = new QLabel;
    label->setObjectName(objectName);
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(wrap);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

inline QToolButton* toolButton(const QString& objectName, const QString& text, const QString& tip)
{
    auto* button = new QToolButton;
    button->setObjectName(objectName);
    button->setText(text);
    button->setToolTip(tip);
    return button;
}

inline QString plainToolTip(std::string_view text)
{
    return "<p style='white-space:pre-wrap'>" + qt(text).toHtmlEscaped() + "</p>";
}

} // namespace halocline
