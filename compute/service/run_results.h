#pragma once

#include "compute/field/result.h"

namespace halocline {

/// The results of named runs as one. With `minus`, each other run's less that run's. Throws UsageError if their axes
/// then differ.
Result combinedRuns(std::vector<Result::Run> runs, const std::string& minus);

/// For a file of arrays. Each variable gains a first axis, `run`; or, where the runs' axes differ, it comes once for
/// each run, with that name after its own. A result with no runs stays as it is.
Result stackedRuns(const Result& result);

} // namespace halocline
