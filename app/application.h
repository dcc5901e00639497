#pragma once

#include <QApplication>

#include <memory>

namespace halocline {

enum class Display { Screen, None };

std::unique_ptr<QApplication> makeApplication(Display display);

bool hasDisplay();

} // namespace halocline
