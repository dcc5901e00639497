#include "compute/analysis/scenery/coasts.h"

#include "compute/core/prefix.h"
#include "compute/io/formats/open.h"

#include <algorithm>

namespace halocline {
namespace {

/// GMT's binned form: square bins from the north-west, each with segments whose points are 16-bit offsets within it.
class ShoreFile {
public:
    explicit ShoreFile(char resolution)
        : m_file(readFileAlone(programPrefix() / fmt::format("share/halocline/binned_GSHHS_{}.nc", resolution)))
    {
    }

    /// Leaves out closed shores that span less than `smallest` degrees.
    [[nodiscard]] std::vector<MapLine> around(MapPoint low, MapPoint high, double smallest) const
    {
        std::vector<MapLine> lines;
        const Index across = std::llround(360 / m_side);
        for (Index bin = 0; bin < std::ssize(m_firstSegments); ++bin) {
            const auto [row, column] = std::div(bin, across);
            const MapPoint corner{static_cast<double>(column) * m_side, 90 - static_cast<double>(row + 1) * m_side};
            const double apart = std::abs(std::remainder(corner.x + m_side / 2 - (low.x + high.x) / 2, 360));
            if (corner.y > high.y || corner.y + m_side < low.y || 2 * apart > high.x - low.x + m_side)
                continue;
            const auto first = static_cast<Index>(m_firstSegments[bin]);
            for (const Index segment : indicesIn({first, first + static_cast<Index>(m_segmentCounts[bin])}))
                if (MapLine line = lineOf(segment, corner); !line.empty() && !isSpeck(line, smallest))
                    lines.push_back(std::move(line));
        }
        return lines;
    }

private:
    [[nodiscard]] Values read(const char* name) const { return m_file.at(name).values(); }

    /// Empty for what lies within lakes, and for the line where Antarctica's ice leaves the ground.
    [[nodiscard]] MapLine lineOf(Index segment, MapPoint corner) const
    {
        constexpr unsigned lake = 2;
        constexpr unsigned antarctica = 6;
        const auto description = static_cast<unsigned>(m_descriptions[segment]);
        const unsigned level = description >> 6U & 7U;
        if ((level > lake && level != antarctica) || m_isGroundingLine[segment] != 0)
            return {};
        // The offsets are unsigned. One of them is also NetCDF's fill value, which reads as a gap.
        const auto degrees = [&](double stored) {
            return static_cast<std::uint16_t>(std::isnan(stored) ? -32767 : std::lround(stored)) * m_side / 65535;
        };
        const auto first = static_cast<Index>(m_firstPoints[segment]);
        MapLine line;
        for (const Index point : indicesIn({first, first + (description >> 9U)}))
            line.push_back({corner.x + degrees(m_east[point]), corner.y + degrees(m_north[point])});
        return line;
    }

    static bool isSpeck(const MapLine& line, double smallest)
    {
        const auto isNearStart = [&](MapPoint point) {
            return std::abs(point.x - line[0].x) < smallest && std::abs(point.y - line[0].y) < smallest;
        };
        return line[0].x == line.back().x && line[0].y == line.back().y && std::ranges::all_of(line, isNearStart);
    }

    Dataset m_file;
    Values m_firstSegments = read("Id_of_first_segment_in_a_bin");
    Values m_segmentCounts = read("N_segments_in_a_bin");
    Values m_descriptions = read("Embedded_npts_levels_exit_entry_for_a_segment");
    Values m_isGroundingLine = read("Embedded_ANT_flag");
    Values m_firstPoints = read("Id_of_first_point_in_a_segment");
    Values m_east = read("Relative_longitude_from_SW_corner_of_bin");
    Values m_north = read("Relative_latitude_from_SW_corner_of_bin");
    double m_side = std::sqrt(360.0 * 180 / static_cast<double>(m_firstSegments.size()));
};

} // namespace

std::vector<MapLine> coastsAround(MapPoint low, MapPoint high)
{
    const double span = std::max((high.x - low.x) / 2, high.y - low.y);
    if (span < 0.5)
        return {};
    // Crude, low and intermediate: true to 25, 5 and 1 km.
    char resolution = 'i';
    if (span > 15)
        resolution = span > 80 ? 'c' : 'l';
    return ShoreFile(resolution).around(low, high, span / 100);
}

} // namespace halocline
