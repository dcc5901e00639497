#pragma once

#include "compute/request/figure_kinds.h"
#include "compute/request/option.h"

#include <span>

namespace halocline {

/// The texts of a figure's options, by name, as a recipe holds them.
using FigureSettings = std::map<std::string, std::string>;

/// Empty if not set.
std::string setting(const FigureSettings& settings, const std::string& name);

enum class View { Auto, Curves, Map, Separate, Together };
enum class LimitsFrom { Auto, Slice, Whole };

/// How a result is drawn.
struct FigureOptions {
#define OPTION(type, member, ...) HALOCLINE_UNBRACKETED type member{};
#include "compute/request/figure_options.inc"
#undef OPTION
};

std::span<const OptionOf<FigureOptions>> figureOptions();

/// Passes over names that are no option of this analysis. Throws UsageError for a text that is not understood.
FigureOptions parseFigureOptions(const FigureSettings& settings, Analysis analysis);

} // namespace halocline
