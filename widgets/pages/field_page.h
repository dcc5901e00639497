#pragma once

#include "widgets/pages/analysis_page.h"

class QSlider;

namespace halocline {

/// A map or a slice from above, with sections, a column and the 3D view where the field has depth. A click moves the
/// slices, and a drag gives the selection or a section.
class FieldPage : public AnalysisPage {
    Q_OBJECT

public:
    FieldPage();

    void moveToLevel(double z);

    void reset() override;

    /// While sections are drawn on it, it shows the whole field and the path on that.
    void fill(Request& request) const override;
    void showPath(const std::string& path);

signals:
    /// `part` is as --select takes it, or empty for the whole axis.
    void selected(const std::string& axis, const std::string& part);
    void pathDrawn(const std::string& path);
    void requestChanged();

protected:
    void prepare(Figure& figure) override;
    Names showScene(const Figure& figure) override;

private:
    [[nodiscard]] Index levelAtHeight(const Shape& cursor, double height) const;
    [[nodiscard]] bool hasHeights() const;
    void moveTo(int panel, QPointF point);
    void select(int panel, QRectF box);
    void showLevel();

    QToolButton* m_section;
    QWidget* m_levelBox;
    QSlider* m_level;
};

} // namespace halocline
