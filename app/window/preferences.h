#pragma once

#include "compute/core/text.h"

class QMainWindow;

namespace halocline {

/// What the window remembers between runs, in Qt's settings.
namespace preferences {

/// The newest first. Each entry is the files of one dataset, or a recipe.
std::vector<Names> recentFiles();
void addRecentFiles(const Names& files);

/// The desktop's choice, until the user makes one.
bool darkTheme();
void setDarkTheme(bool dark);

void restoreLayout(QMainWindow& window);
void saveLayout(const QMainWindow& window);

} // namespace preferences
} // namespace halocline
