#pragma once

#include "compute/service/describe.h"

#include <QWidget>

class QComboBox;
class QGridLayout;
class QLabel;
class QLineEdit;

namespace halocline {

class RangeSlider;

/// For each axis: what is done along it, and which part of it is taken.
class AxesTable : public QWidget {
    Q_OBJECT

public:
    AxesTable();

    /// Starts with all of each axis, and x and y averaged.
    void setDataset(const Dataset& dataset);
    void fill(Request& request) const;

    /// `dataset` is as its reader gave it. Throws UsageError.
    void showRequest(const Request& request, const Dataset& dataset);

    /// Moves the sliders to what is typed, and says which coordinates that is.
    void showSpans(const std::map<std::string, AxisSpan>& spans);

    /// `part` is as --select takes it, or empty for the whole axis.
    void select(const std::string& axis, const std::string& part);
    [[nodiscard]] std::string selected(const std::string& axis) const;

    /// Averages every other axis.
    void keepOnly(const Names& axes);
    void averageHorizontally(bool average);

    /// Shows the uses that an analysis has. One that transforms gets an axis to do it along, if it has none.
    void suit(Analysis analysis);

    [[nodiscard]] FigureSettings state() const;
    void restore(const FigureSettings& state);

signals:
    void changed();

private:
    struct Row {
        Dimension axis;
        bool isShown = true;
        QComboBox* use = nullptr;
        RangeSlider* slider = nullptr;
        QLineEdit* select = nullptr;
        QLabel* span = nullptr;
    };

    void addRow(const Dimension& axis, bool isShown);
    void connectRow(std::size_t index);

    QGridLayout* m_grid;
    bool m_showsUses = true;
    std::vector<Row> m_rows;
};

} // namespace halocline
