#include "widgets/plot/theme.h"

#include <QApplication>

namespace halocline {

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
