#pragma once

#include "compute/service/recipe.h"
#include "compute/service/service.h"

namespace halocline {

/// A result as it is shown: with the settings of its figure, and the results that are pinned to it.
struct Exhibit {
    Request request;
    FigureSettings figure;
    std::shared_ptr<const Result> result;
    std::vector<Exhibit> pins;
    std::size_t panel = 0; ///< On a page, the one that it gives.

    bool operator==(const Exhibit&) const = default;
};

Recipe recipeOf(const Exhibit& exhibit);
std::vector<Recipe> recipesOf(const std::vector<Exhibit>& exhibits);

/// Runs each recipe with its pins, and any request that comes again only once.
std::vector<Exhibit> runAll(Service& service, const std::vector<Recipe>& recipes, const Job& job);

/// How a legend and a table tell the pins of an exhibit from its own curves.
Label nameOfPin(const Exhibit& exhibit, std::size_t pin);

/// "(a)" for 0.
std::string letterOfPanel(std::size_t panel);

/// The result, and with it as further runs those of the pins, for a table that holds every curve.
Result withPins(const Exhibit& exhibit);

/// The results behind the panels of a page, as runs. Field views have no numbers. Throws UsageError if none is left.
Result numbersOfPage(const std::vector<Exhibit>& page);

} // namespace halocline
