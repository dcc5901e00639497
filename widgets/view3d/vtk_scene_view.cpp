#include "widgets/view3d/scene_geometry.h"

#include <QImage>
#include <QTimer>
#include <QVTKOpenGLStereoWidget.h>
#include <algorithm>
#include <cmath>
#include <vtkActor.h>
#include <vtkBillboardTextActor3D.h>
#include <vtkCamera.h>
#include <vtkColorTransferFunction.h>
#include <vtkGPUVolumeRayCastMapper.h>
#include <vtkGenericOpenGLRenderWindow.h>
#include <vtkInteractorStyleTerrain.h>
#include <vtkOutlineSource.h>
#include <vtkPiecewiseFunction.h>
#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>
#include <vtkRenderWindowInteractor.h>
#include <vtkRenderer.h>
#include <vtkTextProperty.h>
#include <vtkVolume.h>
#include <vtkVolumeProperty.h>
#include <vtkWindowToImageFilter.h>

namespace halocline {
namespace {

using Colour = std::array<double, 3>;

Colour colourOf(std::uint32_t rgb)
{
    return {(rgb >> 16U) / 255.0, (rgb >> 8U & 255U) / 255.0, (rgb & 255U) / 255.0};
}

/// A round number near one end of a span (0 or 1), and inside it; or its middle (0.5).
double roundWithin(double from, double to, double along)
{
    const double step = std::copysign(std::pow(10, std::floor(std::log10(std::abs(to - from) / 2))) / 2, to - from);
    return along == 0   ? std::ceil(from / step - 1e-6) * step
           : along == 1 ? std::floor(to / step + 1e-6) * step
                        : (from + to) / 2;
}

/// Dragging turns the scene about its upright z, and the wheel zooms.
class Turntable final : public vtkInteractorStyleTerrain {
public:
    static Turntable* New() // NOLINT(readability-identifier-naming): VTK's name.
    {
        auto* style = new Turntable;
        style->InitializeObjectBase();
        return style;
    }

    void OnMouseWheelForward() override { zoom(1.15); }
    void OnMouseWheelBackward() override { zoom(1 / 1.15); }
    // VTK's keys would switch to wireframes and stereo.
    void OnChar() override { }

private:
    void zoom(double factor)
    {
        FindPokedRenderer(0, 0);
        CurrentRenderer->GetActiveCamera()->Zoom(factor);
        Interactor->Render();
    }
};

class VtkSceneView final : public QVTKOpenGLStereoWidget, public SceneView {
public:
    explicit VtkSceneView(QWidget* parent)
        : QVTKOpenGLStereoWidget(parent)
    {
        QSurfaceFormat surface = defaultFormat(false);
        surface.setAlphaBufferSize(0);
        setFormat(surface);
        const vtkNew<vtkGenericOpenGLRenderWindow> window;
        window->SetMultiSamples(0);
        setRenderWindow(window.Get());
        window->AddRenderer(m_renderer);
        window->GetInteractor()->SetInteractorStyle(vtkNew<Turntable>());
    }

    QWidget* widget() override { return this; }

    void show(const Scene& scene) override
    {
        m_renderer->RemoveAllViewProps();
        m_labelPlaces.clear();
        m_renderer->SetBackground(colourOf(scene.dark ? 0x1e2126 : 0xffffff).data());
        const bool solid = std::ranges::all_of(
            scene.axes, [](const Scene::Axis& axis) { return axis.interiorEnd > axis.interiorBegin + 1; });
        if (scene.mode == Scene::Mode::Volume && solid)
            addVolume(scene);
        else if (scene.mode == Scene::Mode::Isosurface && solid)
            addIsosurfaces(scene);
        else
            addSlices(scene);
        if (scene.heights)
            addSurface(ground(scene)).SetColor(colourOf(0xb5ab9a).data());
        addFrame(scene);
        if (const auto bounds = drawnBounds(scene, false); std::exchange(m_bounds, bounds) != bounds)
            return resetCamera();
        m_renderer->ResetCameraClippingRange();
        renderSoon();
    }

    void resetCamera() override
    {
        vtkCamera* camera = m_renderer->GetActiveCamera();
        camera->SetFocalPoint(0, 0, 0);
        camera->SetPosition(-1, -1.5, 0.8);
        camera->SetViewUp(0, 0, 1);
        camera->SetViewAngle(20);
        m_renderer->ResetCamera(m_bounds.data());
        camera->Zoom(width() > 1.4 * height() ? 1.08 : 0.9);
        // The labels stand outside the bounds.
        constexpr double farthest = 0.9;
        double reach = farthest;
        for (auto [x, y, z] : m_labelPlaces) {
            m_renderer->WorldToView(x, y, z);
            reach = std::max(reach, std::abs(y));
        }
        camera->Zoom(farthest / reach);
        renderSoon();
    }

    Camera camera() override
    {
        Camera numbers{};
        vtkCamera* own = m_renderer->GetActiveCamera();
        own->GetPosition(numbers.data());
        own->GetFocalPoint(&numbers[3]);
        own->GetViewUp(&numbers[6]);
        numbers[9] = own->GetViewAngle();
        return numbers;
    }

    void setCamera(const Camera& numbers) override
    {
        vtkCamera* own = m_renderer->GetActiveCamera();
        own->SetPosition(numbers.data());
        own->SetFocalPoint(&numbers[3]);
        own->SetViewUp(&numbers[6]);
        own->SetViewAngle(numbers[9]);
        m_renderer->ResetCameraClippingRange();
        renderSoon();
    }

    QImage picture(int scale) override
    {
        // Drawn at the larger size, since tiles would cut the labels.
        vtkRenderWindow* window = renderWindow();
        const std::array size{window->GetSize()[0], window->GetSize()[1]};
        const int dpi = window->GetDPI();
        window->SetSize(scale * size[0], scale * size[1]);
        window->SetDPI(scale * dpi);
        const vtkNew<vtkWindowToImageFilter> capture;
        capture->SetInput(window);
        capture->ReadFrontBufferOff();
        capture->Update();
        window->SetSize(size[0], size[1]);
        window->SetDPI(dpi);
        window->Render();
        vtkImageData* pixels = capture->GetOutput();
        const int* extent = pixels->GetDimensions();
        return QImage(static_cast<const uchar*>(pixels->GetScalarPointer()), extent[0], extent[1],
                      qsizetype{3} * extent[0], QImage::Format_RGB888)
            .flipped();
    }

private:
    /// As an event of its own, so that clicks get their turn between building a scene and drawing it.
    void renderSoon()
    {
        QTimer::singleShot(2, this, [this] { renderWindow()->Render(); });
    }

    vtkProperty& addSurface(vtkPolyData* surface)
    {
        const vtkNew<vtkPolyDataMapper> mapper;
        mapper->SetInputData(surface);
        const vtkNew<vtkActor> actor;
        actor->SetMapper(mapper);
        m_renderer->AddActor(actor);
        return *actor->GetProperty();
    }

    /// Unlit, so that they match the colour bar.
    void addSlices(const Scene& scene)
    {
        for (std::size_t normal = 0; normal < 3; ++normal)
            if (scene.axes[(normal + 1) % 3].nodes.size() > 1 && scene.axes[(normal + 2) % 3].nodes.size() > 1)
                addSurface(slicePlane(scene, normal)).LightingOff();
    }

    void addIsosurfaces(const Scene& scene)
    {
        for (const double level : scene.isolevels) {
            vtkProperty& look = addSurface(isosurface(scene, level));
            look.SetColor(colourOf(scene.colours[std::lround(255 * std::clamp(level, 0.0, 1.0))]).data());
            look.SetAmbient(0.3);
            look.SetDiffuse(0.75);
        }
    }

    void addVolume(const Scene& scene)
    {
        const vtkNew<vtkColorTransferFunction> colours;
        const vtkNew<vtkPiecewiseFunction> opacity;
        opacity->AddPoint(0, 0);
        for (int code = 1; code < 256; ++code) {
            const double level = (code - 1) / 254.0;
            const auto [red, green, blue] = colourOf(scene.colours[std::lround(255 * level)]);
            colours->AddRGBPoint(code, red, green, blue);
            opacity->AddPoint(code, (scene.closesAtGaps ? 0.2 : 0)
                                        + 0.7 * std::pow(scene.diverges ? std::abs(2 * level - 1) : level, 3));
        }
        const vtkSmartPointer<vtkImageData> image = evenVolume(scene);
        const vtkNew<vtkGPUVolumeRayCastMapper> mapper;
        mapper->SetInputData(image);
        const vtkNew<vtkVolume> volume;
        volume->SetMapper(mapper);
        vtkVolumeProperty* look = volume->GetProperty();
        look->SetColor(colours);
        look->SetScalarOpacity(opacity);
        look->SetScalarOpacityUnitDistance(image->GetLength() / 60);
        // Between a gap and a value there is nothing to interpolate.
        look->SetInterpolationType(image->GetScalarRange()[0] == 0 ? VTK_NEAREST_INTERPOLATION
                                                                   : VTK_LINEAR_INTERPOLATION);
        m_renderer->AddVolume(volume);
    }

    void addOutline(const std::array<double, 6>& bounds, const Colour& colour)
    {
        const vtkNew<vtkOutlineSource> outline;
        outline->SetBounds(bounds.data());
        outline->Update();
        vtkProperty& look = addSurface(outline->GetOutput());
        look.SetColor(colour[0], colour[1], colour[2]);
        look.LightingOff();
    }

    void addLabel(const QString& text, const std::array<double, 3>& place, bool dark)
    {
        const vtkNew<vtkBillboardTextActor3D> label;
        label->SetInput(qUtf8Printable(text));
        label->SetPosition(place[0], place[1], place[2]);
        vtkTextProperty* look = label->GetTextProperty();
        look->SetFontSize(13);
        look->SetColor(colourOf(dark ? 0xe4e6ea : 0x000000).data());
        look->SetJustificationToCentered();
        look->SetVerticalJustificationToCentered();
        m_renderer->AddActor(label);
        m_labelPlaces.push_back(place);
    }

    /// The interior's box with true coordinates, and the halo's around it.
    void addFrame(const Scene& scene)
    {
        const std::array<double, 6> inner = drawnBounds(scene, true);
        const std::array<double, 6> outer = drawnBounds(scene, false);
        if (inner != outer)
            addOutline(outer, colourOf(haloColour));
        addOutline(inner, colourOf(0x888888));
        // Beside the edges that the first view shows in front.
        const double space = 0.09 * std::max({outer[1] - outer[0], outer[3] - outer[2], outer[5] - outer[4]});
        const std::array<std::array<double, 3>, 3> edges{{{0, outer[2] - space, outer[4] - space / 2},
                                                          {outer[0] - space, 0, outer[4] - space / 2},
                                                          {outer[0] - space, outer[3] + space, 0}}};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            for (const double along :
                 scene.axes[axis].nodes.size() > 1 ? std::vector{0.0, 0.5, 1.0} : std::vector<double>()) {
                std::array<double, 3> place = edges[axis];
                const double stretch = scene.axes[axis].stretch;
                const double value = roundWithin(inner[2 * axis] / stretch, inner[2 * axis + 1] / stretch, along);
                place[axis] = stretch * value;
                const QString end = QString::number(value + 0.0);
                addLabel(along == 0.5 ? QString::fromStdString(scene.axes[axis].title) : end, place, scene.dark);
            }
        }
    }

    vtkNew<vtkRenderer> m_renderer;
    std::array<double, 6> m_bounds{};
    std::vector<std::array<double, 3>> m_labelPlaces;
};

} // namespace
} // namespace halocline

extern "C" [[gnu::visibility("default")]] halocline::SceneView* haloclineMakeSceneView(QWidget* parent)
{
    return new halocline::VtkSceneView(parent);
}
