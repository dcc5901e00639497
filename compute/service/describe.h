#pragma once

#include "compute/formula/definitions.h"
#include "compute/request/overrides.h"
#include "compute/service/recipe.h"

namespace halocline {

// What a front end can say of a request before it runs. These take the dataset as its reader gave it, read no field,
// and may be called on any thread. Each throws Error.

/// Where a quantity sits, its units and what its primes are about.
std::string explainQuantity(const Dataset& dataset, const Request& request, const std::string& quantity);

/// The named quantities that a dataset has the fields for, with the request's own definitions.
std::vector<Definition> offeredQuantities(const Dataset& dataset, const Request& request);

/// The request's own, or else the only field.
Names quantitiesOf(const Dataset& dataset, const Request& request);

struct AxisUses {
    Names averaged, transformed;
};

/// With the defaults filled in.
AxisUses axisUses(const Dataset& dataset, const Request& request);

struct TimeChoice {
    Dimension times; ///< Has one point if the dataset has no time.
    Range chosen;
};

/// All times count as chosen where the selection does not fit.
TimeChoice chosenTimes(const Dataset& dataset, const Request& request);

/// What the selection takes of an axis.
struct AxisSpan {
    Dimension axis; ///< Without its halo.
    std::optional<Range> chosen; ///< None where the selection does not fit, or is of an axis that the request replaces.
};

/// By the keys of the axes.
std::map<std::string, AxisSpan> chosenSpans(const Dataset& dataset, const Request& request);

/// Whether the heights of its levels vary from column to column, as in WRF and ROMS.
bool followsTerrain(const Dataset& dataset);

/// The field to start on: a temperature or a velocity if there is one, and else the one that spans the most axes.
std::string leadingField(const Dataset& dataset);

/// The same, unless the dataset names a main quantity, and has the fields for it.
std::string leadingQuantity(const Dataset& dataset, const std::vector<Definition>& readyMade);

/// What the controls of options can offer for a dataset.
struct DatasetOffer {
    std::map<Option::Offers, Names> choices;
    std::vector<Option::Needs> has;
};

DatasetOffer offerFor(const Dataset& dataset, const std::vector<Definition>& readyMade);

/// The recipe of a NetCDF file that Halocline wrote. None for any other dataset.
std::optional<Recipe> recipeCarriedBy(const Dataset& dataset);

} // namespace halocline
