#pragma once

#include "compute/request/request.h"

#include <filesystem>

class QWidget;

namespace halocline {

// Each gives nothing if the user cancels.

Names askForFiles(QWidget* parent);
Names askForFolder(QWidget* parent);

/// The files and their layout. The dialog starts from the layout of `last`.
std::optional<Request> askForRawBinary(QWidget* parent, const Request& last);

std::filesystem::path askWhereIs(QWidget* parent, const std::filesystem::path& missing);

} // namespace halocline
