#include "app/window/playback.h"

namespace halocline {

Playback::Playback(TimeBar& bar, Workspace& workspace, Exporter& exporter)
    : m_bar(bar)
    , m_workspace(workspace)
    , m_exporter(exporter)
{
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &Playback::nextFrame);
    connect(&bar, &TimeBar::playingChanged, this, &Playback::setPlaying);
    connect(&workspace, &Workspace::interrupted, this, [this] { m_bar.setPlaying(false); });
    connect(&workspace.session(), &Session::finished, this, [this] {
        constexpr int frameMilliseconds = 120;
        if (m_bar.isPlaying())
            m_timer.start(m_framesPath.isEmpty() ? frameMilliseconds : 0);
    });
}

void Playback::saveFrames()
{
    if (m_bar.isHidden())
        return m_workspace.setMessage({"Playback needs a dataset with several times."});
    m_bar.setPlaying(false);
    m_framesPath = m_exporter.chooseFrames();
    m_bar.setPlaying(!m_framesPath.isEmpty());
}

void Playback::setPlaying(bool playing)
{
    m_workspace.holdFollowing(playing);
    if (!playing) {
        m_timer.stop();
        m_framesPath.clear();
        return;
    }
    if (!m_framesPath.isEmpty() || !m_bar.step(1))
        m_bar.rewind();
    m_workspace.start(Workspace::Action::Run);
}

void Playback::nextFrame()
{
    if (!m_framesPath.isEmpty())
        m_exporter.exportFrame(m_framesPath, m_bar.position());
    if (!m_workspace.hasFailed() && m_bar.step(1))
        m_workspace.start(Workspace::Action::Run);
    else
        m_bar.setPlaying(false);
}

} // namespace halocline
