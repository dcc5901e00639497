#pragma once

#include "widgets/pages/analysis_page.h"

class QTableWidget;
class QToolButton;

namespace halocline {

/// Adds to the usual page a preview of the groups, a table of peaks, and each group's values at the cursor.
class FmapPage : public AnalysisPage {
    Q_OBJECT

public:
    FmapPage();

    void setDataset(const Dataset& dataset) override;

    void preview(const Dataset& dataset, const Request& request) override;
    void showDetail(const Result& detail) override;

    void redraw() override;

protected:
    Names showScene(const Figure& figure) override;

private:
    void showPeaks();

    void moveToPeak(int row);

    QToolButton* m_solid;
    QLabel* m_preview;
    QTableWidget* m_peaks;
    FigureView* m_values;
    std::string m_table;
    const Result* m_listed = nullptr;
};

} // namespace halocline
