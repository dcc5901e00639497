#pragma once

#include "compute/field/result.h"
#include "compute/field/scenery.h"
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
    std::string label; ///< The user's own, in place of the name and the units. It may hold TeX.
    Calendar calendar = Calendar::Standard;
    Metric metric = Metric::Linear; ///< The ticks of an angle read as 60°W.
};

struct Curve {
    enum class Style { Line, Faint, Points, Steps, Pinned, Bars, Ground, Band };
    enum class Stroke { Usual, Solid, Dashed, Dotted, DashDot, Points };

    Label label;
    std::vector<double> x, y;
    std::vector<double> spread; ///< Half the width of a band, in the direction of the values.
    bool vertical = false; ///< The values run along x, as in a profile.
    int colour = 0;
    Style style = Style::Line;
    int dashes = 0; ///< Tells apart curves of one colour.
    Names pointNames; ///< If set, hovering over a point shows its own.
    std::string quantity; ///< Empty for a curve that only accompanies another.

    // The user's own.
    std::string name; ///< It may hold TeX.
    std::optional<std::uint32_t> rgb;
    Stroke stroke = Stroke::Usual;

    /// What the options of a figure call it.
    [[nodiscard]] const std::string& key() const { return label.empty() ? quantity : label.plain; }
};

/// It points along (u, v) on the paper, whatever the axes' scales.
struct Arrow {
    MapPoint at;
    double u = 0;
    double v = 0;
};

struct Arrows {
    std::vector<Arrow> all;
    double key = 0; ///< A round length near that of the longer ones.
    std::string label; ///< Of the key.
};

struct HeatMap {
    /// Whether the colours may diverge about zero.
    enum class Zero { IfBalanced, IsTheMiddle, MeansNothing };

    std::vector<double> xEdges, yEdges; ///< Ascending.
    std::vector<double> values; ///< x fastest; NaN is left blank.
    std::vector<double> underlay; ///< Drawn in grey where `values` is blank.
    std::optional<std::pair<double, double>> underlayLimits;
    std::vector<double> stipple; ///< If set, the cells that are not NaN in it get dots.
    FigureAxis scale;
    std::string scaleNote; ///< Follows the scale's name and units.
    std::optional<std::pair<double, double>> limits;
    std::string colours; ///< As the option `colours` names it, or empty.
    Zero zero = Zero::IfBalanced;
    bool gapsAreLand = false;
    bool sharesColourBar = true; ///< With the next map, if their scales are the same.

    /// If set, the cells are drawn as its polygons. The edges then only give each cell's coordinates on the grid.
    std::shared_ptr<const Chart> chart;
    std::vector<std::int32_t> places; ///< In `values`, of each cell of the chart.
    bool hasCoasts = true;
    std::vector<double> contours; ///< Of another quantity, on the same cells.
    Arrows arrows;

    [[nodiscard]] Index columns() const { return std::ssize(xEdges) - 1; }
};

struct Rectangle {
    double left = 0, right = 0, bottom = 0, top = 0;

    [[nodiscard]] bool holds(MapPoint point) const
    {
        return point.x >= left && point.x <= right && point.y >= bottom && point.y <= top;
    }
    bool operator==(const Rectangle&) const = default;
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
    enum class Drag { Nothing, Box, Line };

    std::string title;
    FigureAxis x, y;
    std::vector<Curve> curves;
    std::optional<HeatMap> map;
    std::optional<SlopeGuide> guide;
    std::optional<std::pair<double, double>> cursor; ///< This, `interior` and `selection` are on the grid's own axes.
    std::string leftMark, rightMark;
    bool equalScales = false;
    bool isPicture = false; ///< It has no axes or frame, and shares its scale with the figure's other pictures.
    bool legend = true;
    std::string legendCorner; ///< Such as "top-left"; empty for the emptiest.
    std::string letter; ///< Such as "(a)".
    std::optional<Rectangle> interior; ///< Of a map: the rest is halo.
    std::optional<Rectangle> selection;
    Drag drag = Drag::Nothing;

    std::string typedTitle; ///< In place of `title`. It may hold TeX.
    std::string sharedName; ///< Of the axis of values, where quantities with long names share it.
    std::string bandName, faintName; ///< What the legend calls those parts of its curves.
    std::optional<Rectangle> zoom;
    MapLine route; ///< A line over a map.
    double stretch = 0; ///< If set, the frame takes the shape at which a unit of y is so many of x long.
    int span = 1; ///< The columns that it takes.

    [[nodiscard]] bool valuesRunAcross() const { return !curves.empty() && curves[0].vertical; }
    [[nodiscard]] FigureAxis& valueAxis() { return valuesRunAcross() ? x : y; }
};

/// All that is drawn, with no toolkit in it. The window and the exports draw the same one.
struct Figure {
    std::string title;
    std::vector<FigurePanel> panels;
    int columns = 0; ///< The most panels side by side, if not the usual four.
    Names notes, warnings; ///< Not drawn.
    bool titleIsTyped = false; ///< So it may hold TeX.
    bool fillsColumns = false; ///< It has exactly `columns`, where fewer would share the panels more evenly.
};

/// Throws UsageError for an option that does not fit the result.
Figure figureOf(const Result& result, const FigureOptions& options);

/// With none of the user's labels, limits and styles yet.
Figure unstyledFigureOf(const Result& result, const FigureOptions& options);

} // namespace halocline
