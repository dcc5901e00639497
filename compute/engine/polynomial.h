#pragma once

#include "compute/device/program.h"

namespace halocline {

/// A product of symbols, sorted, with repeats for powers.
using Monomial = std::vector<int>;

/// `scale` stays on the host, so that terms which differ only by a constant factor share one sum.
struct Coefficient {
    double scale = 1;
    ValueId value = noValue;
};

using Polynomial = std::map<Monomial, Coefficient>;

/// Writes a value as a polynomial in its symbols, which may appear only in sums, products and numerators.
/// The term with no symbol always exists, and is a gap exactly where the value is.
Polynomial expandSymbols(ProgramBuilder& builder, ValueId root);

} // namespace halocline
