#pragma once

#include "compute/field/dataset.h"
#include "compute/request/figure_options.h"
#include "compute/request/request.h"

#include <QWidget>

class QCheckBox;
class QGridLayout;
class QLabel;
class QSpinBox;
class QToolButton;

namespace halocline {

/// For each axis in space: its halo at both ends and whether it wraps, with the reasons for both below them.
class HaloTable : public QWidget {
    Q_OBJECT

public:
    HaloTable();

    /// Starts from the file's own choices.
    void setDataset(const Dataset& dataset);

    /// Only what differs from the file becomes an override, so that untouched fields keep their own halos.
    void fill(Request& request) const;

    /// `overridden` has the request's overrides.
    void showRequest(const Request& request, const Dataset& overridden);
    void showReasons(const Dataset& overridden);

    /// What differs from the file. An entry fits only an axis of the same size and the same halo of its own.
    [[nodiscard]] FigureSettings state() const;
    void restore(const FigureSettings& state);

signals:
    void changed();

private:
    struct Row {
        Dimension axis;
        QSpinBox* low = nullptr;
        QSpinBox* high = nullptr;
        QCheckBox* periodic = nullptr;

        [[nodiscard]] std::optional<Halo> typedHalo() const;
        [[nodiscard]] std::string identity() const;
        void show(const Dimension& shown) const;
    };

    void addRow(const Dimension& axis);
    QSpinBox* haloBox(const Dimension& axis, const char* side);
    void noteEdit();

    QToolButton* m_fold;
    QWidget* m_body;
    QGridLayout* m_grid;
    QLabel* m_reasons;
    std::vector<Row> m_rows;
    /// A request's own halo and periodic axes, which may differ by field, until a control changes them.
    std::optional<std::pair<std::string, std::string>> m_given;
};

} // namespace halocline
