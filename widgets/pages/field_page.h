#pragma once

#include "widgets/pages/analysis_page.h"

class QToolButton;

namespace halocline {

/// Linked slices and a column beside the 3D view. A click moves the slices, and a dragged box becomes the selection.
class FieldPage : public AnalysisPage {
    Q_OBJECT

public:
    FieldPage();

    void moveToLevel(double z);

signals:
    /// `part` is as --select takes it, or empty for the whole axis.
    void selected(const std::string& axis, const std::string& part);

protected:
    Names showScene(const Figure& figure) override;

private:
    void moveTo(int panel, QPointF point);
    void select(int panel, QRectF box);

    QToolButton* m_large;
};

} // namespace halocline
