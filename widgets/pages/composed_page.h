#pragma once

#include "compute/service/exhibit.h"
#include "widgets/pages/figure_tab.h"

class QComboBox;

namespace halocline {

/// Panels from any tabs on one page, each as it was when it was added.
class ComposedPage : public FigureTab {
    Q_OBJECT

public:
    ComposedPage();

    [[nodiscard]] const std::vector<Exhibit>& parts() const { return m_parts; }

    /// It is drawn at the next `redraw`.
    void setParts(std::vector<Exhibit> parts);

    /// Some panels of an exhibit, at the end.
    void add(const Exhibit& exhibit, Range panels);

    [[nodiscard]] FigureOptions drawingOptions() const override;

protected:
    [[nodiscard]] Figure unstyledFigure() const override;

private:
    void move(int by);
    void removeCurrent();
    void change(std::vector<Exhibit> parts, int current);

    std::vector<Exhibit> m_parts;
    QComboBox* m_current;
};

} // namespace halocline
