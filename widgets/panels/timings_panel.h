#pragma once

#include "compute/bench/compare.h"

#include <QWidget>

class QLabel;
class QTableWidget;

namespace halocline {

/// Where the time of a run went, and how the devices compare.
class TimingsPanel : public QWidget {
    Q_OBJECT

public:
    TimingsPanel();

    void showRun(const Result& result);
    void showComparison(const Comparison& comparison);

signals:
    void compareRequested();

private:
    void addRow(const std::string& device, const Timings& timings, const QString& speedUp, const QString& difference);
    void scaleBars();

    QTableWidget* m_table;
    QLabel* m_summary;
};

} // namespace halocline
