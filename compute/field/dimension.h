#pragma once

#include "compute/field/box.h"
#include "compute/field/calendar.h"
#include "compute/field/sphere.h"

#include <cmath>
#include <optional>
#include <string>
#include <string_view>

namespace halocline {

enum class Role { X, Y, Z, Time, Other };
enum class Location { Centre, Face };
enum class Topology { Unknown, Bounded, Periodic };
enum class Metric { Linear, Longitude, Latitude };

/// Which option made an axis in place of the model's own.
enum class Resampled { No, Levels, Layers, Path };

std::string nameOf(Role role);
std::string nameOf(Location location);
std::string nameOf(Topology topology);
std::optional<Role> roleNamed(std::string_view name);

struct Halo {
    Index low = 0;
    Index high = 0;

    bool operator==(const Halo&) const = default;
};

/// Describes an axis that an analysis made.
struct Bins {
    enum class Of { Nothing, Wavenumbers, Frequencies, Rings, Amounts };

    Of of = Of::Nothing;
    double cycle = 0; ///< The product of a wavenumber and its wavelength: 1 or 2π.
    bool endsAtNyquist = false; ///< The last bin of a one-sided spectrum is not doubled.
    double completeUpTo = HUGE_VAL; ///< The rings beyond lack some directions.
    double width = 0; ///< In a histogram.

    [[nodiscard]] bool areSpectral() const { return of != Of::Nothing && of != Of::Amounts; }
    bool operator==(const Bins&) const = default;
};

/// One axis of one field. Face i is the low side of cell i.
struct Dimension {
    /// Why each choice was made, for `info` and the window. None where nothing has decided it.
    struct Reasons {
        std::optional<std::string> role, halo, location, topology;
    };

    std::string name; ///< The file's own.
    Role role = Role::Other;
    Location location = Location::Centre;
    Topology topology = Topology::Unknown;
    Metric metric = Metric::Linear;
    Index size = 1; ///< With the halo.
    Index first = 0; ///< The grid index of element 0.
    Halo halo;
    std::vector<double> nodes; ///< Coordinates; empty where the file has none.
    std::vector<double> edges; ///< `size + 1` bounds of the cells around the nodes; empty for midway between them.
    std::vector<double> bounds; ///< Both ends of each cell, if the file gives cells that do not touch.
    double spacing = 1; ///< Serves where there are no nodes.
    double radius = earthRadius; ///< Of the sphere, in metres, for longitudes and latitudes.
    std::string units;
    bool downward = false; ///< Depth or pressure: larger values are drawn lower.
    bool ordered = true; ///< Otherwise the coordinates tell nothing of the cells' widths.
    bool joinsBothWays = false; ///< One process wrote this part of a run, and others wrote the parts on both sides.
    bool haloUnknown = false; ///< The file has halos and does not say how wide.
    bool isNamed = false; ///< Its file names its axes, so a spacing of 1 would be an assumption.
    bool roleGuessed = false; ///< By position, though the axis has a name.
    bool isMesh = false; ///< Its elements are cells or tiles of the horizontal plane, in any order.
    std::optional<Index> tileStart; ///< Where it begins in the whole domain, if its file is a tile that says so.
    std::string caption; ///< A label, where the key would mislead.
    Reasons why;
    Calendar calendar = Calendar::Standard; ///< For units such as "days since 2000-01-01".

    Index firstNumber = 0; ///< Without coordinates, the index that element 0 had in the input.
    bool numbered = false; ///< The nodes are such indices, and no coordinates.
    bool listed = false; ///< Its entries were picked one by one, so they are not neighbours.
    std::vector<std::string> labels; ///< If set, tables show these in place of the nodes.
    Bins bins;
    Resampled resampled = Resampled::No;
    bool keepsName = false; ///< A result calls it by its name, such as "depth", and not by its role.

    /// What identifies the axis across fields and in outputs: the role, or else the file's name.
    [[nodiscard]] std::string key() const { return role == Role::Other || keepsName ? name : nameOf(role); }
    [[nodiscard]] bool isResampled() const { return resampled != Resampled::No; }

    /// Its key, as its result will have it.
    [[nodiscard]] std::string title() const { return isResampled() ? name : key(); }
    [[nodiscard]] bool answersTo(std::string_view axis) const { return axis == key() || axis == name; }
    [[nodiscard]] bool isSpatial() const { return role == Role::X || role == Role::Y || role == Role::Z; }
    [[nodiscard]] bool isHorizontal() const { return role == Role::X || role == Role::Y || isMesh; }
    [[nodiscard]] bool isPeriodic() const { return topology == Topology::Periodic; }
    [[nodiscard]] Index interiorSize() const { return size - halo.low - halo.high; }

    [[nodiscard]] bool hasCoordinates() const { return !nodes.empty() && !numbered; }

    /// The units of `node`.
    [[nodiscard]] std::string nodeUnits() const { return hasCoordinates() ? units : ""; }

    /// `node` of every element.
    [[nodiscard]] std::vector<double> allNodes() const;

    /// Gives it these coordinates, and their number as its size.
    void setNodes(std::vector<double> coordinates);

    /// The coordinate of element i, or its number where there are none.
    [[nodiscard]] double node(Index i) const { return nodes.empty() ? static_cast<double>(firstNumber + i) : nodes[i]; }

    /// From `node(i)`. A missing coordinate is farther than any other.
    [[nodiscard]] double distance(Index i, double coordinate) const
    {
        const double apart = node(i) - coordinate;
        return std::isnan(apart) ? HUGE_VAL
                                 : std::abs(metric == Metric::Longitude ? std::remainder(apart, 360) : apart);
    }

    /// A coordinate for people: "-25 m", "1.5 h" or "2024-04-24 12:00".
    [[nodiscard]] std::string format(double coordinate) const;

    /// The signed width of cell i of an `interior()`.
    [[nodiscard]] double width(Index i) const { return edges.empty() ? spacing : edges[i + 1] - edges[i]; }

    /// From node i to the next, across any jump of longitudes by a turn.
    [[nodiscard]] double stepAfter(Index i) const;

    /// Without its halo, and with edges wherever there are nodes. Throws UsageError if the halo leaves nothing.
    [[nodiscard]] Dimension interior() const;

    /// The stored elements of a range, with what lies in it of the halo.
    [[nodiscard]] Dimension window(Range range) const;

    /// The faces of interior centres, or the centres of interior faces.
    [[nodiscard]] Dimension dual() const;

    /// How far widths may differ through the rounding of the stored coordinates alone.
    [[nodiscard]] double coordinateNoise() const;

    /// Whether the cells of an `interior()` differ in width.
    [[nodiscard]] bool isStretched() const;
};

/// Whether two axes look the same in a table, so that their variables can share one.
bool looksAlike(const Dimension& a, const Dimension& b);

/// Lets each of a staggered pair bound the cells of the other.
void shareEdges(Dimension& centres, Dimension& faces);

} // namespace halocline
