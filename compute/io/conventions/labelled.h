#pragma once

#include "compute/field/dataset.h"
#include "compute/io/arrays/element_type.h"

#include <map>

namespace halocline {

/// An array as NetCDF, HDF5 and Zarr have it: numbers with named dimensions and attributes, not yet interpreted.
struct LabelledArray {
    std::string path;
    Names dimensions; ///< Empty if they have no names.
    Attributes attributes;
    ElementType element;
    SourcePtr source;

    /// With its packing undone and its fill values made gaps.
    [[nodiscard]] SourcePtr unpacked() const;
    [[nodiscard]] std::vector<double> values() const { return unpacked()->readDoubles(wholeBox(source->shape())); }
};

struct LabelledFile {
    std::string format;
    std::vector<LabelledArray> arrays;
    std::vector<LabelledTexts> texts;
    Attributes attributes; ///< Those of a group are named "group/attribute".

    [[nodiscard]] const LabelledArray* find(std::string_view path) const;
};

/// Gives the arrays their axes, by the CF conventions and those of the models that Halocline knows.
Dataset interpret(const LabelledFile& file);

/// Names each variable by the last meaningful part of its path. On a clash, the lesser ones keep their path.
void assignShortNames(std::vector<Variable>& variables);

} // namespace halocline
