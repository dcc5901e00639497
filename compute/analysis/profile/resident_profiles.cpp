#include "compute/analysis/profile/resident_profiles.h"

#include <algorithm>

namespace halocline {
namespace {

/// Stands for memory that only kernels may read.
class CallersArray final : public ArraySource {
public:
    using ArraySource::ArraySource;
    void read(const Box&, std::byte*) const override { throw Error("The caller's fields are never copied."); }
};

Dimension dimensionOf(const FieldView& field, Role role)
{
    const AxisLayout& axis = field.axes[static_cast<std::size_t>(role)];
    if (axis.size < 1 || axis.stride < 1 || axis.halo[0] < 0 || axis.halo[1] < 0)
        throw UsageError("Axis {} of {} needs a positive size and stride, and no negative halo.", nameOf(role),
                         field.name);
    if (!axis.coordinates.empty() && std::ssize(axis.coordinates) != axis.size)
        throw UsageError("Axis {} of {} stores {} elements, and has {} coordinates.", nameOf(role), field.name,
                         axis.size, axis.coordinates.size());
    return {.name = nameOf(role),
            .role = role,
            .location = axis.faces ? Location::Face : Location::Centre,
            .topology = axis.periodic ? Topology::Periodic : Topology::Bounded,
            .size = axis.size,
            .first = -axis.halo[0],
            .halo = {axis.halo[0], axis.halo[1]},
            .nodes = axis.coordinates,
            .spacing = axis.spacing};
}

/// Rows are evaluated along the axis that is nearest in memory.
bool isColumnMajor(const FieldView& field)
{
    return field.axes[2].size > 1 && field.axes[2].stride < field.axes[0].stride;
}

Variable callersVariable(const FieldView& field)
{
    if (field.name.empty() || std::visit([](const auto* data) { return data == nullptr; }, field.data))
        throw UsageError("The field '{}' needs a name and data.", field.name);
    Variable variable{.name = field.name, .path = field.name, .columnMajor = isColumnMajor(field)};
    for (const Role role : {Role::Z, Role::Y, Role::X})
        variable.dims.push_back(dimensionOf(field, role));
    Shape shape = variable.shape();
    if (variable.columnMajor)
        std::ranges::reverse(shape);
    variable.source
        = std::make_shared<CallersArray>(field.data.index() == 0 ? Scalar::Float32 : Scalar::Float64, shape);
    return variable;
}

/// Where some field has the faces of an axis and another its centres, each bounds the cells of the other.
void shareAllEdges(std::vector<Variable>& variables)
{
    for (Variable& first : variables)
        for (Variable& second : variables)
            for (std::size_t axis = 0; axis < 3; ++axis)
                if (first.dims[axis].location == Location::Centre && second.dims[axis].location == Location::Face)
                    shareEdges(first.dims[axis], second.dims[axis]);
}

Dataset datasetOf(const std::vector<FieldView>& fields)
{
    Dataset dataset{.name = "The simulation"};
    for (const FieldView& field : fields) {
        if (dataset.find(field.name))
            throw UsageError("Two fields are named '{}'.", field.name);
        dataset.variables.push_back(callersVariable(field));
    }
    if (fields.empty())
        throw UsageError("A profile needs at least one field.");
    shareAllEdges(dataset.variables);
    return dataset;
}

} // namespace

ResidentProfiles::ResidentProfiles(Device& device, const std::vector<FieldView>& fields, const Names& quantities,
                                   const ProfilerOptions& options)
    : m_dataset(datasetOf(fields))
    , m_request{.quantities = quantities, .over = options.over}
    , m_job{.threads = options.threads}
    , m_engine(m_job, [&device](const Workload&) -> Device& { return device; })
    , m_study(m_dataset, m_request, m_engine)
    , m_means(plan(fields))
{
}

ResidentMeans ResidentProfiles::plan(const std::vector<FieldView>& fields)
{
    std::map<const Variable*, Residence> residences;
    for (const FieldView& field : fields) {
        Shape strides{field.axes[2].stride, field.axes[1].stride, field.axes[0].stride};
        if (isColumnMajor(field))
            std::ranges::reverse(strides);
        residences[m_dataset.find(field.name)]
            = {std::visit([](const auto* data) -> const void* { return data; }, field.data), strides};
    }
    std::vector<Patch> patches;
    for (const Study::Quantity& quantity : m_study.quantities())
        patches.push_back(quantity.patch);
    return {m_engine, m_study.formulas(), std::move(residences), patches, averagedAxes(m_dataset, m_request)};
}

} // namespace halocline
