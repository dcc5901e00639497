#pragma once

#include "compute/field/dataset.h"
#include "compute/field/result.h"
#include "compute/request/request.h"

namespace halocline {

/// A benchmark ready to run.
struct Trial {
    Dataset dataset;
    Request request;
    double floorBytes = 0; ///< What must move through memory.

    /// The relative error of a result, against plain serial code on a sample of it.
    std::function<double(const Result&)> error;
    double tolerance = 1e-11;
};

struct BenchWorkload {
    std::string_view id;
    std::string_view description;

    /// `shrink` divides the long sides, so that tests can run the same code on small data.
    Trial (*prepare)(Index shrink);
};

std::span<const BenchWorkload> benchWorkloads();

} // namespace halocline
