#include "widgets/view3d/scene_geometry.h"

#include <algorithm>
#include <cmath>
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
    for (std::size_t a = 0; a < 3; ++a) {
        const Scene::Axis& axis = scene.axes[a];
        below[a] = axis.interiorBegin + static_cast<std::size_t>(point[a]);
        above[a] = std::min(axis.interiorBegin + static_cast<std::size_t>(std::ceil(point[a])), axis.interiorEnd - 1);
        point[a]
            = axis.stretch * std::lerp(axis.nodes[below[a]], axis.nodes[above[a]], point[a] - std::floor(point[a]));
    }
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
    point[normal] = axes[normal].stretch * axes[normal].nodes[axes[normal].cursor];
    for (const double up : axes[v].edges) {
        for (const double across : axes[u].edges) {
            point[u] = axes[u].stretch * across;
            point[v] = axes[v].stretch * up;
            points->InsertNextPoint(point.data());
        }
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
    auto image = imageOf<unsigned char>(scene, cells, VTK_UNSIGNED_CHAR, [](float level) {
        return static_cast<unsigned char>(std::isnan(level) ? 0 : 1.5F + 254 * std::clamp(level, 0.0F, 1.0F));
    });
    image->SetOrigin(bounds[0], bounds[2], bounds[4]);
    image->SetSpacing(spacing.data());
    return image;
}

} // namespace halocline
