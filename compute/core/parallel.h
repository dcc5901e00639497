#pragma once

#include "compute/core/job.h"

namespace halocline {

/// Calls `work(first, end)` for runs of at most `grain` that cover 0 to `count`, on the job's threads.
void inParallel(const Job& job, std::int64_t count, std::int64_t grain,
                const std::function<void(std::int64_t first, std::int64_t end)>& work);

} // namespace halocline
