#pragma once

#include "compute/bench/timing_tables.h"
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
    void showRun(const Result& result);
    void showComparison(const Comparison& comparison);
    /// In a window of its own.
    void showSweep(const Sweep& sweep);

signals:
    void compareRequested();
    void sweepRequested();
    void exportRequested(const Result& table, const Figure& figure);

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
    Result m_compared;
    Result m_swept;
};

} // namespace halocline
