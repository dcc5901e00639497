#pragma once

#include "compute/field/box.h"

#include <atomic>

namespace halocline {

/// Counts what a file's valid range has made gaps of, as its values are read.
struct RangeTally {
    std::atomic<Index> inside = 0;
    std::atomic<Index> outside = 0;
};

} // namespace halocline
