#pragma once

#include "compute/core/files.h"
#include "compute/field/dataset.h"
#include "compute/field/result.h"

namespace halocline {

/// Every column, with its coordinates and units, and `recipe`, or else the result's own.
void writeNetcdf(const Result& result, OutputFile& file, const std::string& recipe = {});

/// Real fields as they are stored, halos included, with the attributes that let Halocline read the grid back.
void writeNetcdf(const Dataset& dataset, OutputFile& file);

} // namespace halocline
