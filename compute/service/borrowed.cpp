#include "compute/service/borrowed.h"

#include "compute/core/error.h"
#include "compute/field/derived.h"

namespace halocline {
namespace {

std::shared_ptr<const Dataset> held(const std::weak_ptr<const Dataset>& original)
{
    if (auto dataset = original.lock())
        return dataset;
    throw Error("The files are being read again.");
}

} // namespace

Dataset borrowedFrom(const std::shared_ptr<const Dataset>& original)
{
    const std::weak_ptr<const Dataset> lender = original;
    // Each is an array of the original, and so lives while that does.
    const auto borrow = [&](SourcePtr& source) {
        source = computedSource(source->type(), source->shape(), source->granule(),
                                [lender, own = source.get()](const Box& box, std::byte* out) {
                                    const auto alive = held(lender);
                                    own->read(box, out);
                                });
    };
    Dataset copy = *original;
    for (Variable& variable : copy.variables)
        borrow(variable.source);
    for (auto& [name, scalar] : copy.scalars)
        borrow(scalar.source);
    for (std::size_t index = 0; index < copy.texts.size(); ++index)
        copy.texts[index].read = [lender, index] { return held(lender)->texts[index].read(); };
    return copy;
}

} // namespace halocline
