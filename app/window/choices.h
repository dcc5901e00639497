#pragma once

#include "widgets/pages/analysis_page.h"
#include "widgets/panels/dataset_panel.h"
#include "widgets/panels/settings_panel.h"

namespace halocline {

/// All that the user has decided in a window, as values.
struct Choices {
    DatasetPanel::State quantities;
    FigureSettings runs;
    SettingsPanel::State settings;
    std::vector<AnalysisPage::State> pages;
    std::vector<Exhibit> composed;
    FigureTab::Look composedLook;
    int tab = 0; ///< Where the last of it was decided. Going to another tab decides nothing.

    bool operator==(const Choices& other) const;
};

/// Whether a dataset is like the one that the choices were made for: it has the same axes, and the chosen quantities.
bool fitsDataset(const Choices& choices, const Dataset& dataset);

/// Without the selections and locations that the dataset has no room for.
Choices trimmedTo(const Dataset& dataset, Choices choices);

} // namespace halocline
