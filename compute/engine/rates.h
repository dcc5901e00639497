#pragma once

#include "compute/engine/engine.h"

namespace halocline {

/// What a device was measured to do in a second.
struct Rates {
    double startSeconds = 0; ///< Until the first result of a new process.
    double uploadBytes = HUGE_VAL;
    double readBytes = 0;
    double transformFlops = 0; ///< As spectra count them. It serves for formulas too.
    double productFlops = 0;

    /// From a cold start.
    [[nodiscard]] double secondsFor(const Workload& workload) const;
};

/// Times small pieces of real work, in a second or two. The start counts only what this process has yet to do.
Rates measureRates(Device& device, const Job& job);

/// Operations per second of the device's shuffles, on the largest problem that it finishes in a moment.
double measureArithmetic(Device& device, const Job& job);

} // namespace halocline
