#pragma once

#include "compute/io/conventions/labelled.h"
#include "compute/io/write/cf_layout.h"
#include "compute/public/halocline/analyser.h"

namespace halocline {

/// Calls `work`, and throws Halocline's own errors as CallError.
void withCallErrors(const std::function<void()>& work);

/// Copies no values. Waits until those on a GPU are ready. Throws UsageError for an array that is described wrongly.
LabelledFile labelledFileOf(const ArraySet& given);

/// Reads no values.
ArraySet arraySetOf(const CfLayout& layout);

} // namespace halocline
