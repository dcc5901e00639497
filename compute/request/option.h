#pragma once

#include "compute/core/text.h"
#include "compute/field/analysis.h"

namespace halocline {

/// A bit for each Analysis.
using AnalysisSet = unsigned;

template <class... Analyses>
constexpr AnalysisSet only(Analyses... analyses)
{
    return ((1U << static_cast<unsigned>(analyses)) | ...);
}

/// All that a front end needs to offer an option.
struct Option {
    enum class Form {
        Flag,
        Text,
        List, ///< Text that may be given many times.
        Choice,
        Ticks, ///< Any of the choices, between commas.
    };

    /// Where the window has it.
    enum class Place {
        Page, ///< With the settings of its analyses, or for a figure, in the dialog.
        Common, ///< With the settings that all analyses share.
        Reading, ///< Below those. A change alters the axes or the quantities on offer.
        RawDialog,
        Custom, ///< In a control that is made for it, such as the table of axes.
        Nowhere, ///< The window keeps a recipe's value, and has no control.
    };

    /// What its control lets the user pick, beside typing.
    enum class Offers { Nothing, Quantities, Vectors, Axes, Levels };

    /// The window hides its control for a dataset that lacks this.
    enum class Needs { Nothing, Columns, Plane, Faces, Geography };

    std::string_view name; ///< Its flag, and its key in recipes.
    char letter = 0; ///< Of its short flag.
    std::string_view valueName;
    std::string_view help;
    std::string_view label; ///< Of its control; for ticks, of each, between bars.
    std::string_view hint; ///< Shown in its control while that is empty.
    std::string_view suggestions; ///< Between bars. The first stands for the default.
    AnalysisSet analyses = ~0U;
    Place place = Place::Page;
    AnalysisSet aboveFigure = 0; ///< For a figure's option, the pages that have it in their toolbar.
    bool isPath = false;
    bool describesFiles = false; ///< So `info` takes it too.
    bool isRare = false; ///< The window folds its control away.
    Offers offers = Offers::Nothing;
    Needs needs = Needs::Nothing;

    // These follow from its type.
    Form form = Form::Text;
    Names choices;

    [[nodiscard]] bool serves(Analysis analysis) const { return (analyses & only(analysis)) != 0; }

    /// The help, with any choices.
    [[nodiscard]] std::string explanation() const;
};

/// An option, and how to reach its value. A flag that is set has the text "on".
template <class Owner>
struct OptionOf : Option {
    Names (*textsIn)(const Owner&) = nullptr;
    void (*assign)(Owner&, const Names& texts) = nullptr;
    std::string (*faultIn)(const Owner&) = nullptr;
};

// Entries of the lists of options put their types between brackets, since a type may hold commas.
#define HALOCLINE_UNBRACKETED(...) __VA_ARGS__

} // namespace halocline
