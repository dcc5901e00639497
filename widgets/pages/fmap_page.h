#pragma once

#include "widgets/pages/analysis_page.h"

class QTableWidget;

namespace halocline {

/// Adds to the usual page a preview of the groups, a table of peaks, and each group's values at the cursor.
class FmapPage : public AnalysisPage {
    Q_OBJECT

public:
    FmapPage();

    void setDataset(const Dataset& dataset) override;

    void preview(const Dataset& dataset, const Request& request) override;
    void showDetail(const Result& detail) override;

protected:
    void redraw() override;

private:
    void addOptions();
    void addFileOption(const std::string& name, const QString& label, const QString& placeholder);
    void showPeaks();
    void moveCursor(const Shape& cursor);
    void moveToPeak(int row);

    QLabel* m_preview;
    QTableWidget* m_peaks;
    FigureView* m_values;
    std::string m_table;
    const Result* m_listed = nullptr;
};

} // namespace halocline
