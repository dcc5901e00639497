#include "compute/engine/moment_program.h"

#include <algorithm>
#include <cmath>

namespace halocline {
namespace {

const Variable& oneAndZero()
{
    static const Variable table = makeVariable("", memorySource(std::vector{1.0, 0.0}, {2}));
    return table;
}

ValueId finiteOrGap(ProgramBuilder& builder, ValueId value)
{
    // An infinity less itself is NaN.
    return builder.apply(Op::Add, value, builder.apply(Op::Subtract, value, value));
}

} // namespace

MomentProgram::MomentProgram(MomentContext& context, const std::vector<const Measure*>& measures, Form form)
    : m_context(context)
    , m_form(form)
    , m_withGaps(form == Form::Gaps)
{
    Lowering lowering = context.pass.lowering(std::bind_front(&MomentProgram::unknown, this));
    for (const Measure* measure : measures)
        m_layouts.push_back(lay(lowering, *measure));
    if (m_withGaps)
        m_probe = lowering.builder().extract(m_symbolValues);
    else
        for (const ValueId reference : m_symbolValues)
            m_references.push_back(slot(lowering, reference, Reduction::Any));
    m_program = lowering.builder().extract(m_outputs);
}

Lowering::Unknown MomentProgram::unknown(Lowering& lowering, NodeId prime, const AxisMaps& maps)
{
    const Node& node = m_context.graph[prime];
    Symbol symbol{prime, maps};
    for (std::size_t dim = 0; dim < maps.size(); ++dim) {
        if (contains(node.axes, node.grid[dim]->key())) {
            symbol.maps[dim]
                = m_context.pass.domain().map(node.grid[dim]->key(), m_context.selection.on(*node.grid[dim]));
            symbol.maps[dim].pinned = true;
        }
    }
    auto& symbols = m_context.symbols;
    const auto index = static_cast<int>(std::ranges::find(symbols, symbol) - symbols.begin());
    if (index == std::ssize(symbols))
        symbols.push_back(symbol);
    m_symbolValues.resize(symbols.size(), noValue);
    ProgramBuilder& builder = lowering.builder();
    // A point of no weight may hold rubbish, and a reference far from the data would cost them their digits.
    const auto candidateAt = [&](const AxisMaps& where) {
        const ValueId value = lowering.lowerOn(node.args[0], node.grid, where);
        const auto weight = m_context.primeWeights.find(prime);
        return weight == m_context.primeWeights.end()
                   ? value
                   : builder.apply(Op::Keep, value, lowering.lowerOn(weight->second, node.grid, where));
    };
    if (!m_withGaps) {
        m_symbolValues[index] = candidateAt(symbol.maps);
        return {m_symbolValues[index], builder.symbol(index)};
    }
    ValueId sample = finiteOrGap(builder, candidateAt(maps));
    if (node.args.size() > 1)
        sample = builder.apply(Op::Keep, sample, lowering.lowerOn(node.args[1], node.grid, maps));
    if (m_probed.emplace(index, sample).second)
        m_symbolValues[index]
            = m_symbolValues[index] == noValue ? sample : builder.apply(Op::Largest, m_symbolValues[index], sample);
    return {lowering.load({.component = index}), builder.symbol(index)};
}

Names MomentProgram::evenlySummedAxes(const Measure& measure) const
{
    const Grid& grid = m_context.graph[measure.patch.node].grid;
    Names keys;
    for (std::size_t dim = 0; dim < grid.size() && m_form == Form::WholePeriods && !measure.extremes; ++dim) {
        const std::string key = grid[dim]->key();
        const bool weighted = measure.weight != noNode && findAxis(m_context.graph[measure.weight].grid, key) >= 0;
        if (contains(measure.over, key) && !weighted && measure.patch.region[dim].size() == grid[dim]->size)
            keys.push_back(key);
    }
    return keys;
}

/// 0 where a reduced axis of the domain is longer than the measure's own, and 1 elsewhere.
ValueId MomentProgram::insideRegion(Lowering& lowering, const Measure& measure)
{
    const Grid& grid = m_context.graph[measure.patch.node].grid;
    ValueId inside = lowering.builder().constant(1);
    for (std::size_t dim = 0; dim < grid.size(); ++dim) {
        const int axis = m_context.pass.domain().find(grid[dim]->key());
        const Index own = measure.patch.region[dim].size();
        if (axis < 0 || m_context.pass.domain().axes[axis].use != Use::Reduce
            || m_context.pass.domain().axes[axis].extent == own)
            continue;
        Walk walk(own, 0, 0);
        walk.append({m_context.pass.domain().axes[axis].extent - own, 1, 0});
        inside = lowering.builder().apply(Op::Multiply, inside, lowering.load({&oneAndZero(), 0, {{axis, walk}}}));
    }
    return inside;
}

MomentProgram::Layout MomentProgram::lay(Lowering& lowering, const Measure& measure)
{
    ProgramBuilder& builder = lowering.builder();
    const Grid& grid = m_context.graph[measure.patch.node].grid;
    const AxisMaps maps = m_context.pass.domain().maps(grid, measure.patch.region);
    const auto lowered = [&](NodeId node) { return lowering.lowerOn(node, grid, maps); };
    const Polynomial value
        = expandSymbols(builder, lowering.lowerForSum(measure.patch.node, maps, evenlySummedAxes(measure)));
    const ValueId plain = value.at({}).value;
    const ValueId inside = insideRegion(lowering, measure);
    const ValueId weight
        = measure.weight == noNode ? inside : builder.apply(Op::Multiply, inside, lowered(measure.weight));

    ValueId witness = builder.apply(Op::Multiply, plain, weight);
    if (measure.keep != noNode)
        witness = builder.apply(Op::Keep, witness, lowered(measure.keep));
    for (const NodeId companion : measure.companions) {
        const ValueId other = expandSymbols(builder, lowered(companion)).at({}).value;
        if (m_withGaps)
            witness = builder.apply(Op::IfValid, other, witness, builder.constant(gap));
        else
            slot(lowering, other, Reduction::Sum);
    }
    const auto reduced = [&](ValueId term, Reduction reduction, double scale = 1) {
        const ValueId nothing = builder.constant(reduction == Reduction::Sum ? 0 : gap);
        return slot(lowering, m_withGaps ? builder.apply(Op::IfValid, witness, term, nothing) : term, reduction, scale);
    };

    Layout layout{.weight = reduced(weight, Reduction::Sum)};
    for (const auto& [monomial, term] : value)
        layout.terms[monomial] = reduced(builder.apply(Op::Multiply, term.value, weight), Reduction::Sum, term.scale);
    if (measure.count)
        layout.count = reduced(inside, Reduction::Sum);
    if (measure.extremes) {
        layout.min = reduced(plain, Reduction::Min);
        layout.max = reduced(plain, Reduction::Max);
    }
    return layout;
}

MomentProgram::Slot MomentProgram::slot(Lowering& lowering, ValueId value, Reduction reduction, double scale)
{
    if (const auto constant = lowering.builder().constantOf(value); constant && reduction == Reduction::Sum)
        return {-1, scale * *constant};
    for (std::size_t output = 0; output < m_outputs.size(); ++output)
        if (m_outputs[output] == value && m_reductions[output] == reduction)
            return {static_cast<int>(output), scale};
    m_outputs.push_back(value);
    m_reductions.push_back(reduction);
    return {static_cast<int>(m_outputs.size()) - 1, scale};
}

bool MomentProgram::isClean(const std::vector<double>& reduced, Index cells) const
{
    for (std::size_t output = 0; output < m_reductions.size(); ++output) {
        const auto values = std::span(reduced).subspan(output * cells, cells);
        const bool spreadsGaps = m_reductions[output] == Reduction::Sum || m_reductions[output] == Reduction::Any;
        if (spreadsGaps && !std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
            return false;
    }
    return true;
}

Moments MomentProgram::unpack(const std::vector<double>& reduced, Index cells, Index pointsPerCell) const
{
    const auto read = [&](const std::optional<Slot>& slot) {
        Values values(slot ? cells : 0);
        for (std::size_t cell = 0; cell < values.size(); ++cell)
            values[cell]
                = slot->scale
                  * (slot->output < 0 ? static_cast<double>(pointsPerCell) : reduced[slot->output * cells + cell]);
        return values;
    };
    Moments moments{.cells = cells};
    for (const Layout& layout : m_layouts) {
        moments.measures.push_back({{}, read(layout.weight), read(layout.count), read(layout.min), read(layout.max)});
        for (const auto& [monomial, slot] : layout.terms)
            moments.measures.back().terms[monomial] = read(slot);
    }
    for (const Slot& reference : m_references)
        moments.references.push_back(read(reference));
    return moments;
}

} // namespace halocline
