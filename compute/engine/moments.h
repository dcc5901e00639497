#pragma once

#include "compute/core/team.h"
#include "compute/engine/merges.h"
#include "compute/engine/polynomial.h"
#include "compute/field/result.h"

namespace halocline {

/// The partial result of means. Each weighted sum is a polynomial in the symbols, where a symbol is the distance
/// from a reference value to a mean that is not known yet. Parts with different references merge, which gives
/// threads, slabs and ranks one mechanism.
struct Moments {
    /// Arrays have one entry for each cell; those not asked for are empty.
    struct Sums {
        std::map<Monomial, Values> terms;
        Values weight, count, min, max;
    };

    Index cells = 0;
    std::vector<Sums> measures;
    std::vector<Values> references; ///< For each symbol; NaN until a cell has seen data.

    /// `where` gives the cell here of each cell of `part`.
    void merge(const Moments& part, const std::vector<Index>& where);
    /// Makes this the merge of what each process of a team holds.
    Merge overTeam();
};

} // namespace halocline
