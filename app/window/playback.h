#pragma once

#include "app/window/exporter.h"
#include "widgets/panels/time_bar.h"

namespace halocline {

/// Steps a time bar on whenever the result of the last time has been shown, and can save each as a frame.
class Playback : public QObject {
public:
    Playback(TimeBar& bar, Workspace& workspace, Exporter& exporter);

    /// Asks for a name, and plays from the first time.
    void saveFrames();

private:
    void setPlaying(bool playing);
    void nextFrame();

    TimeBar& m_bar;
    Workspace& m_workspace;
    Exporter& m_exporter;
    QTimer m_timer;
    QString m_framesPath; ///< Set while frames are saved.
};

} // namespace halocline
