#include "widgets/plot/theme.h"

#include <QApplication>
#include <QPainterStateGuard>
#include <QProxyStyle>
#include <QStyleOption>

namespace halocline {

namespace {

/// Fusion outlines a check box in a darker shade of the window, which a dark theme does not have.
class Style final : public QProxyStyle {
public:
    Style()
        : QProxyStyle("Fusion")
    {
    }

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override
    {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        if (element != PE_IndicatorCheckBox || !isDarkTheme())
            return;
        const QPainterStateGuard guard(painter);
        painter->setPen(option->palette.color(QPalette::PlaceholderText));
        painter->setBrush(Qt::NoBrush);
        painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
    }
};

} // namespace

void applyStyle()
{
    QApplication::setStyle(new Style);
}

void applyTheme(bool dark)
{
    QPalette palette(QColor(dark ? 0x3a3f47 : 0xefefef), QColor(dark ? 0x2b2f36 : 0xefefef));
    const QColor ink(dark ? 0xe4e6ea : 0x000000);
    const QColor faint(dark ? 0x8b929c : 0x858585);
    palette.setColor(QPalette::Base, QColor(dark ? 0x1e2126 : 0xffffff));
    palette.setColor(QPalette::AlternateBase, QColor(dark ? 0x262a30 : 0xf7f7f7));
    palette.setColor(QPalette::Highlight, QColor(0x2f7fc1));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::PlaceholderText, faint);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, ink);
        palette.setColor(QPalette::Disabled, role, faint);
    }
    QApplication::setPalette(palette);
}

bool isDarkTheme()
{
    return QApplication::palette().color(QPalette::Window).lightness() < 128;
}

QPalette figurePalette(bool dark)
{
    const QColor paper(dark ? 0x1e2126 : 0xffffff);
    QPalette palette(paper, paper);
    for (const auto role : {QPalette::WindowText, QPalette::Text})
        palette.setColor(role, QColor(dark ? 0xe4e6ea : 0x000000));
    palette.setColor(QPalette::Midlight, QColor(dark ? 0x353a42 : 0xe8e8e8));
    palette.setColor(QPalette::Mid, QColor(dark ? 0x9aa0a8 : 0x666666));
    return palette;
}

} // namespace halocline
