#pragma once

#include "widgets/figure/figure.h"

namespace halocline {

/// The words of `curve-styles`, in the order of Curve::Stroke.
const Names& strokeNames();

/// Gives a figure the labels, limits, colours and styles that the options name, and leaves it the rest. Throws
/// UsageError.
void applyStyles(Figure& figure, const FigureOptions& options);

/// Moves the curves of quantities into the panels that `view` and `share` ask for.
void sharePanels(Figure& figure, const FigureOptions& options);

/// Keeps the entries of options that go by panel with the axes that they were given for, while figures change.
class PanelEntries {
public:
    /// The settings, with their entries at the places that their axes have in the next figure.
    [[nodiscard]] FigureSettings follow(const Figure& figure, FigureSettings settings);

    /// The entries of these settings are for the last figure, or if there was none, for the next.
    void take(const FigureSettings& settings);

    /// Forgets the last figure, and keeps the entries.
    void leaveFigure() { m_subjects.clear(); }

private:
    using ByOption = std::map<std::string, Names>;

    ByOption m_subjects; ///< What each option is about in each panel of the last figure.
    std::map<std::pair<std::string, std::string>, std::string> m_entries; ///< By option and subject.
    bool m_awaitsFigure = false;
};

/// What a panel shows, in a few words.
std::string subjectOfPanel(const FigurePanel& panel);

/// The text of an option that goes by panel, and the reverse.
std::string joinedEntries(Names entries);
Names splitEntries(const std::string& text, std::size_t panels);

} // namespace halocline
