#pragma once

#include "compute/device/kernel.h"

namespace halocline {

/// What is made of each column. The outputs of the kernel are named in brackets.
enum class ColumnOp {
    RunningSum, ///< (a) Its sum up to each face, from 0. Gaps add nothing, and a column of gaps gives gaps.
    Peak, ///< (a, r) The r of the largest a.
    Crossing, ///< (a, r) The r at which a first reaches 0, by linear interpolation.
    Interpolate, ///< (a, c) The a at which c last passes each target, by linear interpolation.
    Sample, ///< (a) Its value at fractional indices, as Interpolate gives them of the index itself.
    Layers, ///< (a, c, d) Spreads each a evenly from c to d, and sums what falls between each two targets.
    Project, ///< (a) The product of a matrix and the column less its first value.
};

/// Dense or repeated float64 values in a device's memory, with a stride for each axis of a kernel.
template <class Value>
struct Strided {
    Value* data = nullptr;
    Shape strides;
};

/// Works along one axis of a kernel, and leaves its results on the device. Each combination of the others is a column.
struct ColumnTask {
    /// A target this near the end of a column, relative to its size, is inside it. So is an index this near a whole
    /// one, in thousands.
    static constexpr double slack = 1e-12;

    ColumnOp op = ColumnOp::RunningSum;
    Kernel kernel;
    std::size_t axis = 0;
    bool backward = false; ///< It goes from the last index to the first.
    Index count = 1; ///< Results for each column.
    Index firstFace = 0; ///< Of a running sum. Faces beyond the column get gaps.
    std::vector<double> table; ///< The targets, ascending; or a matrix with a row for each index of the column.
    Strided<const double> places; ///< For Sample, like `out`.
    Strided<double> out;

    [[nodiscard]] Index length() const { return kernel.extents[axis]; }
    [[nodiscard]] Index columns() const { return product(kernel.extents) / length(); }
};

/// A tall matrix with a row for each column of a kernel, whose outputs are a value and a weight. A row is its values
/// times the root of their mean weight, or zeros if it has a gap.
struct MatrixTask {
    Kernel kernel;
    std::size_t axis = 0;
    bool centred = true; ///< Each row loses its mean first.

    [[nodiscard]] Index width() const { return kernel.extents[axis]; }
    [[nodiscard]] Index rows() const { return product(kernel.extents) / width(); }
};

enum class Factoring {
    SingleGram, ///< As the next, from float32 products that are summed in float64 every few rows.
    Gram, ///< The matrix's transpose times itself.
    Triangle, ///< The R of its QR factorisation, which keeps twice the digits of small singular values.
};

struct MatrixFactor {
    std::vector<double> square; ///< Column by column.
    double weight = 0; ///< Of the rows without gaps.
};

} // namespace halocline
