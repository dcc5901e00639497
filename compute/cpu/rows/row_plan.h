#pragma once

#include "compute/cpu/rows/row_ops.h"

namespace halocline {

/// A kernel arranged for evaluation along one axis, in blocks that stay in the L1 cache. Values that do not vary
/// along a row are computed once for it. Immutable, so threads share one.
struct RowPlan {
    /// What an output is read as.
    enum class Form { AnyKind, Doubles };

    /// Where a value is found. The first slots are the program's values; converted copies follow.
    struct Slot {
        RowKind kind = RowKind::Doubles;
        int vectorRegister = -1;
    };

    /// The slots of a call's a, b, c, d, s and t.
    using Inputs = std::array<int, 6>;

    struct Step {
        Op op = Op::Load;
        RowFunction function = nullptr; ///< Null for a gather, and for a function with no vector form.
        Inputs in{-1, -1, -1, -1, -1, -1};
        int out = 0;
        int gathered = -1; ///< The operand, if its row is not contiguous.
    };

    /// What one call of the caller's reads: values when it is asked for, and their slots once it is planned.
    struct Reading {
        Inputs in{-1, -1, -1, -1, -1, -1};
        bool asDoubles = false; ///< For the first input.
        bool fetchesItself = false; ///< The call brings its own rows toward the cache.
    };

    RowPlan(const Kernel& kernel, std::size_t axis, std::vector<Reading> readings);
    /// A reading of each output of the program.
    RowPlan(const Kernel& kernel, std::size_t axis, const std::vector<Form>& forms);

    [[nodiscard]] RowKind kindOf(std::size_t output) const { return slots[outputs[output].in[0]].kind; }

    const Kernel& kernel;
    std::size_t axis;
    std::vector<Slot> slots;
    std::vector<ValueId> uniforms; ///< Computed for each row, in order.
    std::vector<ValueId> inPlace; ///< Loads of contiguous rows.
    std::vector<Step> steps;
    std::vector<Reading> outputs;
    int registers = 0;
    Index block = 0; ///< The most elements of one evaluation.
};

} // namespace halocline
