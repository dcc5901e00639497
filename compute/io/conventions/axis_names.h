#pragma once

#include "compute/field/dimension.h"

namespace halocline {

/// The role that models and reanalyses mean by a dimension's name.
std::optional<Role> roleOfName(const std::string& name);

/// The location, where the name of a dimension settles it.
std::optional<Location> locationOfName(const std::string& name);

/// How strongly a name suggests cell centres, for choosing within a staggered pair.
int centreLikeness(const std::string& name);

/// Ensemble members, subjects, bounds and the like, which are never guessed to be spatial.
bool namesNoPlace(const std::string& name);

std::optional<Role> roleOfStandardName(const std::string& name);

/// Whether models call the cells of an unstructured mesh so.
bool namesMesh(const std::string& name);

} // namespace halocline
