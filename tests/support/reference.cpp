#include "tests/support/reference.h"

#include "compute/io/arrays/sources.h"
#include "tests/support/suite.h"

namespace halocline::test {
namespace reference {
namespace {

Point pointOf(const Shape& index)
{
    return {index[0], index[1], index[2], index[3]};
}

/// `between` gets the neighbours below and above each point of the other location, and that point's index.
Field across(const Field& field, std::size_t axis, const std::function<Real(Real, Real, Index)>& between)
{
    Axes onFaces = field.onFaces;
    onFaces[axis] = !onFaces[axis];
    const Index size = field.shape()[axis];
    const auto neighbour = [&](Point point, Index step) {
        point[axis] = (*field.mesh)[axis].periodic ? (point[axis] + step + size) % size
                                                   : std::clamp<Index>(point[axis] + step, 0, size - 1);
        return field.at(point);
    };
    return sampled(*field.mesh, onFaces, [&](const Point& p) {
        return between(neighbour(p, onFaces[axis] ? -1 : 0), neighbour(p, onFaces[axis] ? 0 : 1), p[axis]);
    });
}

Index cellOf(const Shape& index, const Shape& shape, Axes over)
{
    Index cell = 0;
    for (std::size_t axis = 0; axis < 4; ++axis)
        cell = over[axis] ? cell : cell * shape[axis] + index[axis];
    return cell;
}

} // namespace

Real Axis::width(Index i, bool onFaces) const
{
    const auto cell = [&](Index k) {
        k = periodic ? (k + cells()) % cells() : std::clamp<Index>(k, 0, cells() - 1);
        return static_cast<Real>(faces[k + 1]) - faces[k];
    };
    return onFaces ? (cell(i - 1) + cell(i)) / 2 : cell(i);
}

Shape Field::shape() const
{
    Shape extents;
    for (std::size_t axis = 0; axis < 4; ++axis)
        extents.push_back((*mesh)[axis].size(onFaces[axis]));
    return extents;
}

Real Field::at(const Point& point) const
{
    Index offset = 0;
    for (std::size_t axis = 0; axis < 4; ++axis)
        offset = offset * (*mesh)[axis].size(onFaces[axis]) + point[axis];
    return values[offset];
}

Field sampled(const Mesh& mesh, Axes onFaces, const std::function<Real(const Point&)>& value)
{
    Field field{&mesh, onFaces, {}};
    forEachIndex(field.shape(), [&](const Shape& index) { field.values.push_back(value(pointOf(index))); });
    return field;
}

Field moved(Field field, Axes onFaces)
{
    for (std::size_t axis = 0; axis < 4; ++axis)
        if (field.onFaces[axis] != onFaces[axis])
            field = across(field, axis, [](Real low, Real high, Index) { return (low + high) / 2; });
    return field;
}

Field derivative(const Field& field, std::size_t axis)
{
    return across(field, axis, [&](Real low, Real high, Index i) {
        return (high - low) / (*field.mesh)[axis].width(i, !field.onFaces[axis]);
    });
}

Field combined(const Field& a, const Field& b, const std::function<Real(Real, Real)>& operation)
{
    Field result = moved(b, a.onFaces);
    std::ranges::transform(a.values, result.values, result.values.begin(), operation);
    return result;
}

Field cellSizes(const Field& like, Axes over)
{
    return sampled(*like.mesh, like.onFaces, [&](const Point& point) {
        Real size = 1;
        for (std::size_t axis = 1; axis < 4; ++axis)
            size *= over[axis] ? (*like.mesh)[axis].width(point[axis], like.onFaces[axis]) : 1;
        return size;
    });
}

std::vector<Real> reduced(const Field& field, const Field& weights, Axes over, const Reducer& reduce)
{
    const Shape shape = field.shape();
    std::map<Index, std::array<std::vector<Real>, 2>> cells;
    forEachIndex(shape, [&](const Shape& index) {
        auto& [values, sizes] = cells[cellOf(index, shape, over)];
        if (!std::isnan(field.at(pointOf(index)))) {
            values.push_back(field.at(pointOf(index)));
            sizes.push_back(weights.at(pointOf(index)));
        }
    });
    std::vector<Real> results;
    results.reserve(cells.size());
    for (const auto& [cell, members] : cells)
        results.push_back(reduce(members[0], members[1]));
    return results;
}

Real weightedMean(const std::vector<Real>& values, const std::vector<Real>& weights)
{
    return std::inner_product(values.begin(), values.end(), weights.begin(), 0.0L)
           / std::accumulate(weights.begin(), weights.end(), 0.0L);
}

std::vector<double> mean(const Field& field, const Field& weights, Axes over)
{
    const std::vector<Real> means = reduced(field, weights, over, weightedMean);
    return {means.begin(), means.end()};
}

Field prime(const Field& field, const Field& companion, const Field& weights, Axes over)
{
    const Shape shape = field.shape();
    Field departure = field;
    // The second round removes what the first mean lost to rounding at the size of the offset.
    for (int round = 0; round < 2; ++round) {
        const Field valid = combined(departure, companion, [](Real a, Real b) { return std::isnan(b) ? b : a; });
        const std::vector<Real> means = reduced(valid, weights, over, weightedMean);
        departure = sampled(*field.mesh, field.onFaces, [&](const Point& p) {
            return departure.at(p) - means[cellOf({p.begin(), p.end()}, shape, over)];
        });
    }
    return departure;
}

} // namespace reference

namespace {

constexpr std::array roles{Role::Time, Role::Z, Role::Y, Role::X};

Dimension storedDimension(const reference::Axis& axis, Role role, bool onFaces, Halo halo)
{
    std::array<Dimension, 2> pair;
    for (const bool faces : {false, true}) {
        Dimension& dim = pair[faces];
        dim = {.name = nameOf(role),
               .role = role,
               .location = faces ? Location::Face : Location::Centre,
               .topology = axis.periodic ? Topology::Periodic : Topology::Bounded,
               .size = axis.size(faces),
               .units = "m"};
        for (Index i = 0; i < dim.size; ++i)
            dim.nodes.push_back(axis.node(i, faces));
    }
    shareEdges(pair[0], pair[1]);
    Dimension dim = pair[onFaces];
    for (std::vector<double>* values : {&dim.nodes, &dim.edges}) {
        values->insert(values->begin(), values->empty() ? 0 : halo.low, gap);
        values->insert(values->end(), values->empty() ? 0 : halo.high, gap);
    }
    dim.size += halo.low + halo.high;
    dim.first = -halo.low;
    dim.halo = halo;
    return dim;
}

} // namespace

reference::Mesh randomMesh(Random& random, Index longestRow)
{
    reference::Mesh mesh;
    for (std::size_t axis = 0; axis < 4; ++axis) {
        const Index cells = 2 + random.below(axis == 3 ? longestRow - 1 : axis == 0 ? 2 : 6);
        const bool stretched = axis > 0 && random.below(3) == 0;
        mesh[axis] = {{-3}, axis > 0 && random.below(2) == 0};
        for (Index i = 0; i < cells; ++i)
            mesh[axis].faces.push_back(mesh[axis].faces.back()
                                       + (stretched ? 0.25 * static_cast<double>(1 + random.below(8)) : 0.5));
    }
    return mesh;
}

Storage randomStorage(Random& random)
{
    Storage storage{
        .single = random.below(3) == 0, .columnMajor = random.below(5) == 0, .streamed = random.below(2) == 0};
    for (std::size_t axis = 1; axis < 4; ++axis)
        storage.halos[axis] = {random.below(4), random.below(4)};
    return storage;
}

reference::Field randomField(const reference::Mesh& mesh, reference::Axes onFaces, Random& random,
                             const Storage& storage, double offset, double gapShare)
{
    return reference::sampled(mesh, onFaces, [&](const reference::Point&) -> reference::Real {
        const double value = random.uniform() < gapShare ? gap : offset + random.normal();
        return storage.single ? static_cast<float>(value) : value;
    });
}

Variable stored(const std::string& name, const reference::Field& field, const Storage& storage)
{
    std::vector<Dimension> dims;
    Shape shape;
    for (std::size_t axis = 0; axis < 4; ++axis)
        shape.push_back(dims.emplace_back(storedDimension((*field.mesh)[axis], roles[axis], field.onFaces[axis],
                                                          storage.halos[axis]))
                            .size);
    const auto inStorageOrder = [&](Shape values) {
        if (storage.columnMajor)
            std::ranges::reverse(values);
        return values;
    };
    const Shape strides = inStorageOrder(denseStrides(inStorageOrder(shape)));
    std::vector<double> values(product(shape), gap);
    forEachIndex(field.shape(), [&](const Shape& index) {
        Index offset = 0;
        for (std::size_t axis = 0; axis < 4; ++axis)
            offset += (index[axis] + storage.halos[axis].low) * strides[axis];
        values[offset] = static_cast<double>(field.at({index[0], index[1], index[2], index[3]}));
    });
    Variable variable = arrayOf(name, inStorageOrder(shape), values, storage.single);
    if (storage.streamed) {
        const ElementType element{'f', storage.single ? 4 : 8};
        const std::string bytes(reinterpret_cast<const char*>(variable.source->resident()),
                                values.size() * element.bytes);
        variable.source = rawSource(memoryBytes(bytes), 0, element, inStorageOrder(shape));
    }
    variable.dims = std::move(dims);
    variable.columnMajor = storage.columnMajor;
    return variable;
}

std::string axisList(reference::Axes axes)
{
    Names names;
    for (std::size_t axis = 0; axis < 4; ++axis)
        if (axes[axis])
            names.push_back(nameOf(roles[axis]));
    return names.empty() ? "none" : join(names, ",");
}

} // namespace halocline::test
