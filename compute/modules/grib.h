#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace halocline {

/// One field of a GRIB file at one level and time.
struct GribMessage {
    std::int64_t offset = 0;
    int part = 0; ///< Its place among the fields of a message that has several.
    std::map<std::string, std::string> texts; ///< By ecCodes' keys. Those that it lacks are left out.
    std::map<std::string, double> numbers;
};

struct GribGrid {
    std::vector<double> longitudes, latitudes; ///< Of every point, or empty if ecCodes cannot place them.
    std::vector<double> rowLengths; ///< Of a reduced grid.
    std::vector<double> levelCoefficients; ///< Of hybrid levels: all a, then all b, on their faces.
};

// These throw std::runtime_error, and may be called from any thread.

extern "C" void haloclineScanGrib(const std::string& path, const std::vector<std::string>& textKeys,
                                  const std::vector<std::string>& numberKeys, std::vector<GribMessage>& messages);

/// With NaN where the message has no value.
extern "C" void haloclineReadGrib(const std::string& path, const GribMessage& message, std::vector<double>& values);

extern "C" void haloclineReadGribGrid(const std::string& path, const GribMessage& message, GribGrid& grid);

} // namespace halocline
