#pragma once

#include "compute/cpu/reduce/shared_levels.h"

namespace halocline {

/// Where the fastest axis is kept and short, as z is in Fortran order, starting each row costs more than its sums. This
/// joins several such rows into one, and adds up their cells afterwards.
std::vector<double> reduceInLongRows(const ReduceTask& task, const PlainReduce& reduce);

} // namespace halocline
