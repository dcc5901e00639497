#pragma once

#include "compute/field/dataset.h"
#include "compute/field/values.h"

namespace halocline {

// Variables that are computed from others, box by box, whenever they are read. To an analysis or a writer they are
// like those of a file.

/// The values of each input on one box, and the shape of that box. Both are in storage order.
struct DerivedInput {
    std::vector<Values> values;
    Shape shape;
};

/// Gives a value for each point of the box. May be called from any thread.
using Derivation = std::function<Values(DerivedInput)>;

/// A float64 variable that is otherwise like the first input. Each box spans the whole of the axes `whole`, as work
/// along a column needs. Throws Error unless the inputs are real, and stored alike.
Variable derivedVariable(std::string name, const std::vector<Variable>& inputs, Derivation derive,
                         const Names& whole = {});

/// Fills each box that is read by calling `compute`, from any thread.
SourcePtr computedSource(Scalar type, Shape shape, Shape granule,
                         std::function<void(const Box&, std::byte* out)> compute);

/// A variable at one index of one of its dimensions, which it then lacks.
Variable sliceOf(Variable variable, std::size_t dim, Index index);

/// The real part of a complex array, or the imaginary one, times `scale` in float64.
SourcePtr complexPart(SourcePtr array, Statistic part, double scale = 1);

/// A complex array times `scale`, in its own precision.
SourcePtr scaledComplex(SourcePtr array, double scale);

} // namespace halocline
