#pragma once

#include "compute/request/figure_options.h"
#include "compute/request/request.h"

#include <filesystem>
#include <functional>
#include <map>

namespace halocline {

/// A request with the settings of its figure, as saved in JSON. docs/recipes.md describes the format.
struct Recipe {
    Request request;
    FigureSettings figure;
    std::vector<Recipe> pins; ///< Their curves are drawn too.
    FigureSettings scene; ///< Of the window's 3D view.
    std::vector<Recipe> page; ///< If set, the figure is of these panels, and has the next settings.
    FigureSettings pageFigure;
    std::size_t panel = 0; ///< On a page, the one that it gives.

    bool operator==(const Recipe&) const = default;
};

/// Paths become relative to `folder`, or absolute if that is empty.
std::string recipeText(Recipe recipe, const std::filesystem::path& folder);

/// Relative paths are taken from `folder`. Throws Error, naming `origin`, for a damaged or newer recipe.
Recipe parseRecipe(const std::string& text, const std::filesystem::path& folder, const std::string& origin);

Recipe readRecipe(const std::filesystem::path& path);

/// Replaces the path of every file that a request reads.
void changePaths(Request& request, const std::function<std::filesystem::path(const std::string&)>& change);

/// Its own, those of its pins and those of its page.
std::vector<Request*> requestsIn(Recipe& recipe);

/// Every file that a request reads.
Names inputPaths(Request request);
Names allInputPaths(Recipe recipe);

/// A command line for a POSIX shell that gives the same result.
std::string commandLine(const Recipe& recipe);

/// A Python expression that does likewise. A field view is drawn in field.png.
std::string pythonCall(const Recipe& recipe);

} // namespace halocline
