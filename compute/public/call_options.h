#pragma once

#include "compute/public/halocline/analyser.h"
#include "compute/service/outputs.h"

namespace halocline {

/// A call, as the command line would have parsed it.
struct ParsedCall {
    Recipe recipe;
    Outputs outputs;
    bool wantsTimings = false;
};

/// Throws UsageError.
ParsedCall parseCall(const AnalysisCall& call);

} // namespace halocline
