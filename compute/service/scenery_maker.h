#pragma once

#include "compute/field/result.h"
#include "compute/request/request.h"

#include <functional>

namespace halocline {

class Cartographer;

/// Adds to results what only their figures need: charts, heights, contours and arrows.
class SceneryMaker {
public:
    using Runner = std::function<Result(const Request&)>;

    SceneryMaker();
    ~SceneryMaker();

    /// `run` does further requests on the same dataset.
    void addTo(Result& result, const Dataset& dataset, const Request& request, const Runner& run);
    void forget();

private:
    std::unique_ptr<Cartographer> m_cartographer;
};

} // namespace halocline
