#pragma once

#include "compute/device/fourier_tasks.h"
#include "compute/request/model_kinds.h"
#include "compute/request/option.h"

#include <span>

namespace halocline {

/// The value of --grid that keeps grid files from being looked for.
constexpr auto noGridFiles = "none";

enum class Walls { Full, Half };
enum class Gaps { Refuse, Skip };
enum class PerLength { Axis, Metre, Kilometre };
enum class Tail { Both, Greater, Less };
enum class Connectivity { Corners, Edges, Faces };
enum class Projection { Auto, Degrees, EqualEarth, Mercator, NorthPolar, SouthPolar, None };
enum class RawOrder { LastFastest, FirstFastest };

/// One analysis, as the command line, the window and a recipe all fill it in.
struct Request {
    Analysis analysis = Analysis::Profile;
    Names files; ///< None means the demo.

#define OPTION(type, member, ...) HALOCLINE_UNBRACKETED type member{};
#include "compute/request/request_options.inc"
#undef OPTION

    /// If set, only the first quantity is computed, and on the points of this one. It is no option.
    std::string onPointsOf;

    bool operator==(const Request&) const;
};

std::span<const OptionOf<Request>> requestOptions();

/// Null if the analysis takes no such option.
const OptionOf<Request>* requestOption(Analysis analysis, std::string_view name);

/// Throws UsageError for an option that was not understood, or that another rules out. Needs no file.
void checkOptions(const Request& request);

/// False if the options alone show that an F map will lack this map.
bool mayGive(const Request& request, Statistic map);

/// As `checkOptions`, of only those that describe the files.
void checkReadingOptions(const Request& request);

/// The entries of every `select`.
std::vector<AxisChoice> axisChoices(const Request& request);

} // namespace halocline
