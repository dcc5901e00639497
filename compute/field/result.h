#pragma once

#include "compute/core/job.h"
#include "compute/core/text.h"
#include "compute/field/analysis.h"
#include "compute/field/array_source.h"
#include "compute/field/dimension.h"
#include "compute/field/drawn_axis.h"
#include "compute/field/image_geometry.h"
#include "compute/field/values.h"

namespace halocline {

struct ResultAxis {
    std::string name; ///< Its CSV heading: a role, a name from the file, or a wavenumber.
    Role role = Role::Other;
    Location location = Location::Centre;
    Index first = 0; ///< The grid index of the first entry, by which centres and faces interleave.
    std::vector<double> values;
    std::string units;
    bool hasCoordinates = false; ///< Otherwise `values` are indices.
    bool downward = false;
    bool periodic = false;
    std::string caption; ///< A label, where the name would mislead.
    double cycle = 0; ///< For a wavenumber, its product with the wavelength: 1 or 2π.
    bool endsAtNyquist = false; ///< For a one-sided wavenumber: its last bin is not doubled.
    double binWidth = 0; ///< For the bins of a histogram.
    Names labels; ///< If set, tables show these in place of the values.
    double completeUpTo = HUGE_VAL; ///< For rings: those beyond lack some directions.
    bool listed = false; ///< Its entries were picked one by one, so they are not neighbours.

    [[nodiscard]] Index size() const { return std::ssize(values); }
    bool operator==(const ResultAxis&) const = default;
};

ResultAxis resultAxis(const Dimension& interior, Range range);

/// The real or the imaginary parts of a complex array in host memory, which keeps the precision of its transform.
struct ComplexPart {
    SourcePtr array;
    int component = 0;
    double scale = 1;

    [[nodiscard]] double at(Index index) const
    {
        const Index place = 2 * index + component;
        return scale
               * (isSingle(array->type()) ? reinterpret_cast<const float*>(array->resident())[place]
                                          : reinterpret_cast<const double*>(array->resident())[place]);
    }
};

struct Column {
    std::string name; ///< Its CSV heading.
    std::string quantity; ///< As typed.
    std::string statistic; ///< Empty for the main value; otherwise such as "std" or "phase".
    std::string units;
    std::vector<ResultAxis> axes; ///< Slowest first.
    Values values; ///< NaN where missing. Empty if `part` holds them.
    std::optional<double> parseval; ///< Of a spectrum: its integral over the variance that it should equal.

    Names labels; ///< If set, the values index them.
    bool hidden = false; ///< Left out of CSV.
    Shape inputPlaces; ///< If set, where each axis stood in the input, which has wavenumbers among the others.
    std::optional<ComplexPart> part;

    [[nodiscard]] Shape shape() const;

    /// These two serve wherever the values are held.
    [[nodiscard]] double at(Index index) const { return part ? part->at(index) : values[index]; }
    [[nodiscard]] Values doubles() const;

    /// For the formats that hold one bare array.
    [[nodiscard]] Column inInputOrder() const;
};

struct SampleGroups {
    std::string axis;
    Names labels; ///< Empty if there are many groupings.
    std::vector<int> groupOf; ///< -1 for a sample that is left out.
};

/// Labelled numbers: all that figures, tables and files are made from.
struct Result {
    Analysis analysis = Analysis::Profile;
    std::vector<Column> columns;
    std::optional<Scalar> complexType; ///< Set if the two columns are the parts of one complex array.
    std::string method; ///< Such as "mean over x, y".
    Names selections; ///< Such as "z = -25 m", for each dropped axis.
    Names notes; ///< What was chosen for the user: weights, locations, and what primes are about.
    Names warnings;
    std::string source;
    std::string recipe;
    std::string device;
    Timings timings;

    bool fastestFirst = false; ///< As in the dataset.
    std::optional<ImageGeometry> geometry;
    std::array<Index, 3> origin{}; ///< The first voxel of the image that was taken.
    SampleGroups groups;
    std::shared_ptr<const Result> peaks; ///< Of an F map.
    std::vector<DrawnAxis> drawn; ///< Of a field view, for each axis of its column.

    /// The method and the selections, as a title.
    [[nodiscard]] std::string caption() const;

    /// Throws UsageError, which lists the columns.
    [[nodiscard]] const Column& column(std::string_view name) const;
};

/// The largest difference between two results of one request, relative to the largest magnitude in its column.
/// Infinite if they differ in shape or in where values are missing.
double largestDifference(const Result& a, const Result& b);

} // namespace halocline
