#include "compute/field/derived.h"

#include "compute/core/error.h"

#include <algorithm>

namespace halocline {
namespace {

class DerivedSource final : public ArraySource {
public:
    using Compute = std::function<void(const Box&, std::byte* out)>;

    DerivedSource(Scalar type, Shape shape, Shape granule, Compute compute)
        : ArraySource(type, std::move(shape))
        , m_granule(std::move(granule))
        , m_compute(std::move(compute))
    {
    }

    void read(const Box& box, std::byte* out) const override { m_compute(box, out); }
    [[nodiscard]] Shape granule() const override { return m_granule; }

private:
    Shape m_granule;
    Compute m_compute;
};

template <class Real>
void readPart(const ArraySource& array, const Box& box, Statistic part, double scale, double* out)
{
    std::vector<std::complex<Real>> values(product(shapeOf(box)));
    array.read(box, reinterpret_cast<std::byte*>(values.data()));
    for (const std::complex<Real> value : values)
        *out++ = scale * (part == Statistic::Real ? value.real() : value.imag());
}

template <class Real>
void multiply(std::byte* values, Index count, double scale)
{
    for (Real& value : std::span(reinterpret_cast<Real*>(values), count))
        value = static_cast<Real>(scale * value);
}

} // namespace

Variable derivedVariable(std::string name, const std::vector<Variable>& inputs, Derivation derive, const Names& whole)
{
    Variable derived = inputs.at(0);
    const Shape shape = derived.source->shape();
    std::vector<SourcePtr> sources;
    for (const Variable& input : inputs) {
        if (input.source->shape() != shape || input.columnMajor != derived.columnMajor
            || isComplex(input.source->type()))
            throw Error("'{}' needs real arrays that are stored alike, and '{}' is not one.", name, input.name);
        sources.push_back(input.source);
    }

    Shape granule = derived.source->granule();
    std::vector<std::size_t> wholeAxes;
    for (std::size_t dim = 0; dim < shape.size(); ++dim)
        if (contains(whole, derived.dims[dim].key()))
            granule[wholeAxes.emplace_back(derived.storageAxis(dim))] = derived.dims[dim].size;

    const auto compute = [=, derive = std::move(derive)](const Box& box, std::byte* out) {
        Box needed = box;
        for (const std::size_t axis : wholeAxes)
            needed[axis] = {0, shape[axis]};
        DerivedInput input{.shape = shapeOf(needed)};
        for (const SourcePtr& source : sources)
            input.values.push_back(source->readDoubles(needed));
        const Values values = derive(std::move(input));
        copyOverlap(reinterpret_cast<const std::byte*>(values.data()), needed, out, box, sizeof(double));
    };
    derived.source = std::make_shared<DerivedSource>(Scalar::Float64, shape, granule, compute);
    derived.path = derived.name = std::move(name);
    derived.storedType = "derived";
    return derived;
}

SourcePtr computedSource(Scalar type, Shape shape, Shape granule,
                         std::function<void(const Box&, std::byte* out)> compute)
{
    return std::make_shared<DerivedSource>(type, std::move(shape), std::move(granule), std::move(compute));
}

Variable sliceOf(Variable variable, std::size_t dim, Index index)
{
    const auto axis = static_cast<Index>(variable.storageAxis(dim));
    const auto without = [&](Shape shape) {
        shape.erase(shape.begin() + axis);
        return shape;
    };
    const SourcePtr whole = variable.source;
    variable.source = computedSource(whole->type(), without(whole->shape()), without(whole->granule()),
                                     [whole, axis, index](Box box, std::byte* out) {
                                         box.insert(box.begin() + axis, {index, index + 1});
                                         whole->read(box, out);
                                     });
    variable.dims.erase(variable.dims.begin() + static_cast<Index>(dim));
    return variable;
}

SourcePtr complexPart(SourcePtr array, Statistic part, double scale)
{
    const ArraySource& like = *array;
    return std::make_shared<DerivedSource>(Scalar::Float64, like.shape(), like.granule(),
                                           [array = std::move(array), part, scale](const Box& box, std::byte* out) {
                                               const auto read
                                                   = isSingle(array->type()) ? readPart<float> : readPart<double>;
                                               read(*array, box, part, scale, reinterpret_cast<double*>(out));
                                           });
}

SourcePtr scaledComplex(SourcePtr array, double scale)
{
    if (scale == 1)
        return array;
    return std::make_shared<DerivedSource>(
        array->type(), array->shape(), array->granule(), [array, scale](const Box& box, std::byte* out) {
            array->read(box, out);
            const auto apply = isSingle(array->type()) ? multiply<float> : multiply<double>;
            apply(out, 2 * product(shapeOf(box)), scale);
        });
}

} // namespace halocline
