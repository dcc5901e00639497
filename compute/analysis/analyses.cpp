#include "compute/analysis/analyses.h"

#include <array>

namespace halocline {

std::span<const AnalysisEntry> analyses()
{
#define HALOCLINE_ENTRY(name) describe##name(),
    static const std::array entries{HALOCLINE_ANALYSES(HALOCLINE_ENTRY)};
    return entries;
}

} // namespace halocline
