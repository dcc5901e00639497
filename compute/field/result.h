#pragma once

#include "compute/core/job.h"
#include "compute/field/analysis.h"
#include "compute/field/dataset.h"
#include "compute/field/drawn_axis.h"
#include "compute/field/indices.h"
#include "compute/field/label.h"
#include "compute/field/map_places.h"
#include "compute/field/model_report.h"
#include "compute/field/values.h"

namespace halocline {

struct Scenery;

/// How a result came about, and what else its analysis found.
struct Report {
    Analysis analysis = Analysis::Profile;
    std::string method; ///< Such as "mean over x, y".
    Labels selections; ///< Such as "z = -25 m", for each dropped axis.
    bool isDifference = false; ///< Of two runs.
    bool hasPrimes = false; ///< So its values depend on how much was selected around them.
    bool mixesRequests = false; ///< Its runs are the results of unlike requests, such as pins.
    std::string recipe;
    std::string device;
    Timings timings;

    // Of an F map.
    std::optional<ModelReport> model; ///< None if there are many groupings.
    MapPlaces places;
    std::optional<Dataset> peaks, clusters;

    std::vector<DrawnAxis> drawn; ///< Of a field view, for each axis of its variable.
    std::shared_ptr<const Scenery> scenery; ///< Null unless the service expects figures.

    /// The method and the selections, as a title.
    [[nodiscard]] Label caption() const;
};

/// A dataset that an analysis made, so another can take it. It has the name of the input. Its notes and warnings are
/// for people: what code needs to know is in the report.
struct Result : Dataset {
    struct Run {
        std::string name;
        std::shared_ptr<const Result> result;
    };

    Report report;
    std::vector<Run> runs; ///< If the request names any. The variables are then those of the first.
};

/// The axis that a result keeps of an `interior()`.
Dimension resultAxis(const Dimension& interior, const Indices& taken);

/// An array of a result, held in memory.
Variable variableOf(std::string name, std::vector<Dimension> dims, Values values);

/// The largest difference between two results of one request, relative to the largest magnitude in its variable.
/// Infinite if they differ in shape or in where values are missing.
double largestDifference(const Dataset& a, const Dataset& b);

} // namespace halocline
