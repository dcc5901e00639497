#include "widgets/figure/scene_builder.h"

#include "compute/core/error.h"
#include "compute/field/units.h"
#include "widgets/figure/builders.h"
#include "widgets/figure/map_axes.h"
#include "widgets/figure/slicing.h"

#include <algorithm>
#include <cmath>

namespace halocline {
namespace {

/// Unlike a colour's fraction, it goes on past the ends, so that an isosurface can lie there.
double levelOf(double value, const ColourScale& scale)
{
    if (scale.log)
        return value <= 0 ? -1 : std::log(value / scale.low) / std::log(scale.high / scale.low);
    return (value - scale.low) / (scale.high - scale.low);
}

std::vector<double> isolevelsOf(const Solid& solid, const std::string& typed, Names& notes)
{
    const ColourScale& scale = solid.colours;
    std::vector<double> levels = scale.diverges ? std::vector{0.25, 0.75} : std::vector{solid.thresholded ? 0.0 : 0.5};
    if (typed.empty()) {
        Names values;
        for (const double level : levels)
            values.push_back(fmt::format("{:.4g}", scale.log ? scale.low * std::pow(scale.high / scale.low, level)
                                                             : std::lerp(scale.low, scale.high, level)));
        notes.push_back(fmt::format("Isosurface at {}.", join(values, " and ")));
        return levels;
    }
    levels.clear();
    for (const std::string& word : split(typed, ",;"))
        if (!std::isfinite(levels.emplace_back(levelOf(parseNumber(word).value_or(gap), scale))))
            throw UsageError("The isovalue {} is not understood. Write a number, or several such as -0.01, 0.01.",
                             typed);
    return levels;
}

/// A flat domain is raised to about half its width, in round factors. So is one whose z has other units.
double exaggerationOf(const Scene& scene, bool sameUnits, const std::string& typed, Names& notes)
{
    const auto length
        = [&](std::size_t axis) { return scene.axes[axis].edges.back() - scene.axes[axis].edges.front(); };
    const double wanted = 0.55 * std::max(length(0), length(1)) / length(2);
    const double decade = std::pow(10, std::floor(std::log10(wanted)));
    const double usual = scene.axes[2].nodes.size() == 1 ? 1
                         : sameUnits                     ? std::max(std::round(wanted / decade) * decade, 1.0)
                                                         : wanted;
    const double factor = typed.empty() ? 1 : parseNumber(typed).value_or(0);
    if (!(factor > 0 && std::isfinite(factor)))
        throw UsageError("The vertical exaggeration {} must be a positive number.", typed);
    const double chosen = sameUnits && !typed.empty() ? factor : factor * usual;
    if (chosen != 1)
        notes.push_back(sameUnits ? fmt::format("In 3D, z is stretched {:g} times.", chosen)
                                  : "In 3D, z is not to scale.");
    return chosen;
}

/// Gaps take the mean height of their level. Null if a level has none.
std::shared_ptr<const std::vector<float>> heightsOf(const Solid& solid)
{
    RunReader reader(*solid.heights->source);
    const std::span all = reader.readAll();
    const auto heights = std::make_shared<std::vector<float>>(all.begin(), all.end());
    const Index plane = std::ssize(all) / solid.field.dims[0].size;
    for (const Index level : indicesIn(solid.drawn[0].interior)) {
        const std::span own = std::span(*heights).subspan(level * plane, plane);
        double sum = 0;
        double count = 0;
        for (const float height : own)
            if (!std::isnan(height))
                std::tie(sum, count) = std::pair(sum + height, count + 1);
        if (count == 0)
            return nullptr;
        std::ranges::replace_if(own, [](float height) { return std::isnan(height); }, static_cast<float>(sum / count));
    }
    return heights;
}

/// Makes z an axis that spans the heights.
void spanHeights(Scene& scene, const Solid& solid)
{
    const Extremes found = extremesOf(*solid.heights->source);
    Scene::Axis& z = scene.axes[2];
    z.title = "Height (m)";
    for (std::size_t edge = 0; edge < z.edges.size(); ++edge) {
        const std::size_t inside = std::clamp(edge, z.interiorBegin, z.interiorEnd) - z.interiorBegin;
        z.edges[edge] = std::lerp(found.low, found.high,
                                  static_cast<double>(inside) / static_cast<double>(z.interiorEnd - z.interiorBegin));
    }
}

} // namespace

Scene sceneOf(const Solid& solid, const FigureSettings& settings, Names& notes)
{
    const Variable& field = solid.field;
    Scene scene{.diverges = solid.colours.diverges, .closesAtGaps = solid.thresholded};
    for (std::size_t a = 0; a < 3; ++a) {
        const Dimension& axis = field.dims[2 - a];
        const DrawnAxis& drawn = solid.drawn[2 - a];
        scene.axes[a] = {labelWithUnits(figureAxis(axis).name, axis.nodeUnits()),
                         drawn.edges,
                         axis.allNodes(),
                         static_cast<std::size_t>(drawn.interior.begin),
                         static_cast<std::size_t>(drawn.interior.end),
                         static_cast<std::size_t>(solid.cursor[2 - a])};
    }
    if (solid.heights && solid.drawn[0].interior.size() > 1)
        scene.heights = heightsOf(solid);
    if (scene.heights)
        spanHeights(scene, solid);
    const bool sameUnits = (scene.heights ? "m" : field.dims[0].nodeUnits()) == field.dims[2].nodeUnits();
    scene.axes[2].stretch = (field.dims[0].downward && !scene.heights ? -1 : 1)
                            * exaggerationOf(scene, sameUnits, setting(settings, "exaggeration"), notes);

    for (std::size_t i = 0; i < scene.colours.size(); ++i)
        scene.colours[i] = solid.colours.colourAt(static_cast<double>(i) / 255);
    const std::string mode = setting(settings, "3d");
    scene.mode = mode == "volume"       ? Scene::Mode::Volume
                 : mode == "isosurface" ? Scene::Mode::Isosurface
                                        : Scene::Mode::Slices;
    if (scene.mode == Scene::Mode::Isosurface)
        scene.isolevels = isolevelsOf(solid, setting(settings, "isovalue"), notes);
    return scene;
}

std::shared_ptr<const std::vector<float>> levelsOf(const Solid& solid)
{
    RunReader reader(*solid.field.source);
    const std::span values = reader.readAll();
    const auto levels = std::make_shared<std::vector<float>>(values.size());
    std::ranges::transform(values, levels->begin(), [scale = solid.colours](double value) {
        return static_cast<float>(std::clamp(levelOf(value, scale), -1e6, 1e6));
    });
    return levels;
}

Solid solidOfFmap(const Result& result, const FigureOptions& options, const HeatMap& slice)
{
    constexpr Index longestAxis = 256;
    const Variable map = thresholdedMap(result, options);
    std::vector<std::size_t> order = longAxes(map);
    if (order.size() != 3)
        throw UsageError("The map has {} axes, and the 3D view needs three.", order.size());
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t axis) { return map.dims[axis].role; });
    const Shape strides = denseStrides(map.shape());
    const Shape cursor = cursorOf(result, options);

    Solid solid{.colours = colourScaleOf(slice), .thresholded = options.threshold->has_value()};
    std::vector<Walk> walks;
    for (const std::size_t own : order) {
        Dimension& axis = solid.field.dims.emplace_back(map.dims[own]);
        const Index last = axis.size - 1;
        const Index step = ceilDiv(axis.size, longestAxis);
        const Index count = ceilDiv(axis.size, step);
        const bool descends = axis.node(last) < axis.node(0);
        const Walk indices(count, descends ? last : 0, descends ? -step : step);
        axis.setNodes(gathered(axis.allNodes(), {indices}));
        walks.push_back(indices.mapped(strides[own], 0));
        solid.drawn.push_back({.edges = Dimension{.size = count, .nodes = axis.nodes}.interior().edges,
                               .interior = {0, count},
                               .stride = step});
        solid.cursor.push_back((descends ? last - cursor[own] : cursor[own]) / step);
    }
    solid.field.source = memorySource(gathered(map.values(), walks), solid.field.shape());
    return solid;
}

} // namespace halocline
