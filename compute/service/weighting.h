#pragma once

#include "compute/formula/cell_weights.h"
#include "compute/formula/quantities.h"

namespace halocline {

/// Says what `--weights auto` does for the fields of a dataset, which must outlive it. Reads none of them.
class Weighting {
public:
    explicit Weighting(const Dataset& dataset);

    /// Such as "cell area on the sphere, only where mask_rho > 0.5".
    std::string of(const Variable& field);

    /// What would have to be assumed for the fields that have been described.
    [[nodiscard]] const Names& warnings() const { return m_formulas.grid().warnings(); }

private:
    Names cellSizesOf(const Variable& field);

    Quantities m_formulas;
    CellWeights m_weights;
    std::map<Grid, Names> m_sizes; ///< For the fields that have no facts of their own.
};

} // namespace halocline
