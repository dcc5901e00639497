#pragma once

#include "compute/field/dataset.h"
#include "compute/request/request.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QGridLayout;
class QLineEdit;
class QSpinBox;

namespace halocline {

/// A row for each axis: its halo, its topology, what is done along it, and which part of it is taken.
class AxesTable : public QWidget {
    Q_OBJECT

public:
    AxesTable();

    /// Starts from the file's own choices, with x and y averaged.
    void setDataset(const Dataset& dataset);

    /// Only what differs from the file becomes an override, so that untouched fields keep their own halos.
    void fill(Request& request) const;

    /// `dataset` is as its reader gave it. Throws UsageError.
    void showRequest(const Request& request, const Dataset& dataset);
    /// `part` is as --select takes it, or empty for the whole axis.
    void select(const std::string& axis, const std::string& part);
    /// Averages every other axis.
    void keepOnly(const Names& axes);
    void averageHorizontally(bool average);

    /// An analysis that neither averages nor transforms has no use for that column.
    void showUses(bool shown);

signals:
    void gridChanged();
    void changed();

private:
    struct Row {
        Dimension axis;
        QSpinBox* low = nullptr;
        QSpinBox* high = nullptr;
        QCheckBox* periodic = nullptr;
        QComboBox* use = nullptr;
        QLineEdit* select = nullptr;
    };

    void addRow(const Dimension& axis);
    QSpinBox* haloBox(const Dimension& axis, Index cells, const char* side);

    QGridLayout* m_grid;
    bool m_showsUses = true;
    std::vector<Row> m_rows;
    /// A request's own halo and periodic axes, which may differ by field, until a control changes them.
    std::optional<std::pair<Setting<AxisHalos>, Setting<AxisList>>> m_given;
};

} // namespace halocline
