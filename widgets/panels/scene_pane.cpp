#include "widgets/panels/scene_pane.h"

#include "compute/core/error.h"
#include "compute/core/prefix.h"
#include "widgets/plot/qt_text.h"
#include "widgets/plot/theme.h"

#include <QLibrary>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QThread>
#include <QTimer>
#include <QVBoxLayout>
#include <fmt/ranges.h>

namespace halocline {
namespace {

QString modulePath()
{
    return qt((programPrefix() / "lib/halocline/libhalocline_view3d.so").string());
}

/// Empty if there is OpenGL 3.2.
QString whyNoOpenGl()
{
    QSurfaceFormat format;
    format.setVersion(3, 2);
    format.setProfile(QSurfaceFormat::CoreProfile);
    QOpenGLContext context;
    context.setFormat(format);
    if (!context.create())
        return "this display offers no OpenGL";
    QOffscreenSurface surface;
    surface.setFormat(context.format());
    surface.create();
    if (context.format().version() < format.version() || !context.makeCurrent(&surface))
        return "this display's OpenGL is older than 3.2";
    return {};
}

std::optional<SceneView::Camera> parseCamera(const std::string& text)
{
    SceneView::Camera camera{};
    const Names numbers = split(text, " ");
    if (numbers.size() != camera.size())
        return std::nullopt;
    std::ranges::transform(numbers, camera.begin(),
                           [](const std::string& number) { return parseNumber(number).value_or(gap); });
    return std::ranges::all_of(camera, [](double number) { return std::isfinite(number); }) ? std::optional(camera)
                                                                                            : std::nullopt;
}

} // namespace

ScenePane::ScenePane()
    : m_controls(new OptionForm)
    , m_status(plainLabel("sceneStatus"))
{
    setObjectName("scene");
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_controls->addChoice("3d", "3D view", {"slices", "volume", "isosurface"});
    m_controls->addText("isovalue", "Isovalues", "half the colour range");
    m_controls->addText("exaggeration", "Stretch z by", "enough to see depth");
    m_status->setAlignment(Qt::AlignCenter);
    m_status->setText("Loading the 3D view…");
    (new QVBoxLayout(this))->setContentsMargins({});
    layout()->addWidget(m_status);
}

void ScenePane::showEvent(QShowEvent*)
{
    QTimer::singleShot(0, this, &ScenePane::draw);
    if (std::exchange(m_loading, true))
        return;
    QThread* loader = QThread::create([path = modulePath()] { QLibrary(path).load(); });
    connect(loader, &QThread::finished, this, &ScenePane::makeView);
    connect(loader, &QThread::finished, loader, &QObject::deleteLater);
    connect(this, &QObject::destroyed, loader, [loader] { loader->wait(); });
    loader->start();
}

void ScenePane::makeView()
{
    QLibrary module(modulePath());
    const auto make = reinterpret_cast<MakeSceneView>(module.resolve("haloclineMakeSceneView"));
    m_whyMissing = make ? whyNoOpenGl() : module.errorString();
    if (m_whyMissing.isEmpty()) {
        m_view = make(this);
        m_view->widget()->setToolTip("Drag to turn, drag with the middle button to move, and scroll to zoom");
        layout()->addWidget(m_view->widget());
    }
    if (!m_view || !m_scene)
        showReason({});
    draw();
}

void ScenePane::showReason(const QString& reason)
{
    m_scene.reset();
    m_status->setText(m_whyMissing.isEmpty() ? reason : "There is no 3D view: " + m_whyMissing + ".");
    m_status->show();
    if (m_view)
        m_view->widget()->hide();
}

Names ScenePane::setSolid(const Solid& solid)
{
    Names notes;
    if (!m_whyMissing.isEmpty())
        return notes;
    m_scene = sceneOf(solid, m_controls->settings(), notes);
    m_scene->dark = isDarkTheme();
    m_solid = solid;
    // Later, so that the flat figure shows first and quick changes are drawn once.
    if (std::exchange(m_drawn, false))
        QTimer::singleShot(15, this, &ScenePane::draw);
    return notes;
}

void ScenePane::draw()
{
    if (!m_view || !isVisible() || std::exchange(m_drawn, true) || !m_scene)
        return;
    m_status->hide();
    m_view->widget()->show();
    m_scene->levels = levelsOf(m_solid);
    m_view->show(*m_scene);
    if (const auto camera = parseCamera(std::exchange(m_camera, {})))
        m_view->setCamera(*camera);
}

FigureSettings ScenePane::settings() const
{
    FigureSettings settings = m_controls->settings();
    if (!m_camera.empty())
        settings["camera"] = m_camera;
    else if (m_view && m_scene && m_scene->levels)
        settings["camera"] = fmt::format("{:.7g}", fmt::join(m_view->camera(), " "));
    return settings;
}

void ScenePane::setSettings(const FigureSettings& settings)
{
    m_controls->setSettings(settings);
    m_camera = setting(settings, "camera");
}

void ScenePane::resetCamera()
{
    if (m_view && m_scene)
        m_view->resetCamera();
}

QImage ScenePane::picture()
{
    constexpr int leastWidth = 1600;
    draw();
    if (!m_view || !m_scene || !isVisible())
        throw Error("No 3D view is shown. {}", m_status->text().toStdString());
    return m_view->picture(static_cast<int>(ceilDiv(leastWidth, std::max(qRound(width() * devicePixelRatio()), 200))));
}

} // namespace halocline
