#pragma once

#include "widgets/pages/analysis_page.h"

class QTabWidget;

namespace halocline {

class ModelPicker;
class PeakList;

/// Adds to the usual page a model to pick, its design, tables of peaks and clusters, and the samples at the cursor.
class FmapPage : public AnalysisPage {
    Q_OBJECT

public:
    FmapPage();

    void reset() override;

    void preview(const Dataset& dataset, const Request& request) override;
    void showDetail(const Result& detail) override;

    void redraw() override;

protected:
    Names showScene(const Figure& figure) override;

private:
    void addDetails();
    void showTables(const FigureOptions& options);
    void requestSamples(const Shape& cursor);
    void moveToPoint(int panel, QPointF point);
    void moveToVoxel(Index voxel);

    ModelPicker* m_picker;
    QTabWidget* m_tables;
    PeakList* m_peaks;
    PeakList* m_clusters;
    FigureView* m_design;
    FigureView* m_values;
    Names m_groupings;
    std::pair<std::shared_ptr<const Result>, std::string> m_listed; ///< With its threshold.
};

} // namespace halocline
