#pragma once

#include "compute/request/open_inputs.h"
#include "tests/support/sample_writers.h"
#include "tests/support/suite.h"

#include <numbers>

namespace halocline::test {

constexpr double degree = std::numbers::pi / 180;

inline const NetcdfSample::Attributes east{{"units", "degrees_east"}};
inline const NetcdfSample::Attributes north{{"units", "degrees_north"}};
inline const NetcdfSample::Attributes metres{{"units", "m"}};

/// The values of a function of the indices, last axis fastest.
inline Values tabulated(const Shape& shape, const std::function<double(double, double, double)>& of)
{
    Values values;
    forEachIndex(shape, [&](Shape index) {
        index.insert(index.begin(), 3 - index.size(), 0);
        values.push_back(
            of(static_cast<double>(index[0]), static_cast<double>(index[1]), static_cast<double>(index[2])));
    });
    return values;
}

/// Opens the request's files, and runs it.
inline Result runOnFiles(const Request& request)
{
    return run(openFiles(request), request);
}

inline Result runOn(const NetcdfSample& sample, Request request)
{
    const Scratch scratch;
    request.files = {sample.write(scratch / "a.nc")};
    return runOnFiles(request);
}

inline Values firstOf(const Result& result)
{
    return result.variables.at(0).values();
}

/// The first quantity has these values, and there is no warning.
#define VERIFY_QUIETLY(result, ...)                                                                                    \
    do {                                                                                                               \
        const Result& quiet = (result);                                                                                \
        QCOMPARE(join(quiet.warnings), "");                                                                            \
        VERIFY_CLOSE(firstOf(quiet), __VA_ARGS__);                                                                     \
    } while (false)

} // namespace halocline::test
