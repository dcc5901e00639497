#include "compute/cpu/samples/unit_residuals.h"

#include <Eigen/Core>

namespace halocline {

UnitResiduals::UnitResiduals(const SampleKernel& task, const VoxelBlocks& blocks)
    : m_task(task)
    , m_used(std::ssize(task.samples))
    , m_reader(blocks)
    , m_panels(m_used * longestBlock)
{
}

Range UnitResiduals::read(Index block)
{
    const Range voxels = m_reader.open(block);
    const Index panels = ceilDiv(voxels.size(), width);
    std::array<double, longestBlock> row{};
    for (Index position = 0; position < m_used; ++position) {
        m_reader.copyRow(position, row.data());
        for (Index index = 0; index < panels; ++index)
            std::copy_n(&row[index * width], width, &m_panels[(index * m_used + position) * width]);
    }
    for (Index index = 0; index < std::ssize(m_usable); ++index)
        m_usable[index] = index < panels && normalise(&m_panels[index * m_used * width]);
    return voxels;
}

/// Returns whether any voxel is usable.
bool UnitResiduals::normalise(double* panel) const
{
    using Row = Eigen::Array<double, width, 1>;
    const std::span rows(reinterpret_cast<Row*>(panel), m_used);
    const Row reference = rows[0];
    Row sum = Row::Zero();
    for (Row& row : rows)
        sum += row -= reference;
    const Row mean = sum / static_cast<double>(m_used);
    Row total = Row::Zero();
    for (Row& row : rows)
        total += (row -= mean).square();

    Row rest = total;
    for (auto vector = m_task.basis.begin(); vector != m_task.basis.end(); vector += m_used) {
        Row along = Row::Zero();
        for (Index position = 0; position < m_used; ++position)
            along += vector[position] * rows[position];
        rest = Row::Zero();
        for (Index position = 0; position < m_used; ++position)
            rest += (rows[position] -= vector[position] * along).square();
    }
    const Eigen::Array<bool, width, 1> usable = rest > 1e-13 * total;
    const Row scale = rest.sqrt().inverse();
    for (Row& row : rows)
        row *= scale;
    for (Row& row : usable.all() ? rows.first(0) : rows)
        row = usable.select(row, 0);
    return usable.any();
}

} // namespace halocline
