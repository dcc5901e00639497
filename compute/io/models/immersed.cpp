#include "compute/io/models/immersed.h"

#include "compute/formula/parser.h"

#include <algorithm>

namespace halocline {
namespace {

class SolidSource final : public ArraySource {
public:
    SolidSource(SourcePtr bottom, std::vector<double> heights)
        : ArraySource(Scalar::Float32, inFrontOf(std::ssize(heights), bottom->shape()))
        , m_bottom(std::move(bottom))
        , m_heights(std::move(heights))
    {
    }

    void read(const Box& box, std::byte* out) const override
    {
        const std::vector<double> bottom = m_bottom->readDoubles({box.begin() + 1, box.end()});
        auto* next = reinterpret_cast<float*>(out);
        for (Index level = box[0].begin; level < box[0].end; ++level)
            for (const double height : bottom)
                *next++ = m_heights[level] <= height ? 1 : 0;
    }

private:
    SourcePtr m_bottom;
    std::vector<double> m_heights;
};

} // namespace

Variable solidBelow(const Variable& bottom, const Dimension& z)
{
    Variable solid = makeVariable("solid_cells", std::make_shared<SolidSource>(bottom.source, z.nodes));
    solid.description = "1 at and below the immersed bottom";
    solid.dims = bottom.dims;
    solid.dims.insert(solid.dims.begin(), z);
    solid.auxiliary = true;
    return solid;
}

void maskSolidCells(Dataset& dataset, const std::string& solid)
{
    const std::vector<Dimension> cells = dataset.find(solid)->dims;
    Names unmasked;
    for (Variable& field : dataset.variables) {
        const auto spans = [&](const Dimension& cell) {
            const auto own = std::ranges::find(field.dims, cell.role, &Dimension::role);
            return cell.size == 1
                   || (own != field.dims.end() && std::abs(own->interiorSize() - cell.interiorSize()) <= 1);
        };
        const auto places
            = std::ranges::count_if(field.dims, [](const Dimension& dim) { return dim.isSpatial() && dim.size > 1; });
        if (!field.auxiliary && std::ranges::all_of(cells, spans))
            field.landMask = quotedName(solid) + " == 0";
        else if (!field.auxiliary && places > 1)
            unmasked.push_back(field.name);
    }
    dataset.notes.emplace_back("Solid cells of the immersed grid, and their faces, are left out.");
    if (!unmasked.empty())
        dataset.warnings.push_back(
            fmt::format("Solid cells count in means of {}, for want of the whole grid. Leave them out with --mask.",
                        listed(unmasked)));
}

} // namespace halocline
