#pragma once

#include "compute/request/kinds.h"
#include "compute/statistics/model_formula.h"
#include "compute/statistics/threshold.h"

namespace halocline {

// The kinds of value that the options of an F map have.

struct ModelText : Kind<ModelFormula> {
    static Value parse(const std::string& text);
};

/// One of the arrays of an F map.
struct MapName : Kind<Statistic> {
    static Value usual() { return Statistic::F; }
    static Value parse(const std::string& text);
};

/// What a voxel must pass to be in a cluster.
struct ClusterForming : Kind<std::optional<Threshold>> {
    static Value parse(const std::string& text);
};

/// Full widths at half maximum, by axis. One with no name is for every axis in space.
struct SmoothingWidths : Kind<std::map<std::string, double>> {
    static Value parse(const std::string& text);
};

struct CountOrShare {
    double amount = 0;
    bool isShare = false;

    [[nodiscard]] Index of(Index all) const;
};

struct SampleCount : Kind<CountOrShare> {
    static Value parse(const std::string& text);
};

} // namespace halocline
