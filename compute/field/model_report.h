#pragma once

#include "compute/field/dataset.h"

namespace halocline {

/// The linear model of an F map: enough to draw its design, and the samples of a voxel.
struct ModelReport {
    using Columns = std::vector<std::vector<double>>;

    std::string axis; ///< Of the samples.
    Index selected = 0; ///< Samples along it.
    std::vector<int> samples; ///< Those that the model uses. The vectors below follow this list.
    Names sampleNames;

    Names columnNames;
    Columns columns;

    // A plot of the samples shows what is tested, with the rest of the model taken off.
    Columns shown, takenOff;
    Names adjustedFor;
    std::string groupsName;
    Names groupLabels; ///< One that is empty, if no factor is tested.
    std::vector<int> groupOf;
    std::string slopeName;
    std::vector<double> slope; ///< Empty if none is tested.

    bool masksByMeanImage = false;
    std::optional<Variable> smoothed; ///< The selected samples as they were tested, with that axis first.
};

} // namespace halocline
