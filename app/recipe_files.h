#pragma once

#include "compute/service/recipe.h"

namespace halocline {

/// Whether its name is that of a recipe or of a PNG figure, neither of which is data.
bool namesRecipe(const std::string& path);

/// From a recipe's own file, or from a PNG or NetCDF file that Halocline wrote. Throws Error.
Recipe recipeInFile(const std::string& path);

} // namespace halocline
