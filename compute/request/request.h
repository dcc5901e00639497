#pragma once

#include "compute/field/result.h"

#include <span>
#include <variant>

namespace halocline {

/// As `map`, it names no column, but F where it passes the figure's threshold.
constexpr std::string_view thresholdedMapName = "thresholded";

/// One analysis, as the command line, the window and a recipe all fill it in. Settings keep the text that
/// docs/command-line.md describes, and an empty one means its default.
struct Request {
    Analysis analysis = Analysis::Profile;
    Names files; ///< None means the demo.
    Names quantities;
    Names definitions;

    std::string axes;
    std::string halo;
    Names locations;
    std::string periodic;
    std::string library;

    Names select;
    std::string over;
    std::string primesAbout;
    std::string weights;
    std::string walls;
    std::string mask;
    std::string where;
    std::string stats;

    std::string along;
    bool radial = false;
    std::string cross;
    std::string window;
    std::string detrend;
    std::string segment;
    std::string overlap;
    std::string gaps;
    bool angular = false;
    bool inverse = false;

    std::string samples;
    std::string groups;
    Names columns;
    Names covariates;
    std::string covariateTable;
    bool welch = false;
    std::string permutations;
    std::string seed;
    std::string blocks;
    std::string map;
    std::string underlay;

    std::string bins;
    std::string range;
    std::string meanOf;

    std::string device;
    std::string threads;
    std::string memory;

    std::string rawShape;
    std::string rawType;
    std::string rawOrder;
    std::string rawOffset;

    bool operator==(const Request&) const = default;
};

/// A setting of a request. The command line, recipes and "Copy as command" all come from this one table.
struct Option {
    std::string_view name;
    std::variant<std::string Request::*, Names Request::*, bool Request::*> member;
    std::string_view valueName;
    std::string_view help;
    unsigned analyses = ~0U; ///< A bit for each Analysis that takes it.

    [[nodiscard]] bool serves(Analysis analysis) const
    {
        return (analyses >> static_cast<unsigned>(analysis) & 1U) != 0;
    }
};

std::span<const Option> requestOptions();

bool takesOption(Analysis analysis, std::string_view name);

/// The options that say how to read a file, which `info` takes too.
std::span<const Option> datasetOptions();

} // namespace halocline
