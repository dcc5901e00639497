#pragma once

#include "compute/engine/engine.h"
#include "compute/field/dataset.h"
#include "compute/field/result.h"
#include "compute/request/request.h"

namespace halocline {

struct AnalysisEntry {
    Analysis analysis;
    std::string_view name; ///< Its command, and its name in recipes.
    Result (*run)(const Dataset&, const Request&, Engine&);
    std::string_view summary;
    std::string_view examples;
};

// Each analysis defines its own, such as describeProfile.
#define HALOCLINE_DECLARE_ANALYSIS(name) AnalysisEntry describe##name();
HALOCLINE_ANALYSES(HALOCLINE_DECLARE_ANALYSIS)

/// Indexed by Analysis.
std::span<const AnalysisEntry> analyses();

inline std::string nameOf(Analysis analysis)
{
    return std::string(analyses()[static_cast<std::size_t>(analysis)].name);
}

} // namespace halocline
