#pragma once

#include "compute/core/text.h"
#include "compute/field/array_source.h"
#include "compute/field/attributes.h"
#include "compute/field/dimension.h"
#include "compute/field/grid_fact.h"
#include "compute/field/image_geometry.h"
#include "compute/field/range_tally.h"
#include "compute/field/statistic.h"

namespace halocline {

/// The share of each cell that counts in a mean, such as its open fraction.
struct WeightRule {
    std::string formula;
    std::vector<Role> axes; ///< It applies when any of these is averaged.
    std::string reason; ///< For people.
};

struct Variable {
    std::string name;
    std::string path; ///< The full name inside the file, which also finds it.
    std::string description;
    std::string units;
    std::string storedType; ///< As the file has it, such as "int16, packed".
    std::vector<Dimension> dims; ///< In the order of table columns.
    SourcePtr source;
    bool columnMajor = false; ///< The source holds `dims` in reverse.
    bool auxiliary = false; ///< Describes the grid, or is a lesser twin of a field. Tables leave it out.
    std::string landMask; ///< A formula that is true where the field holds data.
    std::vector<WeightRule> weights;
    GridFacts facts; ///< They come before those of the dataset.
    Attributes attributes;
    bool internal = false; ///< Made for the formulas of the grid, and never listed. It is auxiliary too.
    bool closedBelow = false; ///< A vertical velocity, which is 0 on the floor under the cells of `landMask`.

    std::shared_ptr<const RangeTally> rangeTally; ///< Null in formats that have no valid ranges.

    // Of a variable that an analysis made.
    std::string quantity; ///< As typed.
    Statistic statistic = Statistic::Value;
    Names labels; ///< If set, the values index them.
    std::optional<double> parseval; ///< Of a spectrum: its integral over the variance that it should equal.
    Shape inputPlaces; ///< If set, where each axis stood in the input, which has wavenumbers among the others.

    /// All of a real variable, in storage order.
    [[nodiscard]] std::vector<double> values() const { return source->readDoubles(wholeBox(source->shape())); }

    [[nodiscard]] Shape shape() const;

    /// Null if it lacks the axis.
    [[nodiscard]] const Dimension* axis(Role role) const;
    [[nodiscard]] bool spans(Role role) const { return axis(role) && axis(role)->size > 1; }

    /// Where `dims[dim]` stands in the source's shape.
    [[nodiscard]] std::size_t storageAxis(std::size_t dim) const { return columnMajor ? dims.size() - 1 - dim : dim; }

    /// One letter for each of x, y and z: c for centre, f for face, and - where the field lacks the axis.
    [[nodiscard]] std::string locationCode() const;
};

/// An array with no axes.
struct Constant {
    SourcePtr source;
    Attributes attributes;

    [[nodiscard]] double value() const { return source->readDoubles({})[0]; }
};

/// One text for each index of a dimension, such as the experiment of each member of an ensemble.
struct LabelledTexts {
    std::string path;
    std::string dimension;
    std::function<Names()> read;
};

/// What a reader makes of a file, or an analysis of a request. Nothing downstream knows a format. Copies share their
/// sources.
struct Dataset {
    std::string name; ///< For messages.
    std::string format;
    std::vector<Variable> variables;
    Names notes;
    Names warnings; ///< Repeated with every result.
    Names gridNotes; ///< Which other files give its grid. They are repeated too.
    Names foundFiles; ///< Those that were read though no request named them.
    bool fastestFirst = false; ///< Its users list axes as x, y, z, as in NIfTI and MATLAB.
    bool namedByRank = false; ///< A run on several processes writes one such file for each, with _rankN in its name.
    std::optional<ImageGeometry> geometry;
    Names sampleFiles; ///< The file of each index of the axis "sample", if this is a stack.
    std::vector<LabelledTexts> texts;

    GridFacts facts;
    Attributes attributes; ///< Those of a group are named "group/attribute".
    std::map<std::string, Attributes> axisAttributes; ///< Of each coordinate, by the name of its dimension.
    std::map<std::string, Constant> scalars; ///< By name. They are constants in formulas.
    std::map<std::string, std::string> velocity; ///< The fields that stand for u, v and w, where those form a vector.
    std::string quantities; ///< Its model's ready-made ones, as lines of `name = formula  # description`.
    std::string mainQuantity; ///< One of those to start on, where the field that looks the main one would mislead.
    std::map<std::string, std::string> axisAliases; ///< The keys of the axes that a request renames.

    /// Entries for the dimensions of a field, in the order in which its users list them.
    template <class List>
    [[nodiscard]] List asListed(const List& entries) const
    {
        return fastestFirst ? List(entries.rbegin(), entries.rend()) : entries;
    }

    [[nodiscard]] const Variable* find(std::string_view nameOrPath) const;
    [[nodiscard]] const Variable* find(Statistic statistic) const;

    /// Like `find`, but throws UsageError, which lists the variables.
    [[nodiscard]] const Variable& at(std::string_view nameOrPath) const;
    [[nodiscard]] const Variable& at(Statistic statistic) const;

    [[nodiscard]] Names fieldNames() const;
    [[nodiscard]] bool hasDimension(std::string_view dimension) const;

    /// One dimension for each axis, taken from the fields that span it fully, centres first.
    [[nodiscard]] std::vector<Dimension> axes() const;

    /// The key of the axis that has this role or name. Throws UsageError, which lists the axes.
    [[nodiscard]] std::string axisKey(std::string_view axis) const;

    /// Each key once. On a mesh, x and y stand for its cells.
    [[nodiscard]] Names axisKeys(const Names& axes) const;
};

/// Dimensions for an array that has no names: x, y, z and time, counted back from the end.
std::vector<Dimension> namelessDimensions(const Shape& shape);

Shape shapeOf(const std::vector<Dimension>& dims);

/// A nameless array as a field.
Variable makeVariable(std::string name, SourcePtr source);

} // namespace halocline
