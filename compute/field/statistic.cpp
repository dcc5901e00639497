#include "compute/field/statistic.h"

namespace halocline {

std::string nameOf(Statistic statistic)
{
    constexpr std::array names{"",       "std",        "min",        "max",       "count",       "fraction", "density",
                               "mean",   "cospectrum", "quadrature", "coherence", "phase",       "real",     "imag",
                               "energy", "variance",   "error",      "pattern",   "coefficient", "place",    "bottom",
                               "F",      "p",          "q",          "df1",       "df2",         "eta2",     "p_fwe",
                               "best",   "logp",       "underlay",   "score",     "t",           "effect",   "se",
                               "tfce",   "p_tfce",     "cluster",    "p_cluster", "thresholded"};
    static_assert(names.size() == static_cast<std::size_t>(Statistic::Thresholded) + 1);
    return names[static_cast<std::size_t>(statistic)];
}

bool isProbability(Statistic statistic)
{
    using enum Statistic;
    return statistic == P || statistic == Q || statistic == FamilyWiseP || statistic == TfceP || statistic == ClusterP;
}

bool hasSign(Statistic statistic)
{
    using enum Statistic;
    return statistic == T || statistic == Score || statistic == Effect || statistic == Tfce;
}

std::string optionsThatGive(Statistic statistic)
{
    switch (statistic) {
    case Statistic::FamilyWiseP: return "--permutations";
    case Statistic::Best: return "more than one grouping";
    case Statistic::Underlay: return "--underlay";
    case Statistic::Tfce: return "--tfce";
    case Statistic::TfceP: return "--tfce and --permutations";
    case Statistic::Cluster: return "--cluster";
    case Statistic::ClusterP: return "--cluster and --permutations";
    default: return "--contrast";
    }
}

} // namespace halocline
