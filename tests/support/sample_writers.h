#pragma once

#include "compute/core/text.h"
#include "compute/field/box.h"

#include <netcdf.h>

#include <map>
#include <variant>

namespace halocline::test {

/// Writes files straight through the formats' own libraries, for the readers' tests.
struct NetcdfSample {
    using Attributes = std::map<std::string, std::variant<std::string, double>>;

    struct Array {
        std::string name;
        Names dimensions;
        std::vector<double> values; ///< Empty leaves it unwritten.
        Attributes attributes;
        nc_type type = NC_DOUBLE;
    };

    std::vector<std::pair<std::string, Index>> dimensions; ///< One named "time" is unlimited.
    std::vector<Array> arrays;
    Attributes attributes;

    /// Returns the path. `mode` is 0 for the classic format.
    std::string write(const std::string& path, int mode = NC_NETCDF4) const;
};

std::string npyBytes(const std::string& descr, const std::string& shape, bool fortran, std::string_view data);

template <class T>
std::string bytesOf(const std::vector<T>& values)
{
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// 0, 1, 2 ...
std::vector<double> ramp(Index count);

} // namespace halocline::test
