#pragma once

#include "compute/field/box.h"

#include <QWidget>

namespace halocline {

/// Chooses some neighbours among the points of an axis. Drag an end or the part between the ends; a double click takes
/// all. Left and Right move the range, or with Shift its upper end and with Ctrl its lower. Home and End take one
/// point.
class RangeSlider : public QWidget {
    Q_OBJECT

public:
    RangeSlider();

    /// Without a signal.
    void show(Index points, Range chosen);
    [[nodiscard]] Range chosen() const { return m_chosen; }
    [[nodiscard]] double pixelOf(Index point) const;

    [[nodiscard]] QSize sizeHint() const override { return {100, 20}; }

signals:
    void moved(Range chosen);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] Index pointAt(double pixel) const;
    void chooseBetween(Index a, Index b);
    void shiftTo(Index begin);

    Index m_points = 1;
    Range m_chosen{0, 1};
    std::optional<Index> m_fixedEnd; ///< While the other is dragged. None while both are.
    Index m_grip = 0; ///< How far into the range it is held.
};

} // namespace halocline
