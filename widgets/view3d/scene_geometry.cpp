#include "widgets/view3d/scene_geometry.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkFlyingEdges3D.h>
#include <vtkPolyDataNormals.h>
#include <vtkUnsignedCharArray.h>

namespace halocline {
namespace {

using Cell = std::array<std::size_t, 3>;

constexpr std::size_t longestEvenAxis = 192;

float levelAt(const Scene& scene, const Cell& cell)
{
    return (*scene.levels)[(cell[2] * scene.axes[1].nodes.size() + cell[1]) * scene.axes[0].nodes.size() + cell[0]];
}

std::size_t interiorSize(const Scene::Axis& axis)
{
    return axis.interiorEnd - axis.interiorBegin;
}

float heightAt(const Scene& scene, const Cell& cell)
{
    return (*scene.heights)[(cell[2] * scene.axes[1].nodes.size() + cell[1]) * scene.axes[0].nodes.size() + cell[0]];
}

/// At indices that need not be whole. It goes on beyond the outermost levels.
double heightBetween(const Scene& scene, const std::array<double, 3>& indices)
{
    Cell low{};
    std::array<double, 3> shares{};
    for (std::size_t a = 0; a < 3; ++a) {
        const Scene::Axis& axis = scene.axes[a];
        const auto first = static_cast<double>(axis.interiorBegin);
        const double below
            = std::max(first, std::min(std::floor(indices[a]), static_cast<double>(axis.interiorEnd) - 2));
        low[a] = static_cast<std::size_t>(below);
        shares[a] = a == 2 ? indices[a] - below : std::clamp(indices[a] - below, 0.0, 1.0);
    }
    double height = 0;
    for (std::size_t corner = 0; corner < 8; ++corner) {
        Cell cell{};
        double weight = 1;
        for (std::size_t a = 0; a < 3; ++a) {
            const std::size_t step = corner >> a & 1U;
            cell[a] = std::min(low[a] + step, scene.axes[a].interiorEnd - 1);
            weight *= step == 1 ? shares[a] : 1 - shares[a];
        }
        height += weight * heightAt(scene, cell);
    }
    return height;
}

/// The level of the cell of a column that holds a height. None above or below the column.
std::optional<std::size_t> levelHolding(const Scene& scene, std::size_t i, std::size_t j, double height)
{
    const Scene::Axis& z = scene.axes[2];
    for (std::size_t k = z.interiorBegin; k < z.interiorEnd; ++k) {
        const double own = heightAt(scene, {i, j, k});
        const double before
            = k > z.interiorBegin ? heightAt(scene, {i, j, k - 1}) : 2 * own - heightAt(scene, {i, j, k + 1});
        const double after = k + 1 < z.interiorEnd ? heightAt(scene, {i, j, k + 1}) : 2 * own - before;
        if ((2 * height - own - before) * (2 * height - own - after) <= 0)
            return k;
    }
    return std::nullopt;
}

/// Fills an image, each of whose indices stands for the cell that `cells` lists.
template <class T, class Convert>
vtkSmartPointer<vtkImageData> imageOf(const Scene& scene, const std::array<std::vector<std::size_t>, 3>& cells,
                                      int type, Convert convert)
{
    auto image = vtkSmartPointer<vtkImageData>::New();
    image->SetDimensions(static_cast<int>(cells[0].size()), static_cast<int>(cells[1].size()),
                         static_cast<int>(cells[2].size()));
    image->AllocateScalars(type, 1);
    auto* next = static_cast<T*>(image->GetScalarPointer());
    for (const std::size_t k : cells[2])
        for (const std::size_t j : cells[1])
            for (const std::size_t i : cells[0])
                *next++ = convert(levelAt(scene, {i, j, k}));
    return image;
}

/// Moves a point from indices to drawn coordinates. Returns false if it lies beside a gap.
bool placePoint(const Scene& scene, std::array<double, 3>& point)
{
    Cell below{};
    Cell above{};
    std::array<double, 3> indices{};
    for (std::size_t a = 0; a < 3; ++a) {
        const Scene::Axis& axis = scene.axes[a];
        indices[a] = static_cast<double>(axis.interiorBegin) + point[a];
        below[a] = axis.interiorBegin + static_cast<std::size_t>(point[a]);
        above[a] = std::min(axis.interiorBegin + static_cast<std::size_t>(std::ceil(point[a])), axis.interiorEnd - 1);
        point[a]
            = axis.stretch * std::lerp(axis.nodes[below[a]], axis.nodes[above[a]], point[a] - std::floor(point[a]));
    }
    if (scene.heights)
        point[2] = scene.axes[2].stretch * heightBetween(scene, indices);
    return !std::isnan(levelAt(scene, below) + levelAt(scene, above));
}

} // namespace

std::array<double, 6> drawnBounds(const Scene& scene, bool interior)
{
    std::array<double, 6> bounds{};
    for (std::size_t a = 0; a < 3; ++a) {
        const Scene::Axis& axis = scene.axes[a];
        const double first = axis.stretch * axis.edges[interior ? axis.interiorBegin : 0];
        const double last = axis.stretch * axis.edges[interior ? axis.interiorEnd : axis.nodes.size()];
        std::tie(bounds[2 * a], bounds[2 * a + 1]) = std::minmax(first, last);
    }
    return bounds;
}

vtkSmartPointer<vtkPolyData> slicePlane(const Scene& scene, std::size_t normal)
{
    const std::size_t u = (normal + 1) % 3;
    const std::size_t v = (normal + 2) % 3;
    const auto& axes = scene.axes;
    const vtkNew<vtkPoints> points;
    std::array<double, 3> point{};
    std::array<double, 3> indices{};
    point[normal] = axes[normal].stretch * axes[normal].nodes[axes[normal].cursor];
    indices[normal] = static_cast<double>(axes[normal].cursor);
    for (indices[v] = -0.5; const double up : axes[v].edges) {
        for (indices[u] = -0.5; const double across : axes[u].edges) {
            point[u] = axes[u].stretch * across;
            point[v] = axes[v].stretch * up;
            if (scene.heights)
                point[2] = axes[2].stretch * heightBetween(scene, indices);
            points->InsertNextPoint(point.data());
            ++indices[u];
        }
        ++indices[v];
    }
    const vtkNew<vtkCellArray> quads;
    const vtkNew<vtkUnsignedCharArray> colours;
    colours->SetNumberOfComponents(3);
    const auto row = static_cast<vtkIdType>(axes[u].edges.size());
    Cell cell{};
    cell[normal] = axes[normal].cursor;
    for (cell[v] = axes[v].interiorBegin; cell[v] < axes[v].interiorEnd; ++cell[v]) {
        for (cell[u] = axes[u].interiorBegin; cell[u] < axes[u].interiorEnd; ++cell[u]) {
            const float level = levelAt(scene, cell);
            if (std::isnan(level))
                continue;
            const auto corner = static_cast<vtkIdType>(cell[v] * row + cell[u]);
            quads->InsertNextCell({corner, corner + 1, corner + row + 1, corner + row});
            const std::uint32_t colour = scene.colours[std::lround(255 * std::clamp(level, 0.0F, 1.0F))];
            colours->InsertNextTuple3(colour >> 16U, colour >> 8U & 255U, colour & 255U);
        }
    }
    auto plane = vtkSmartPointer<vtkPolyData>::New();
    plane->SetPoints(points);
    plane->SetPolys(quads);
    plane->GetCellData()->SetScalars(colours);
    return plane;
}

vtkSmartPointer<vtkPolyData> isosurface(const Scene& scene, double level)
{
    std::array<std::vector<std::size_t>, 3> cells;
    for (std::size_t a = 0; a < 3; ++a)
        for (std::size_t cell = scene.axes[a].interiorBegin; cell < scene.axes[a].interiorEnd; ++cell)
            cells[a].push_back(cell);
    const vtkNew<vtkFlyingEdges3D> contour;
    const auto filled = [level](float value) { return std::isnan(value) ? static_cast<float>(level - 1) : value; };
    contour->SetInputData(imageOf<float>(scene, cells, VTK_FLOAT, filled));
    contour->SetValue(0, level);
    contour->ComputeNormalsOff();
    contour->ComputeScalarsOff();
    contour->Update();

    vtkPolyData* surface = contour->GetOutput();
    std::vector<bool> valid;
    for (vtkIdType id = 0; id < surface->GetNumberOfPoints(); ++id) {
        std::array<double, 3> point{};
        surface->GetPoint(id, point.data());
        valid.push_back(placePoint(scene, point));
        surface->GetPoints()->SetPoint(id, point.data());
    }
    const vtkNew<vtkCellArray> kept;
    const vtkNew<vtkIdList> corners;
    for (vtkIdType id = 0; id < surface->GetNumberOfPolys(); ++id) {
        surface->GetPolys()->GetCellAtId(id, corners);
        if (!scene.closesAtGaps
            && !std::all_of(corners->begin(), corners->end(), [&](vtkIdType corner) { return valid[corner]; }))
            continue;
        kept->InsertNextCell(corners);
    }
    surface->SetPolys(kept);
    const vtkNew<vtkPolyDataNormals> smooth;
    smooth->SetInputData(surface);
    smooth->SplittingOff();
    smooth->ConsistencyOff();
    smooth->Update();
    return smooth->GetOutput();
}

vtkSmartPointer<vtkImageData> evenVolume(const Scene& scene)
{
    const std::array<double, 6> bounds = drawnBounds(scene, true);
    std::array<std::vector<std::size_t>, 3> cells;
    std::array<double, 3> spacing{};
    for (std::size_t a = 0; a < 3; ++a) {
        const Scene::Axis& axis = scene.axes[a];
        // More samples than cells, so that the thin cells of a stretched axis still show.
        const std::size_t count = std::clamp<std::size_t>((a == 2 ? 3 : 1) * interiorSize(axis), 32, longestEvenAxis);
        spacing[a] = (bounds[2 * a + 1] - bounds[2 * a]) / static_cast<double>(count - 1);
        for (std::size_t i = 0; i < count; ++i) {
            const double at = (bounds[2 * a] + static_cast<double>(i) * spacing[a]) / axis.stretch;
            const auto cell = static_cast<std::size_t>(std::ranges::upper_bound(axis.edges, at) - axis.edges.begin());
            cells[a].push_back(std::clamp(cell, axis.interiorBegin + 1, axis.interiorEnd) - 1);
        }
    }
    const auto codeOf = [](float level) {
        return static_cast<unsigned char>(std::isnan(level) ? 0 : 1.5F + 254 * std::clamp(level, 0.0F, 1.0F));
    };
    auto image = imageOf<unsigned char>(scene, cells, VTK_UNSIGNED_CHAR, codeOf);
    auto* next = static_cast<unsigned char*>(image->GetScalarPointer());
    for (std::size_t layer = 0; scene.heights && layer < cells[2].size(); ++layer) {
        const double height = (bounds[4] + static_cast<double>(layer) * spacing[2]) / scene.axes[2].stretch;
        for (const std::size_t j : cells[1]) {
            for (const std::size_t i : cells[0]) {
                const std::optional<std::size_t> k = levelHolding(scene, i, j, height);
                *next++ = codeOf(k ? levelAt(scene, {i, j, *k}) : NAN);
            }
        }
    }
    image->SetOrigin(bounds[0], bounds[2], bounds[4]);
    image->SetSpacing(spacing.data());
    return image;
}

vtkSmartPointer<vtkPolyData> ground(const Scene& scene)
{
    const auto& [x, y, z] = scene.axes;
    const vtkNew<vtkPoints> points;
    const vtkNew<vtkCellArray> quads;
    const auto row = static_cast<vtkIdType>(interiorSize(x));
    for (std::size_t j = y.interiorBegin; j < y.interiorEnd; ++j) {
        for (std::size_t i = x.interiorBegin; i < x.interiorEnd; ++i) {
            const auto heightOfEdge = [&](std::size_t edge) {
                return heightBetween(scene,
                                     {static_cast<double>(i), static_cast<double>(j), static_cast<double>(edge) - 0.5});
            };
            const bool isLand = std::isnan(
                std::fmax(levelAt(scene, {i, j, z.interiorBegin}), levelAt(scene, {i, j, z.interiorEnd - 1})));
            // An ocean's columns end near 0, and only there does a column with no value mean land.
            const auto [bottom, top] = std::minmax({heightOfEdge(z.interiorBegin), heightOfEdge(z.interiorEnd)});
            const vtkIdType own = points->InsertNextPoint(x.stretch * x.nodes[i], y.stretch * y.nodes[j],
                                                          z.stretch * (isLand && top < 100 ? top : bottom));
            if (i > x.interiorBegin && j > y.interiorBegin)
                quads->InsertNextCell({own - row - 1, own - row, own, own - 1});
        }
    }
    auto surface = vtkSmartPointer<vtkPolyData>::New();
    surface->SetPoints(points);
    surface->SetPolys(quads);
    return surface;
}

} // namespace halocline
