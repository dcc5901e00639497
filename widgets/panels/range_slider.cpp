#include "widgets/panels/range_slider.h"

#include <QMouseEvent>
#include <QPainter>

namespace halocline {
namespace {

constexpr double handleRadius = 6;

} // namespace

RangeSlider::RangeSlider()
{
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    setToolTip("Drag an end, or the part between them; a double click takes all.\n"
               "Left and Right move the range, and with Shift or Ctrl one of its ends.");
}

void RangeSlider::show(Index points, Range chosen)
{
    m_points = points;
    m_chosen = chosen;
    update();
}

double RangeSlider::pixelOf(Index point) const
{
    const double share = static_cast<double>(point) / static_cast<double>(std::max<Index>(m_points - 1, 1));
    return std::lerp(handleRadius + 1, width() - handleRadius - 1, share);
}

Index RangeSlider::pointAt(double pixel) const
{
    const double share = (pixel - pixelOf(0)) / (width() - 2 * pixelOf(0));
    return std::llround(std::clamp(share, 0.0, 1.0) * static_cast<double>(m_points - 1));
}

void RangeSlider::chooseBetween(Index a, Index b)
{
    const Range wanted{std::max<Index>(std::min(a, b), 0), std::min(std::max(a, b) + 1, m_points)};
    if (wanted.size() > 0 && std::exchange(m_chosen, wanted) != wanted) {
        update();
        emit moved(wanted);
    }
}

void RangeSlider::shiftTo(Index begin)
{
    const Index first = std::clamp<Index>(begin, 0, m_points - m_chosen.size());
    chooseBetween(first, first + m_chosen.size() - 1);
}

void RangeSlider::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const auto at = [&](Index point) { return QPointF(pixelOf(point), height() / 2.0); };
    const QColor chosen = palette().color(isEnabled() ? QPalette::Highlight : QPalette::Mid);
    painter.setPen(QPen(palette().color(QPalette::Mid), 3, Qt::SolidLine, Qt::RoundCap));
    painter.drawLine(at(0), at(std::max<Index>(m_points - 1, 1)));
    painter.setPen(QPen(chosen, 4));
    painter.drawLine(at(m_chosen.begin), at(m_chosen.end - 1));
    painter.setPen(QPen(chosen, 1.5));
    painter.setBrush(hasFocus() ? chosen : palette().color(QPalette::Base));
    for (const Index end : {m_chosen.begin, m_chosen.end - 1})
        painter.drawEllipse(at(end), handleRadius - 1, handleRadius - 1);
}

void RangeSlider::mousePressEvent(QMouseEvent* event)
{
    const double here = event->position().x();
    const double fromLow = here - pixelOf(m_chosen.begin);
    const double fromHigh = here - pixelOf(m_chosen.end - 1);
    const bool holdsMiddle = fromLow > handleRadius && fromHigh < -handleRadius && m_chosen.size() < m_points;
    m_grip = pointAt(here) - m_chosen.begin;
    m_fixedEnd = std::abs(fromLow) < std::abs(fromHigh) ? m_chosen.end - 1 : m_chosen.begin;
    if (holdsMiddle)
        m_fixedEnd.reset();
    mouseMoveEvent(event);
}

void RangeSlider::mouseMoveEvent(QMouseEvent* event)
{
    const Index here = pointAt(event->position().x());
    if (m_fixedEnd)
        chooseBetween(*m_fixedEnd, here);
    else
        shiftTo(here - m_grip);
}

void RangeSlider::mouseDoubleClickEvent(QMouseEvent*)
{
    chooseBetween(0, m_points - 1);
}

void RangeSlider::keyPressEvent(QKeyEvent* event)
{
    const Index step = event->key() == Qt::Key_Right ? 1 : -1;
    const Index last = m_chosen.end - 1;
    if (event->key() == Qt::Key_Home)
        chooseBetween(0, 0);
    else if (event->key() == Qt::Key_End)
        chooseBetween(m_points - 1, m_points - 1);
    else if (event->key() != Qt::Key_Left && event->key() != Qt::Key_Right)
        QWidget::keyPressEvent(event);
    else if (event->modifiers().testFlag(Qt::ShiftModifier))
        chooseBetween(m_chosen.begin, std::max(last + step, m_chosen.begin));
    else if (event->modifiers().testFlag(Qt::ControlModifier))
        chooseBetween(std::min(m_chosen.begin + step, last), last);
    else
        shiftTo(m_chosen.begin + step);
}

} // namespace halocline
