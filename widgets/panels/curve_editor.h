#pragma once

#include "widgets/figure/figure.h"

#include <QTableWidget>

namespace halocline {

class PanelPlot;

/// A row for each curve: its name in the legend, its colour, its style, and the panel of its quantity.
class CurveEditor : public QTableWidget {
    Q_OBJECT

public:
    /// The panels of a page come from other figures, so its curves cannot move.
    explicit CurveEditor(bool offersPanels);

    void show(const std::vector<PanelPlot*>& plots, const FigureSettings& settings);

signals:
    void edited(const std::string& option, const std::string& text);

private:
    struct Row {
        std::string key, quantity;
        QColor colour;
        int panel = 0;
    };

    void addControls(int row);
    void fillControls(int row);
    QWidget* colourButton(int row);
    void setEntry(const std::string& option, int row, const std::string& value);
    void moveQuantity(int row, int panel);

    std::vector<Row> m_rows;
    FigureSettings m_settings;
};

} // namespace halocline
