#include "compute/analysis/fourier/power_in_range.h"

namespace halocline {
namespace {

using Axis = PowerTask::Axis;

/// Usually they are the walls, where the energy is truly 0.
constexpr std::size_t mostRedoneSingly = 8;

Shape doubtfulCells(const PowerTask& task, const PowerSums& sums)
{
    const auto points = static_cast<double>(task.count(Axis::Transformed));
    const auto lines = static_cast<double>(task.count(Axis::Averaged));
    // With room for a spectrum that falls by twelve powers of ten.
    const auto fits = [&](double energy) { return energy > 1e-25 * points * lines && energy * points < 1e36; };
    Shape cells;
    for (Index cell = 0; cell < task.count(Axis::Kept); ++cell) {
        const double* const totals = &sums.totals[cell * PowerSums::TotalCount];
        if (totals[PowerSums::Weight] > 0
            && !(fits(totals[PowerSums::EnergyA]) && (!task.cross || fits(totals[PowerSums::EnergyB]))))
            cells.push_back(cell);
    }
    return cells;
}

Box boxOfCell(const PowerTask& task, Box box, Index cell)
{
    for (std::size_t axis = box.size(); axis-- > 0;) {
        if (task.axes[axis] == Axis::Kept) {
            const Index index = box[axis].begin + std::exchange(cell, cell / box[axis].size()) % box[axis].size();
            box[axis] = {index, index + 1};
        }
    }
    return box;
}

} // namespace

PowerSums powerInRange(const Pass& pass, PowerTask task, const Slab& slab, const Program& program, const Box& box)
{
    const auto powerOf = [&](const Box& part) {
        task.kernel = slab.bind(program, part);
        return pass.device().power(task, pass.job());
    };
    PowerSums sums = powerOf(box);
    const Shape doubtful = std::exchange(task.single, false) ? doubtfulCells(task, sums) : Shape();
    if (doubtful.size() > mostRedoneSingly)
        return powerOf(box);
    for (const Index cell : doubtful) {
        const PowerSums redone = powerOf(boxOfCell(task, box, cell));
        for (const auto part : {&PowerSums::power, &PowerSums::totals})
            std::ranges::copy(redone.*part, (sums.*part).begin() + cell * std::ssize(redone.*part));
    }
    return sums;
}

} // namespace halocline
