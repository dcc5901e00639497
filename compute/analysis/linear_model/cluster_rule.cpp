#include "compute/analysis/linear_model/cluster_rule.h"

#include "compute/statistics/distributions.h"
#include "compute/statistics/scores.h"

namespace halocline {
namespace {

/// A t or an F is that of a voxel with every sample.
double formingScore(const Threshold& test, const TestDesign& design)
{
    if (test.tested == Statistic::Score)
        return test.limit;
    if (test.tested == Statistic::P)
        return (design.isSigned && design.tail == Tail::Both ? scoreOfBothTails : scoreOfTail)(-std::log10(test.limit));
    if (design.welch || (test.tested == Statistic::T && !design.isSigned))
        throw UsageError("--cluster {} does not fit this test. Give a p, such as p<0.001.", test.text);
    const double f = test.tested == Statistic::T ? test.limit * test.limit : test.limit;
    const double strength
        = minusLog10Tail(f, static_cast<double>(design.basis.df1()), static_cast<double>(design.basis.df2()));
    const double score = (design.isSigned ? scoreOfBothTails : scoreOfTail)(strength);
    if (!(score > 0))
        throw UsageError("--cluster {} passes more than half of all voxels by chance. Give a higher one.", test.text);
    return score;
}

} // namespace

ClusterRule::ClusterRule(const Request& request, const TestDesign& design, const std::vector<Dimension>& dims)
    : connectivity(std::array{26, 18, 6}[static_cast<std::size_t>(*request.connectivity)])
    , tfce(request.tfce)
    , isSigned(design.isSigned)
    , signs{design.direction()}
{
    Names names;
    for (const Dimension& dim : dims) {
        if (dim.size == 1)
            continue;
        if (dim.listed || dim.isMesh || !dim.labels.empty())
            throw UsageError("Clusters and TFCE need neighbours, and the points of {} are {}.", dim.name,
                             dim.isMesh ? "the cells of a mesh" : "a list");
        axes.push_back({dim.size, dim.isPeriodic()});
        names.push_back(dim.name);
    }
    if (axes.size() > 3)
        throw UsageError("Clusters and TFCE take up to three axes, and the map has {}. Select one point of the others.",
                         join(names));
    if (design.isSigned && design.tail == Tail::Both)
        signs.push_back(-1);
    if (*request.cluster)
        forming = formingScore(**request.cluster, design);
}

std::string ClusterRule::description() const
{
    const int inPlane = connectivity == 6 ? 4 : 8;
    std::string text = fmt::format("A voxel has {} neighbours{}.", std::array{0, 2, inPlane, connectivity}[axes.size()],
                                   std::ranges::any_of(axes, &Lattice::Axis::wraps) ? ", and periodic axes wrap" : "");
    if (forming)
        text += fmt::format(" Clusters are of scores {} {:.4g}.",
                            signs.size() > 1 ? "larger in size than"
                            : signs[0] > 0   ? "above"
                                             : "below",
                            signs[0] * *forming);
    return text;
}

} // namespace halocline
