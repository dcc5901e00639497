#pragma once

#include "compute/core/files.h"
#include "compute/field/dataset.h"

namespace halocline {

/// Of the whole file. Empty ones are left out.
struct NetcdfAttributes {
    std::string source, title, recipe;
};

/// Every real variable as it is stored, halos included, with the attributes that let Halocline read the grid back.
void writeNetcdf(const Dataset& dataset, const NetcdfAttributes& attributes, OutputFile& file);

} // namespace halocline
