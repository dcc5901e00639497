#pragma once

#include "compute/service/timing_tables.h"
#include "widgets/figure/figure.h"

#include <QWidget>

class QDialog;
class QLabel;
class QTableWidget;

namespace halocline {

class FigureView;

/// Where the time of a run went, and how the devices compare.
class TimingsPanel : public QWidget {
    Q_OBJECT

public:
    TimingsPanel();

    void clear();
    void showRun(const Report& report);
    void showComparison(const Comparison& comparison);
    /// In a window of its own.
    void showSweep(const Sweep& sweep);

signals:
    /// The gist, for a line outside the panel.
    void summarised(const QString& line);
    void sweepRequested();
    void exportRequested(const Dataset& table, const Figure& figure);

private:
    struct Remarks {
        QString spread, rate, speedUp, difference;
    };

    void makeTable();
    void makeSweepDialog();
    void addRow(const std::string& device, const Timings& timings, const Remarks& remarks);
    void scaleBars();

    QTableWidget* m_table;
    QLabel* m_summary;
    QWidget* m_export;
    QDialog* m_sweepDialog;
    FigureView* m_sweepView;
    Dataset m_compared;
    Figure m_stages;
    Dataset m_swept;
};

} // namespace halocline
