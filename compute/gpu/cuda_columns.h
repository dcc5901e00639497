#pragma once

#include "compute/device/column_task.h"
#include "compute/gpu/gpu.h"

namespace halocline {

/// Queues the work, and does not wait for it.
void columnsOnGpu(Gpu& gpu, const ColumnTask& task, Job& job);

MatrixFactor factorOnGpu(Gpu& gpu, const MatrixTask& task, Factoring how, Job& job);

} // namespace halocline
