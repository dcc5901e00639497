#include "compute/field/description.h"

#include "compute/field/dates.h"

#include <fmt/format.h>

namespace halocline {
namespace {

bool hasInterior(const Dimension& dim)
{
    return !dim.haloUnknown && dim.halo.low < dim.size && dim.halo.high < dim.size - dim.halo.low;
}

} // namespace

std::string summaryOf(const Dimension& dim)
{
    if (!hasInterior(dim))
        return fmt::format("{} stored, {}", dim.size,
                           dim.haloUnknown ? "halo unknown: give --halo" : "nothing inside the halo");
    const Dimension inner = dim.interior();
    Names parts{fmt::format("{} {}{}", inner.size, dim.isSpatial() ? nameOf(dim.location) : "point",
                            inner.size == 1 ? "" : "s")};
    if (dim.isSpatial() && dim.size > 1) {
        parts.push_back(dim.halo == Halo() ? "no halo" : fmt::format("halo {}:{}", dim.halo.low, dim.halo.high));
        parts.push_back(dim.topology == Topology::Unknown ? "not known to be periodic" : nameOf(dim.topology));
    }
    if (!inner.nodes.empty()) {
        parts.push_back(dim.format(inner.nodes.front()));
        if (inner.size > 1)
            parts.back() += " to " + dim.format(inner.nodes.back());
    }
    if (inner.isStretched() || !dim.ordered)
        parts.emplace_back(!dim.ordered ? "in no order" : dim.isSpatial() ? "stretched" : "uneven");
    return join(parts);
}

Names reasonsFor(const Dimension& dim)
{
    Names reasons;
    for (const auto& [what, why] : {std::pair{"role", dim.why.role},
                                    {"location", dim.why.location},
                                    {"halo", dim.why.halo},
                                    {"topology", dim.why.topology}})
        if (why)
            reasons.push_back(fmt::format("{}: {}", what, *why));
    if (dim.isSpatial() && dim.size > 1 && !dim.why.halo && !dim.haloUnknown)
        reasons.emplace_back("halo: the file describes none");
    return reasons;
}

} // namespace halocline
