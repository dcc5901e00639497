#include "app/window/preferences.h"

#include <QDir>
#include <QFileInfo>
#include <QGuiApplication>
#include <QMainWindow>
#include <QSettings>
#include <QStyleHints>

namespace halocline::preferences {
namespace {

constexpr qsizetype mostRecent = 10;

QSettings settings()
{
    return QSettings("halocline", "window");
}

} // namespace

std::vector<Names> recentFiles()
{
    std::vector<Names> recent;
    for (const QVariant& entry : settings().value("recent").toList()) {
        Names files;
        for (const QString& file : entry.toStringList())
            files.push_back(file.toStdString());
        if (!files.empty())
            recent.push_back(files);
    }
    return recent;
}

void addRecentFiles(const Names& files)
{
    QStringList entry;
    for (const std::string& file : files)
        entry << QDir::cleanPath(QFileInfo(QString::fromStdString(file)).absoluteFilePath());
    QVariantList recent = settings().value("recent").toList();
    recent.removeIf([&](const QVariant& other) { return other.toStringList() == entry; });
    recent.prepend(entry);
    settings().setValue("recent", recent.first(std::min(recent.size(), mostRecent)));
}

bool darkTheme()
{
    return settings().value("dark", QGuiApplication::styleHints()->colorScheme() == Qt::ColorScheme::Dark).toBool();
}

void setDarkTheme(bool dark)
{
    settings().setValue("dark", dark);
}

void restoreLayout(QMainWindow& window)
{
    window.restoreGeometry(settings().value("geometry").toByteArray());
    window.restoreState(settings().value("panels").toByteArray());
}

void saveLayout(const QMainWindow& window)
{
    settings().setValue("geometry", window.saveGeometry());
    settings().setValue("panels", window.saveState());
}

} // namespace halocline::preferences
