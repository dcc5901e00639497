#include "compute/formula/stage.h"

#include "compute/core/error.h"

#include <algorithm>

namespace halocline {
namespace {

Shape storedShape(const Grid& grid, bool columnMajor)
{
    Shape shape;
    for (const Dimension* dim : grid)
        shape.insert(columnMajor ? shape.begin() : shape.end(), dim->size);
    return shape;
}

Index granuleAlong(const Variable& field, const std::string& key)
{
    const auto dim = std::ranges::find(field.dims, key, &Dimension::key);
    return dim == field.dims.end() ? 1 : field.source->granule()[field.storageAxis(dim - field.dims.begin())];
}

} // namespace

StagedSource::StagedSource(Stage stage, const std::vector<const Variable*>& fields, bool columnMajor)
    : ArraySource(Scalar::Float64, storedShape(stage.to, columnMajor))
    , m_stage(std::move(stage))
{
    for (const Variable* field : fields) {
        m_inputs.push_back(field->source);
        m_inputBytes += static_cast<double>(bytesOf(field->source->type()));
    }
    for (const auto& [key, indices] : m_stage.taken)
        m_inputBytes *= static_cast<double>(indices.size());
    for (const Dimension* dim : m_stage.to) {
        // A part of a column costs as much as all of it.
        const bool isMade = m_stage.taken.contains(dim->key());
        Index granule = isMade ? dim->size : 1;
        m_inputBytes /= static_cast<double>(granule);
        for (const Variable* field : fields)
            granule = std::max(granule, granuleAlong(*field, dim->key()));
        m_granule.insert(columnMajor ? m_granule.begin() : m_granule.end(), std::min(granule, dim->size));
    }
}

void StagedSource::read(const Box&, std::byte*) const
{
    throw Error("The outcome of a stage can only be read by a pass.");
}

} // namespace halocline
