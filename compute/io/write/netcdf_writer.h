#pragma once

#include "compute/core/files.h"
#include "compute/io/write/cf_layout.h"

namespace halocline {

/// Every real variable as it is stored, halos included.
void writeNetcdf(const Dataset& dataset, const NetcdfAttributes& attributes, OutputFile& file);

} // namespace halocline
