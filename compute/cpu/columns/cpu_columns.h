#pragma once

#include "compute/core/job.h"
#include "compute/device/column_task.h"

namespace halocline {

void columnsOnCpu(const ColumnTask& task, const Job& job);
MatrixFactor factorOnCpu(const MatrixTask& task, Factoring how, const Job& job);

} // namespace halocline
