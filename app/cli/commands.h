#pragma once

#include "compute/service/device_pool.h"
#include "compute/service/outputs.h"
#include "compute/service/recipe.h"

namespace halocline {

// Each throws Error, writes its answer to standard output, and its messages to standard error.

/// Who shares the work of an analysis, and which GPUs this process may take.
struct Crew {
    Team* team = &Team::alone();
    DevicePool::GpuFinder gpus = findGpus;
};

/// Prints CSV if there are no outputs. Of a team, only the first process writes.
void analysisCommand(const Recipe& recipe, const Outputs& outputs, bool showTimings, const Crew& crew = {});

void infoCommand(const Request& request, bool asJson);
/// A report holds the checks, and the benchmarks too.
void devicesCommand(bool check, const std::string& reportPath);
void benchCommand(const Names& workloads, const std::string& device, bool asJson);

/// With no display, the demo's figure is written to a file in its place.
int windowCommand(const Names& files);

/// Returns the exit status: 0, 1 for a failure, or 2 for a wrong call.
int runCommandLine(int argc, char** argv, const Crew& crew = {});

} // namespace halocline
