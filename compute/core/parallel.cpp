#include "compute/core/parallel.h"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace halocline {

void inParallel(const Job& job, std::int64_t count, std::int64_t grain,
                const std::function<void(std::int64_t first, std::int64_t end)>& work)
{
    const auto run = [&] {
        tbb::parallel_for(std::int64_t{0}, count, grain,
                          [&](std::int64_t first) { work(first, std::min(first + grain, count)); });
    };
    if (job.threads > 0 && job.threads < tbb::info::default_concurrency())
        tbb::task_arena(job.threads).execute(run);
    else
        run();
}

} // namespace halocline
