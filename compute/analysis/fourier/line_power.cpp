#include "compute/analysis/fourier/line_power.h"

#include "compute/analysis/fourier/axis_lengths.h"
#include "compute/analysis/fourier/power_in_range.h"

#include <algorithm>
#include <numeric>

namespace halocline {
namespace {

/// `cells` says where each cell of the part lies among those of the total.
void addCells(RegionPower& total, PowerSums part, const Shape& cells)
{
    const Index count = total.domain.cellCount();
    if (total.sums.power.empty() && std::ssize(cells) == count) {
        total.sums = std::move(part);
        return;
    }
    for (const auto member : {&PowerSums::power, &PowerSums::totals}) {
        const Index size = std::ssize(part.*member) / std::ssize(cells);
        (total.sums.*member).resize(count * size);
        for (Index cell = 0; cell < std::ssize(cells); ++cell)
            for (Index i = 0; i < size; ++i)
                (total.sums.*member)[cells[cell] * size + i] += (part.*member)[cell * size + i];
    }
}

} // namespace

LinePower::LinePower(Study& study, const Request& request, const Study::Quantity& quantity, Names along, Names over,
                     const LinePower* like)
    : m_study(study)
    , m_request(request)
    , m_node(quantity.patch.node)
    , m_grid(study.graph()[m_node].grid)
    , m_along(std::move(along))
    , m_over(std::move(over))
    , m_consumed(m_along)
    , m_axes(fourierAxes(study.graph(), quantity, m_along))
{
    measureSteps(study, request, quantity.patch, m_axes);
    for (std::size_t i = 0; like && i < m_axes.size(); ++i)
        if (const double step = like->axes()[i].step; std::abs(m_axes[i].step / step - 1) < 0.02)
            m_axes[i].step = step;
    m_consumed.insert(m_consumed.end(), m_over.begin(), m_over.end());
    if (!m_over.empty())
        m_weight = study.formulas().weight(m_node, m_consumed);
    for (FourierAxis& axis : m_axes) {
        prepareAxis(axis);
        m_storageOrder.push_back(m_storageOrder.size());
    }
    if (Domain::of(study.graph(), quantity.patch, {}).reversed)
        std::ranges::reverse(m_storageOrder);
    m_bins.emplace(m_axes, m_storageOrder, request.radial, request.angular);

    m_signals = {study.kept(m_node)};
    if (!request.cross.empty()) {
        const NodeId other
            = study.formulas().placedWithin(study.formulas().build(request.cross), m_grid, request.cross);
        m_signals.push_back(study.graph().broadcast(other, m_grid));
    }
}

void LinePower::prepareAxis(FourierAxis& axis)
{
    const Segments& segments = m_segments.emplace_back(Segments::of(m_request, axis));
    const bool whole = segments.length == axis.size;
    Taper taper = *m_request.window;
    if (taper.form == Taper::Form::Auto)
        taper = TaperName::parse(axis.periodic && whole ? "none" : "hann");
    m_windows.push_back(windowOf(taper, segments.length));
    const std::string parts
        = fmt::format(", {} segments of {} points, {} apart", segments.count, segments.length, segments.hop);
    m_windowNotes.push_back(fmt::format("Along {}: {} window{}.", axis.dim->key(),
                                        taper.form == Taper::Form::None ? "no" : taper.name, whole ? "" : parts));
    axis.size = segments.length;
    m_points *= static_cast<double>(axis.size);
}

double LinePower::windowEnergy() const
{
    double energy = 1;
    for (const std::vector<double>& window : m_windows)
        energy *= std::inner_product(window.begin(), window.end(), window.begin(), 0.0);
    return energy;
}

PowerTask LinePower::taskFor(const Domain& domain) const
{
    PowerTask task{.cross = m_signals.size() > 1,
                   .single = std::ranges::all_of(
                       m_signals, [&](NodeId signal) { return isSinglePrecision(m_study.graph()[signal]); }),
                   .detrend = *m_request.detrend,
                   .rings = m_bins->rings().ofBin,
                   .ringCount = m_request.radial ? m_bins->size() : 0,
                   .ringsKey = m_bins->rings().key};
    for (const Domain::Axis& axis : domain.axes)
        task.axes.push_back(static_cast<PowerTask::Axis>(axis.use));
    for (const std::size_t axis : m_storageOrder)
        task.windows.emplace_back(m_windows[axis]);
    return task;
}

/// A line has one weight: that of its middle.
Program LinePower::lower(Pass& pass, const Region& region)
{
    Lowering lowering = pass.lowering();
    AxisMaps maps = pass.domain().maps(m_grid, region);
    std::vector<ValueId> outputs;
    for (const NodeId signal : m_signals)
        outputs.push_back(lowering.lowerOn(signal, m_grid, maps));
    for (std::size_t dim = 0; dim < m_grid.size(); ++dim)
        maps[dim].pinned = contains(m_along, m_grid[dim]->key());
    outputs.push_back(m_weight == noNode ? lowering.builder().constant(1) : lowering.lowerOn(m_weight, m_grid, maps));
    return lowering.builder().extract(outputs);
}

RegionPower LinePower::sum(const Region& region)
{
    constexpr Index bytesPerPoint = 64;
    RegionPower total{Domain::of(m_study.graph(), {m_node, region}, m_over, m_along)};
    const std::vector<Box> stretches = stretchesOf(m_segments, m_study.engine().memoryLimit() / bytesPerPoint);
    const Merges atTheEnd{bySum(total.sums.power), bySum(total.sums.totals), bySum(total.lines)};
    for (const Box& segments : stretches)
        addStretch(total, region, segments, &segments == &stretches.back() ? atTheEnd : Merges());
    return total;
}

void LinePower::addStretch(RegionPower& total, Region region, const Box& segments, const Merges& merges)
{
    for (std::size_t axis = 0; axis < m_axes.size(); ++axis) {
        Indices& taken = region[findAxis(m_grid, m_axes[axis].dim->key())];
        taken = taken.sliced(m_segments[axis].span(segments[axis]));
    }
    Pass pass = m_study.pass({m_node, region}, m_over, m_along);
    const Program program = lower(pass, region);
    const PowerTask task = taskFor(pass.domain());
    const PassCost cost{.bytesPerCell = 32 * channels() * m_bins->size(), .flopsPerPoint = PowerTask::flopsPerPoint};

    pass.run(cost, merges, [&](const Slab& slab) {
        const Shape cells = total.domain.cellsIn(slab.box);
        Box box = slab.box;
        forEachIndex(shapeOf(segments), [&](const Shape& index) {
            for (std::size_t axis = 0; axis < index.size(); ++axis)
                box[total.domain.find(m_axes[axis].dim->key())] = m_segments[axis].span({index[axis], index[axis] + 1});
            addCells(total, powerInRange(pass, task, slab, program, box), cells);
            total.lines[0] += static_cast<double>(product(shapeOf(box))) / m_points;
        });
    });
}

} // namespace halocline
