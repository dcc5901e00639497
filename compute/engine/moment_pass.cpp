#include "compute/engine/moment_pass.h"

#include "compute/engine/slab_stream.h"

#include <algorithm>
#include <cmath>

namespace halocline {
namespace {

/// A slab's sums exist as device partials, as the device's answer, and unpacked.
constexpr Index copiesOfSums = 4;

class MomentPass {
public:
    MomentPass(MomentContext& context, const std::vector<const Measure*>& measures)
        : m_pass(context.pass)
        , m_context(context)
        , m_dense(context, measures, MomentProgram::Form::Dense)
        , m_whole(context, measures, MomentProgram::Form::WholePeriods)
        , m_gaps(context, measures, MomentProgram::Form::Gaps)
        , m_expectsGaps(std::ranges::any_of(measures, [](const Measure* measure) { return measure->keep != noNode; }))
    {
    }

    Moments run()
    {
        const PassCost cost{.bytesPerCell = copiesOfSums * 8 * std::ssize(m_gaps.reductions()),
                            .flopsPerPoint = static_cast<double>(m_dense.program().code.size())};
        Moments total{.cells = m_pass.domain().cellCount()};
        m_pass.run(cost, {total.overTeam()},
                   [&](const Slab& slab) { total.merge(sum(slab), m_pass.domain().cellsIn(slab.box)); });
        return total;
    }

private:
    Moments sum(const Slab& slab)
    {
        if (!m_expectsGaps) {
            const MomentProgram& form = spansReducedAxes(slab.box) ? m_whole : m_dense;
            const ReduceTask dense = task(slab, form.program(), form.reductions());
            const std::vector<double> sums = reduce(dense);
            if (form.isClean(sums, dense.count(false)))
                return form.unpack(sums, dense.count(false), dense.count(true));
            // Land does not move between slabs, so another dense attempt would be wasted.
            m_expectsGaps = true;
        }
        return sumWithGaps(slab);
    }

    [[nodiscard]] bool spansReducedAxes(const Box& box) const
    {
        return std::ranges::equal(box, m_pass.domain().axes, [](Range range, const Domain::Axis& axis) {
            return axis.use != Use::Reduce || range.size() == axis.extent;
        });
    }

    /// A valid value for each symbol and cell. A thin part of the slab usually has them all.
    std::vector<double> findReferences(const Slab& slab)
    {
        constexpr Index thinning = 16;
        Slab part = slab;
        for (std::size_t axis = 0; axis < slab.box.size() && part.box == slab.box; ++axis) {
            const Index size = slab.box[axis].size();
            if (m_pass.domain().axes[axis].use == Use::Reduce && size >= 4 * thinning)
                part.box[axis] = {slab.box[axis].begin + size / 2, slab.box[axis].begin + size / 2 + size / thinning};
        }
        const std::vector<Reduction> largest(m_context.symbols.size(), Reduction::Max);
        std::vector<double> references = reduce(task(part, m_gaps.probe(), largest));
        if (part.box != slab.box && std::ranges::count(references, -HUGE_VAL) > 0)
            references = reduce(task(slab, m_gaps.probe(), largest));
        std::ranges::replace(references, -HUGE_VAL, gap);
        return references;
    }

    Moments sumWithGaps(const Slab& slab)
    {
        const std::vector<double> references = findReferences(slab);
        // A cell with no reference has no weight here, but its points still count.
        std::vector<double> subtracted = references;
        std::ranges::replace_if(subtracted, [](double value) { return std::isnan(value); }, 0);
        const Buffer onDevice = references.empty() ? nullptr
                                                   : m_pass.device().upload(Buffer(Buffer(), subtracted.data()),
                                                                            8 * std::ssize(references));

        ReduceTask sums = task(slab, m_gaps.program(), m_gaps.reductions());
        const Index cells = sums.count(false);
        const Shape strides = m_pass.domain().cellStrides(sums.kernel.extents);
        for (std::size_t slot = 0; slot < sums.kernel.operands.size(); ++slot) {
            const Access& access = m_pass.access(m_gaps.program().sources[slot]);
            if (access.variable)
                continue;
            Operand& operand = sums.kernel.operands[slot];
            operand.data = static_cast<const double*>(onDevice.get()) + access.component * cells;
            for (std::size_t axis = 0; axis < strides.size(); ++axis)
                operand.walks[axis] = Walk(sums.kernel.extents[axis], 0, strides[axis]);
        }
        Moments moments = m_gaps.unpack(reduce(sums), cells, sums.count(true));
        for (auto first = references.begin(); first != references.end(); first += cells)
            moments.references.emplace_back(first, first + cells);
        return moments;
    }

    [[nodiscard]] ReduceTask task(const Slab& slab, const Program& program,
                                  const std::vector<Reduction>& reductions) const
    {
        return {slab.bind(program), m_pass.domain().marks(Use::Reduce), reductions};
    }

    std::vector<double> reduce(const ReduceTask& task)
    {
        return task.reductions.empty() ? std::vector<double>() : m_pass.device().reduce(task, m_pass.job());
    }

    Pass& m_pass;
    MomentContext& m_context;
    MomentProgram m_dense;
    MomentProgram m_whole;
    MomentProgram m_gaps;
    bool m_expectsGaps;
};

} // namespace

Moments sumMoments(MomentContext& context, const std::vector<const Measure*>& measures)
{
    return MomentPass(context, measures).run();
}

} // namespace halocline
