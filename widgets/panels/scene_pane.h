#pragma once

#include "widgets/figure/scene_builder.h"
#include "widgets/panels/option_form.h"

#include <QImage>

class QLabel;

namespace halocline {

/// The 3D view, or the reason why there is none. VTK loads in the background when the pane is first shown.
class ScenePane : public QWidget {
    Q_OBJECT

public:
    ScenePane();

    /// The mode, isovalue and exaggeration. The caller gives them a parent.
    [[nodiscard]] OptionForm* controls() const { return m_controls; }
    /// Those of the controls, and the camera.
    [[nodiscard]] FigureSettings settings() const;
    void setSettings(const FigureSettings& settings);

    /// Returns notes on what was chosen.
    Names setSolid(const Solid& solid);
    void showReason(const QString& reason);
    void resetCamera();

    /// Whether the view or its absence is settled.
    [[nodiscard]] bool isReady() const { return m_view || !m_whyMissing.isEmpty(); }
    [[nodiscard]] const std::optional<Scene>& scene() const { return m_scene; }
    /// At least 1600 pixels wide. Throws Error if nothing is drawn.
    [[nodiscard]] QImage picture();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void makeView();
    void draw();

    OptionForm* m_controls;
    QLabel* m_status;
    SceneView* m_view = nullptr;
    QString m_whyMissing;
    std::optional<Scene> m_scene;
    Solid m_solid;
    std::string m_camera; ///< To take once the next scene is drawn.
    bool m_loading = false;
    bool m_drawn = true;
};

} // namespace halocline
