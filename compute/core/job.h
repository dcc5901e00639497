#pragma once

#include "compute/core/error.h"
#include "compute/core/team.h"

#include <chrono>
#include <cstdint>
#include <functional>
#include <stop_token>
#include <string>

namespace halocline {

/// Seconds spent in each stage. Reading overlaps the others, so `total` can be less than their sum.
struct Timings {
    double read = 0;
    double upload = 0;
    double compile = 0;
    double compute = 0;
    double download = 0;
    double total = 0;
    double bytes = 0; ///< Field data that the kernels read.
    double flops = 0; ///< Counted only where arithmetic, not memory, sets the pace.
};

/// Adds the time until the end of its scope to one stage.
class Stopwatch {
public:
    explicit Stopwatch(double& seconds)
        : m_seconds(seconds)
    {
    }
    Stopwatch(const Stopwatch&) = delete;
    Stopwatch& operator=(const Stopwatch&) = delete;
    ~Stopwatch() { m_seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - m_start).count(); }

private:
    double& m_seconds;
    std::chrono::steady_clock::time_point m_start = std::chrono::steady_clock::now();
};

/// The limits, the cancellation and the reporting of one running analysis.
struct Job {
    std::stop_token stop;
    std::function<void(double fraction)> progress;
    std::int64_t memory = std::int64_t{2} << 30;
    int threads = 0; ///< 0 takes every core.
    Timings timings;
    Team* team = &Team::alone();
    std::string scratchFolder; ///< For results that pass the memory limit. Empty for the one that TMPDIR names.

    void throwIfStopped() const
    {
        if (stop.stop_requested())
            throw Cancelled();
    }

    void report(double fraction) const
    {
        throwIfStopped();
        if (progress)
            progress(fraction);
    }
};

} // namespace halocline
