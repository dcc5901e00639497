#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

class QImage;
class QWidget;

namespace halocline {

/// In no colour map.
constexpr std::uint32_t haloColour = 0xe03ca8;

/// All that the 3D view draws, with no toolkit in it. Arrays of three run x, y, z.
struct Scene {
    enum class Mode { Slices, Volume, Isosurface };

    struct Axis {
        std::string title;
        std::vector<double> edges; ///< Ascending.
        std::vector<double> nodes;
        std::size_t interiorBegin = 0; ///< The cells within the halo.
        std::size_t interiorEnd = 0;
        std::size_t cursor = 0;
        double stretch = 1; ///< Drawn length for each unit. Negative if larger values are lower.
    };

    std::array<Axis, 3> axes;
    /// x fastest. 0 and 1 are the ends of the colour scale, and NaN is blank.
    std::shared_ptr<const std::vector<float>> levels;
    /// Where levels vary by column: the height of each cell, with no gaps. z then only spans them.
    std::shared_ptr<const std::vector<float>> heights;
    std::array<std::uint32_t, 256> colours{};
    bool diverges = false; ///< The middle of the scale is clear in a volume, and not its low end.
    bool closesAtGaps = false; ///< Gaps are values below a threshold, so surfaces go on around them.
    Mode mode = Mode::Slices;
    std::vector<double> isolevels;
    bool dark = false;
};

/// A view of a scene. It lives in a module of its own, because VTK takes longer to load than the rest of the program.
class SceneView {
public:
    virtual ~SceneView() = default;

    /// The view goes with this widget.
    virtual QWidget* widget() = 0;
    virtual void show(const Scene& scene) = 0;
    virtual void resetCamera() = 0;

    /// Its position, the point that it looks at, its upward direction and its angle of view.
    using Camera = std::array<double, 10>;
    virtual Camera camera() = 0;
    virtual void setCamera(const Camera& camera) = 0;

    /// At `scale` times the size on the screen.
    virtual QImage picture(int scale) = 0;
};

/// The module's one function, "haloclineMakeSceneView".
using MakeSceneView = SceneView* (*)(QWidget * parent);

} // namespace halocline
