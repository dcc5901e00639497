#include "widgets/panels/time_bar.h"

#include "compute/field/dates.h"
#include "widgets/plot/qt_text.h"

#include <QHBoxLayout>
#include <QSlider>
#include <QToolButton>
#include <fmt/format.h>

namespace halocline {

TimeBar::TimeBar()
    : m_play(toolButton("play", "Play", "Step through the times (Ctrl+P)"))
    , m_slider(new QSlider(Qt::Horizontal))
    , m_label(plainLabel("time", false))
{
    QToolButton* back = toolButton("previous", "◀", "The time before (Ctrl+,)");
    QToolButton* next = toolButton("next", "▶", "The next time (Ctrl+.)");
    QToolButton* all = toolButton("allTimes", "All times", "Take every time again");
    QToolButton* section = toolButton("timeDepth", "Time–depth", "Draw the profiles as time against depth");
    back->setShortcut(QKeySequence("Ctrl+,"));
    next->setShortcut(QKeySequence("Ctrl+."));
    m_play->setShortcut(QKeySequence("Ctrl+P"));
    m_play->setCheckable(true);
    m_slider->setObjectName("timeSlider");
    m_slider->setPageStep(1);
    m_label->setMinimumWidth(150);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(2, 0, 2, 0);
    for (QWidget* part : std::initializer_list<QWidget*>{back, m_play, next, m_slider, m_label, all, section})
        layout->addWidget(part);
    connect(m_slider, &QSlider::valueChanged, this, &TimeBar::picked);
    connect(back, &QToolButton::clicked, this, [this] { step(-1); });
    connect(next, &QToolButton::clicked, this, [this] { step(1); });
    connect(all, &QToolButton::clicked, this, &TimeBar::allTimesRequested);
    connect(section, &QToolButton::clicked, this, &TimeBar::timeDepthRequested);
    connect(m_play, &QToolButton::toggled, this, &TimeBar::playingChanged);
    hide();
}

void TimeBar::showTimes(const Dimension& axis, Range chosen)
{
    const QSignalBlocker quiet(m_slider);
    setVisible(axis.size > 1);
    m_slider->setRange(0, static_cast<int>(axis.size) - 1);
    m_slider->setValue(static_cast<int>(chosen.end) - 1);
    m_label->setText(qt(chosen.size() > 1 ? fmt::format("{} times", chosen.size())
                                          : fmt::format("{}  ({} of {})", axis.format(axis.node(chosen.begin)),
                                                        chosen.end, axis.size)));
}

bool TimeBar::isPlaying() const
{
    return m_play->isChecked();
}

void TimeBar::setPlaying(bool playing)
{
    m_play->setChecked(playing);
}

int TimeBar::position() const
{
    return m_slider->value();
}

int TimeBar::last() const
{
    return m_slider->maximum();
}

bool TimeBar::step(int by)
{
    const int wanted = m_slider->value() + by;
    const int reached = std::clamp(wanted, 0, m_slider->maximum());
    emit picked(reached);
    return reached == wanted;
}

} // namespace halocline
