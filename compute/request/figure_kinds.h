#pragma once

#include "compute/request/kinds.h"
#include "compute/statistics/threshold.h"

#include <map>

namespace halocline {

// The kinds of value that the options of a figure have.

/// One of the words, in lower case. The first is the default.
template <Words words>
struct Word : Kind<std::string> {
    static Names choices() { return split(words.text, "|"); }
    static std::string usual() { return choices().front(); }
    static std::string parse(const std::string& text) { return choices()[placeAmong(choices(), text)]; }
};

/// Entries between semicolons, one for each panel. A single entry serves them all.
template <class Entry>
struct PerPanel {
    std::vector<Entry> entries;

    [[nodiscard]] Entry of(std::size_t panel) const
    {
        if (entries.size() == 1)
            return entries[0];
        return panel < entries.size() ? entries[panel] : Entry();
    }
};

struct PanelLabels : Kind<PerPanel<std::string>> {
    static Value parse(const std::string& text) { return {split(text, ";")}; }
};

struct PanelLimits : Kind<PerPanel<std::optional<Interval>>> {
    static Value parse(const std::string& text);
};

/// The horizontal and the vertical limits of each panel. Here a single entry serves only the first.
struct PanelZooms : Kind<std::vector<std::optional<std::array<Interval, 2>>>> {
    static Value parse(const std::string& text);
};

/// Entries of the form NAME=VALUE, between semicolons. A name may hold = itself, as "z = -8 m" does.
struct NamedValues {
    Names entries;

    /// Empty if no entry has this name. A prime may be typed as an apostrophe.
    [[nodiscard]] std::string of(const std::string& name) const;
};

struct CurveEntries : Kind<NamedValues> {
    static Value parse(const std::string& text);
};

/// Coordinates, by the key of their axis.
struct Coordinates : Kind<std::map<std::string, std::vector<double>>> {
    static Value parse(const std::string& text);
};

struct PowerLaw {
    double slope = 0;
    std::string exponent; ///< In superscript.
};

struct Slope : Kind<std::optional<PowerLaw>> {
    static Value parse(const std::string& text);
};

struct ThresholdTest : Kind<std::optional<Threshold>> {
    static Value parse(const std::string& text);
};

struct Slices {
    std::string axis;
    std::vector<double> places; ///< If empty, they are spread over what the map shows.
};

struct SliceList : Kind<std::optional<Slices>> {
    static Value parse(const std::string& text);
};

/// The width and the height, in inches.
struct FigureSize : Kind<std::array<double, 2>> {
    static Value parse(const std::string& text);
};

/// In points.
struct FontSize : Kind<double> {
    static Value parse(const std::string& text);
};

} // namespace halocline
