#include "compute/public/named_arrays.h"

#include "compute/field/derived.h"
#include "compute/gpu/cuda/foreign_memory.h"
#include "compute/io/arrays/foreign_array.h"

#include <algorithm>

namespace halocline {
namespace {

Attributes attributesFrom(const NamedAttributes& given)
{
    Attributes attributes;
    for (const auto& [name, value] : given) {
        if (const auto* text = std::get_if<std::string>(&value))
            attributes[name].text = *text;
        else if (const auto* whole = std::get_if<Shape>(&value))
            attributes[name] = {.numbers = {whole->begin(), whole->end()}, .isInteger = true};
        else
            attributes[name].numbers = std::get<Values>(value);
    }
    return attributes;
}

NamedAttributes namedAttributesOf(const AttributeList& list)
{
    NamedAttributes attributes;
    for (const auto& [name, value] : list) {
        if (value.numbers.empty())
            attributes[name] = value.text;
        else if (value.isInteger)
            attributes[name] = Shape(value.numbers.begin(), value.numbers.end());
        else
            attributes[name] = value.numbers;
    }
    return attributes;
}

void checkDescription(const NamedArray& array)
{
    for (const std::size_t count : {array.strides.size(), array.dimensions.size(), array.chunk.size()})
        if (count != 0 && count != array.shape.size())
            throw UsageError("'{}' needs one dimension, stride and chunk for each of its {} axes, or none.", array.name,
                             array.shape.size());
    if (array.name.empty() || (!array.data && !array.read && product(array.shape) > 0))
        throw UsageError("The array '{}' needs a name, and data or a reader.", array.name);
    if (std::ranges::any_of(array.chunk, [](Index extent) { return extent < 1; }))
        throw UsageError("The chunks of '{}' need positive extents.", array.name);
}

SourcePtr sourceThatAsks(const NamedArray& array, const ElementType& element)
{
    if (!element.isNative())
        throw UsageError("'{}' has a reader, so its type must be float32, float64, complex64 or complex128.",
                         array.name);
    const auto ask = [read = array.read](const Box& box, std::byte* out) {
        Shape begin;
        Shape end;
        for (const Range& range : box) {
            begin.push_back(range.begin);
            end.push_back(range.end);
        }
        read(begin, end, out);
    };
    return computedSource(element.scalar(), array.shape,
                          array.chunk.empty() ? Shape(array.shape.size(), 1) : array.chunk, ask);
}

SourcePtr sourceInMemory(const NamedArray& array, const ElementType& element)
{
    ForeignArray::Layout layout{static_cast<const std::byte*>(array.data), element, array.shape, array.strides,
                                array.device};
    for (const Index stride : array.strides.empty() ? denseStrides(array.shape) : Shape())
        layout.strides.push_back(stride * element.bytes);
    if (array.device == "cpu")
        return std::make_shared<ForeignArray>(std::move(layout));
    const auto ordinal = array.device.starts_with("cuda:") ? parseInteger(array.device.substr(5)) : std::nullopt;
    if (!ordinal)
        throw UsageError("'{}' is said to lie on {}. Give cpu or cuda:N.", array.name, array.device);
    const auto download = std::bind_front(copyFromCard, static_cast<int>(*ordinal));
    // Our kernels run on a stream of their own, so the caller's must have finished.
    if (std::byte first{}; product(array.shape) > 0)
        download(array.data, &first, 1);
    return std::make_shared<ForeignArray>(std::move(layout), download);
}

void requireOneSizeForEachDimension(const ArraySet& given)
{
    std::map<std::string, Index> sizes;
    for (const NamedArray& array : given.arrays) {
        for (std::size_t axis = 0; axis < std::min(array.dimensions.size(), array.shape.size()); ++axis) {
            const Index known = sizes.try_emplace(array.dimensions[axis], array.shape[axis]).first->second;
            if (known != array.shape[axis])
                throw UsageError("Dimension {} has {} elements in '{}', and {} in an earlier array.",
                                 array.dimensions[axis], array.shape[axis], array.name, known);
        }
    }
}

NamedArray::Reader readerOf(SourcePtr source)
{
    return [source = std::move(source)](std::span<const Index> begin, std::span<const Index> end, void* out) {
        withCallErrors([&] {
            Box box;
            for (std::size_t axis = 0; axis < source->shape().size(); ++axis) {
                if (axis >= std::min(begin.size(), end.size()) || begin[axis] < 0 || end[axis] < begin[axis]
                    || end[axis] > source->shape()[axis])
                    throw UsageError("A box to read must lie inside its array, along every axis.");
                box.push_back({begin[axis], end[axis]});
            }
            if (product(shapeOf(box)) > 0)
                source->read(box, static_cast<std::byte*>(out));
        });
    };
}

} // namespace

void withCallErrors(const std::function<void()>& work)
{
    using Kind = CallError::Kind;
    try {
        work();
    } catch (const UsageError& error) {
        throw CallError(Kind::Usage, error.what());
    } catch (const DeviceError& error) {
        throw CallError(Kind::Device, error.what());
    } catch (const Error& error) {
        throw CallError(Kind::Failure, error.what());
    } catch (const Cancelled& error) {
        throw CallError(Kind::Cancelled, error.what());
    } catch (const std::bad_alloc& error) {
        throw CallError(Kind::Failure, messageOf(error));
    }
}

LabelledFile labelledFileOf(const ArraySet& given)
{
    requireOneSizeForEachDimension(given);
    LabelledFile file{.format = "Arrays in memory", .attributes = attributesFrom(given.attributes)};
    for (const NamedArray& array : given.arrays) {
        if (!array.texts.empty() && array.dimensions.size() == 1) {
            file.texts.push_back({array.name, array.dimensions[0], [texts = array.texts] { return texts; }});
            continue;
        }
        checkDescription(array);
        if (file.find(array.name))
            throw UsageError("Two arrays are named '{}'.", array.name);
        const ElementType element = ElementType::parse(array.type);
        file.arrays.push_back({array.name, array.dimensions, attributesFrom(array.attributes), element,
                               array.read ? sourceThatAsks(array, element) : sourceInMemory(array, element)});
    }
    return file;
}

ArraySet arraySetOf(const CfLayout& layout)
{
    constexpr std::array typeNames{"float32", "float64", "complex64", "complex128"};
    ArraySet set{.attributes = namedAttributesOf(layout.attributes)};
    for (const CfLayout::Array& array : layout.arrays)
        set.arrays.push_back({.name = array.name,
                              .shape = array.source->shape(),
                              .type = typeNames[static_cast<std::size_t>(array.source->type())],
                              .dimensions = array.dimensions,
                              .attributes = namedAttributesOf(array.attributes),
                              .read = readerOf(array.source),
                              .chunk = array.source->granule(),
                              .texts = array.texts});
    return set;
}

std::vector<double> NamedArray::values() const
{
    if (!read || (type != "float64" && type != "float32"))
        throw CallError(CallError::Kind::Usage, fmt::format("'{}' is no real array with a reader.", name));
    const auto whole = [&](auto numbers) {
        numbers.resize(product(shape));
        read(Shape(shape.size()), shape, numbers.data());
        return numbers;
    };
    if (type == "float64")
        return whole(Values());
    const std::vector<float> narrow = whole(std::vector<float>());
    return {narrow.begin(), narrow.end()};
}

const NamedArray& ArraySet::at(const std::string& name) const
{
    Names names;
    for (const NamedArray& array : arrays)
        if (names.emplace_back(array.name) == name)
            return array;
    throw CallError(CallError::Kind::Usage, fmt::format("There is no array '{}', only: {}.", name, listed(names)));
}

} // namespace halocline
