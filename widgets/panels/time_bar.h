#pragma once

#include "compute/field/box.h"
#include "compute/field/dimension.h"

#include <QWidget>

class QLabel;
class QSlider;
class QToolButton;

namespace halocline {

/// A slider over the times of a dataset, with playback. It hides where there are fewer than two.
class TimeBar : public QWidget {
    Q_OBJECT

public:
    TimeBar();

    /// Moves the slider, without a signal. `axis` is an interior.
    void showTimes(const Dimension& axis, Range chosen);
    [[nodiscard]] bool isPlaying() const;
    void setPlaying(bool playing);
    /// One time on or back. Returns false at the end.
    bool step(int by);
    void rewind() { emit picked(0); }
    [[nodiscard]] int position() const;
    [[nodiscard]] int last() const;

signals:
    void picked(Index index);
    void allTimesRequested();
    void timeDepthRequested();
    void playingChanged(bool playing);

private:
    QToolButton* m_play;
    QSlider* m_slider;
    QLabel* m_label;
};

} // namespace halocline
