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

    bool operator==(const Recipe&) const = default;
};

/// Paths become relative to `folder`, or absolute if that is empty.
std::string recipeText(Recipe recipe, const std::filesystem::path& folder);

/// Relative paths are taken from `folder`. Throws Error, naming `origin`, for a damaged or newer recipe.
Recipe parseRecipe(const std::string& text, const std::filesystem::path& folder, const std::string& origin);

Recipe readRecipe(const std::filesystem::path& path);

/// Replaces the path of every file that a request reads.
void changePaths(Request& request, const std::function<std::filesystem::path(const std::string&)>& change);

/// Every file that a request reads.
Names inputPaths(Request request);

/// A command line for a POSIX shell that gives the same result.
std::string commandLine(const Recipe& recipe);

} // namespace halocline
