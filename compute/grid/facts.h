#pragma once

#include "compute/field/dataset.h"
#include "compute/field/values.h"

namespace halocline {

// What the conventions and the models' tables are written with.

/// How the names of internal variables begin.
constexpr auto internalPrefix = "grid term";

/// Adds a variable for the grid's formulas alone, and returns its name as a formula has it.
std::string addInternal(Dataset& dataset, std::vector<Dimension> dims, SourcePtr source);

/// Likewise for values along one axis.
std::string addInternal(Dataset& dataset, const Dimension& dim, Values values);

/// Likewise for values that are computed when they are first read, and then kept.
std::string addLazyInternal(Dataset& dataset, const std::vector<Dimension>& dims, std::function<Values()> compute);

/// Null if there is none, or if it is complex or empty.
const Variable* realField(const Dataset& dataset, std::string_view name);

/// A field in a formula, converted to metres or pascals if its units are some other length or pressure.
std::string inSiUnits(const Variable& field);

/// The fact that a field states.
GridFact factOf(const Variable& field, GridQuantity what);

/// Adds the fact of each of these fields that the dataset has. Returns whether it has any.
bool stateFields(Dataset& dataset, GridQuantity what, const Names& names);

/// Where no fact fits a quantity, and a number depends on it, the result gets this warning.
void assume(Dataset& dataset, GridQuantity what, std::string warning);

/// Whether something is stated or derived.
bool knows(const Dataset& dataset, GridQuantity what);

/// A number that the file has as a scalar, as an array of one element, or as a global attribute.
std::optional<double> numberIn(const Dataset& dataset, const std::string& name);

/// A dimension of the dataset by its own name.
std::optional<Dimension> dimensionNamed(const Dataset& dataset, std::string_view name);

/// Calls `visit` with every dimension of every variable.
void forEachDimension(Dataset& dataset, const std::function<void(Dimension&)>& visit);

/// Whether two variables lie on the same points, but for any axes of one point.
bool lieAlike(const std::vector<Dimension>& a, const std::vector<Dimension>& b);

std::string oppositeFacesWarning(const std::string& centres, const std::string& faces);

} // namespace halocline
