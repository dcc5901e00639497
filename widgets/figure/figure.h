#pragma once

#include "compute/field/result.h"
#include "compute/request/figure_options.h"

#include <map>

namespace halocline {

struct FigureAxis {
    std::string name;
    std::string units;
    bool log = false;
    bool inverted = false;
    bool tight = false; ///< Ends at the data, as a coordinate should.
    std::string reciprocalName; ///< Shown on hover as `reciprocalScale` / value, such as a wavelength.
    std::string reciprocalUnits;
    double reciprocalScale = 1;
    std::vector<double> covers; ///< Values that it reaches, whatever is drawn.
    Names categories; ///< If set, the labels of 0, 1, 2 and so on.
    std::optional<std::pair<double, double>> limits; ///< The user's own, low first.
    std::string label; ///< The user's own, in place of the name and the units.
    Calendar calendar = Calendar::Standard;
};

struct Curve {
    enum class Style { Line, Faint, Points, Steps, Pinned, Bars, Ground };

    std::string label;
    std::vector<double> x, y;
    std::vector<double> spread; ///< Half the width of a band, in the direction of the values.
    bool vertical = false; ///< The values run along x, as in a profile.
    int colour = 0;
    Style style = Style::Line;
    int dashes = 0; ///< Tells apart curves of one colour.
    Names pointNames; ///< If set, hovering over a point shows its own.
};

struct HeatMap {
    std::vector<double> xEdges, yEdges; ///< Ascending.
    std::vector<double> values; ///< x fastest; NaN is left blank.
    std::vector<double> underlay; ///< Drawn in grey where `values` is blank.
    std::optional<std::pair<double, double>> underlayLimits;
    std::vector<double> stipple; ///< If set, the cells that are not NaN in it get dots.
    FigureAxis scale;
    std::string scaleNote; ///< Follows the scale's name and units.
    std::optional<std::pair<double, double>> limits;
    std::string colours; ///< As the option `colours` names it, or empty.
};

struct Rectangle {
    double left = 0, right = 0, bottom = 0, top = 0;
};

/// A power law through a point, drawn for comparison.
struct SlopeGuide {
    double slope = 0;
    std::string label;
    double x = 1;
    double y = 1;
    double span = 4; ///< The ratio of its ends to x.
};

struct FigurePanel {
    std::string title;
    FigureAxis x, y;
    std::vector<Curve> curves;
    std::optional<HeatMap> map;
    std::optional<SlopeGuide> guide;
    std::optional<std::pair<double, double>> cursor;
    std::string leftMark, rightMark;
    bool equalScales = false;
    bool isPicture = false; ///< It has no axes or frame, and shares its scale with the figure's other pictures.
    bool legend = true;
    std::string legendCorner; ///< Such as "top-left"; empty for the emptiest.
    std::string letter; ///< Such as "(a)".
    std::optional<Rectangle> interior; ///< Of a map: the rest is halo.
    std::optional<Rectangle> selection;
    bool selectable = false; ///< A drag draws a box.
};

/// All that is drawn, with no toolkit in it. The window and the exports draw the same one.
struct Figure {
    std::string title;
    std::vector<FigurePanel> panels;
    int columns = 0; ///< The most panels side by side, if not the usual four.
    Names notes, warnings; ///< Not drawn.
};

/// Throws UsageError for an option that does not fit the result.
Figure figureOf(const Result& result, const FigureOptions& options);

} // namespace halocline
