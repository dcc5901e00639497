#pragma once

#include "compute/field/dataset.h"

namespace halocline {

/// A formula that is not 0 in the water, and the points that it has.
struct Mask {
    std::string formula;
    std::vector<Dimension> dims;
};

/// The masks among these fields that the dataset has. One with levels also gives a mask of the columns that hold water.
std::vector<Mask> masksAmong(Dataset& dataset, const Names& names);

/// The mask of the levels from `top` to `bottom`, which are formulas that count from 1 on the points of `column`, and
/// that of the columns. None if the dataset has no levels.
std::vector<Mask> masksOfLevels(Dataset& dataset, const Variable& column, const std::string& top,
                                const std::string& bottom);

/// 1 where any level of a variable is not 0. It has no z axis.
Variable anyLevelOf(const Variable& mask);

/// The mask that fits a field with the most axes, and of those the nearest. Null if none does. Where any mask has
/// levels, one without serves no field that has them.
const Mask* bestMask(const std::vector<Mask>& masks, const Variable& field);

/// Gives each field that `takes` accepts its best mask, or else `warning`.
void applyMasks(Dataset& dataset, const std::vector<Mask>& masks, const std::string& warning,
                const std::function<bool(const Variable&)>& takes);

} // namespace halocline
