#include "app/recipe_files.h"

#include "compute/core/files.h"
#include "compute/service/describe.h"
#include "compute/service/service.h"
#include "widgets/plot/figure_export.h"

namespace halocline {

bool namesRecipe(const std::string& path)
{
    const std::string name = lowerCase(std::filesystem::path(path).filename().string());
    return name.ends_with(".png") || (name.ends_with(".json") && name != "zarr.json");
}

Recipe recipeInFile(const std::string& path)
{
    std::optional<Recipe> carried;
    if (lowerCase(path).ends_with(".nc")) {
        carried = recipeCarriedBy(Service().open({.files = {path}}));
    } else if (!lowerCase(path).ends_with(".png")) {
        carried = readRecipe(path);
    } else {
        // Qt would not say why a file cannot be read.
        readFile(path, 1);
        if (const std::string text = recipeInImage(path); !text.empty())
            carried = parseRecipe(text, "/", "in " + path);
    }
    if (!carried)
        throw Error("{} carries no recipe. Only the figures and results that Halocline writes do.", path);
    return std::move(*carried);
}

} // namespace halocline
