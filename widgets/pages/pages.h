#pragma once

#include "widgets/pages/analysis_page.h"

namespace halocline {

/// A page for each analysis, indexed by Analysis. The caller gives them, and their options, a parent.
std::vector<AnalysisPage*> makePages();

} // namespace halocline
