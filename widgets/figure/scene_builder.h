#pragma once

#include "widgets/figure/colour_scale.h"
#include "widgets/view3d/scene.h"

namespace halocline {

/// A field on the axes z, y and x, all ascending, as the 3D view needs it.
struct Solid {
    Variable field;
    std::vector<DrawnAxis> drawn;
    Shape cursor;
    ColourScale colours;
    bool thresholded = false; ///< Its gaps are values too low to show, not missing ones.
    std::optional<Variable> heights; ///< Of its cells, where levels vary by column.
};

/// The settings are `3d`, `isovalue` and `exaggeration`. `notes` gets what was chosen for the user. Throws UsageError.
Scene sceneOf(const Solid& solid, const FigureSettings& settings, Names& notes);

/// The scene's `levels`, which `sceneOf` leaves out because they take a moment.
std::shared_ptr<const std::vector<float>> levelsOf(const Solid& solid);

/// The voxels of an F map that pass its threshold, thinned if they are many. Throws UsageError unless it has three
/// axes.
Solid solidOfFmap(const Result& result, const FigureOptions& options, const HeatMap& slice);

} // namespace halocline
