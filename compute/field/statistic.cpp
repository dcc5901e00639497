#include "compute/field/statistic.h"

#include <array>

namespace halocline {

std::string nameOf(Statistic statistic)
{
    constexpr std::array names{"",       "std",        "min",        "max",        "count",       "fraction", "density",
                               "mean",   "cospectrum", "quadrature", "coherence",  "phase",       "real",     "imag",
                               "energy", "variance",   "error",      "pattern",    "coefficient", "place",    "bottom",
                               "F",      "p",          "q",          "df1",        "df2",         "eta2",     "p_fwe",
                               "best",   "logp",       "underlay",   "thresholded"};
    static_assert(names.size() == static_cast<std::size_t>(Statistic::Thresholded) + 1);
    return names[static_cast<std::size_t>(statistic)];
}

} // namespace halocline
