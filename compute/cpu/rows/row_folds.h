#pragma once

#include "compute/cpu/rows/row_ops.h"

namespace halocline {

/// Folds a, or for a sum the product a·b, into `out`: elementwise if `keepRow`, or else into `maxLanes` partial
/// results. Min and Max take Doubles.
RowFunction foldFunction(Reduction reduction, bool keepRow, RowKind a, std::optional<RowKind> b);
/// Likewise sums a, where b is no gap.
RowFunction validSumFunction(bool keepRow, RowKind a, RowKind b);

/// The totals of three rows fill the registers of AVX2.
constexpr std::size_t mostMomentRows = 3;

/// For the rows a, b and c, less the uniforms d, s and t. Each row adds to totals of `maxLanes` partial results: its
/// sum, its sum as shifted, and its shifted product with each earlier row and itself. No kind may be Uniform.
/// If `keepRow`, d, s and t are Doubles, each total is a row of `paddedLength(count)`, and the call may give a run.
RowFunction momentsFunction(std::span<const RowKind> kinds, bool keepRow);

enum ValidTotal { ValidCount, ValidA, ValidB, ValidProduct, validTotals };

/// For the rows a and b, each less the uniform d or s if that is given. It adds to the totals above where their product
/// is no gap and c keeps the point. Without b, the product is the square of a, which may not be Uniform.
RowFunction validMomentsFunction(RowKind a, std::optional<RowKind> b, std::optional<RowKind> keep);
/// The same without b, where c keeps every point at which it is no gap.
RowFunction validBesideFunction(RowKind a, RowKind other);

} // namespace halocline
