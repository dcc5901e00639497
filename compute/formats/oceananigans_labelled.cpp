#include "compute/formats/axis_names.h"
#include "compute/formats/models.h"

#include <algorithm>

namespace halocline {
namespace {

/// "xC" or "x_caa", with its partner "xF" or "x_faa".
std::string partnerName(const Dimension& dim)
{
    std::string name = dim.name;
    const auto at = name.size() == 2 ? 1 : name.find_first_of("cf", name.find('_'));
    if (!locationOfName(name) || at == std::string::npos
        || std::string_view("cfCF").find(name[at]) == std::string_view::npos)
        return "";
    name[at] = name[at] == 'c' ? 'f' : name[at] == 'f' ? 'c' : name[at] == 'C' ? 'F' : 'C';
    return name;
}

/// One more face than centres means walls. Coordinates are written whether or not a field uses them.
void inferTopology(const LabelledFile& file, Dimension& dim)
{
    const LabelledArray* partner = file.find(partnerName(dim));
    if (!partner || partner->source->shape().size() != 1 || dim.size < 2)
        return;
    const bool equal = partner->source->shape()[0] == dim.size;
    dim.topology = equal ? Topology::Periodic : Topology::Bounded;
    dim.why.topology = equal ? "as many faces as centres" : "one more face than centres";
}

} // namespace

void applyOceananigans(const LabelledFile& file, Dataset& dataset)
{
    bool recognised = false;
    for (Variable& variable : dataset.variables) {
        for (Dimension& dim : variable.dims) {
            if (partnerName(dim).empty())
                continue;
            recognised = true;
            inferTopology(file, dim);
            dim.haloUnknown = dim.size > 1 && file.attributes.contains("output_includes_halos");
        }
    }
    if (recognised)
        dataset.format += ", Oceananigans";
    if (recognised && (file.find("bottom_height") || file.find("inactive_nodes_ccc")))
        dataset.warnings.emplace_back(immersedWarning);
}

} // namespace halocline
