#pragma once

#include "compute/request/request.h"

namespace halocline {

struct RunRequest {
    std::string name;
    Request request; ///< With that run's files, and no runs.
};

/// One for each name of --run, in order. Any files of the request itself are a first run, named after the first of
/// them. Empty if there is no --run. Throws Error.
std::vector<RunRequest> runsOf(const Request& request);

/// What a file, a folder of files or a pattern stands for. Gives itself if nothing matches.
Names filesOfRun(const std::string& path);

} // namespace halocline
