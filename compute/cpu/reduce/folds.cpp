#include "compute/cpu/reduce/folds.h"

#include "compute/cpu/rows/row_folds.h"

#include <algorithm>

namespace halocline {
namespace {

/// Values of the form row − reference, whose sums and products one call takes.
using Group = std::vector<ValueId>;

bool isShifted(const Instruction& instruction, const std::vector<bool>& varies)
{
    return instruction.op == Op::Subtract && varies[instruction.args[0]] && !varies[instruction.args[1]];
}

/// For each value, whether the moments of a row may be taken about it: a uniform or, where rows are kept, a stored row
/// of doubles that is the same for all of them.
std::vector<bool> referencesIn(const ReduceTask& task, const std::vector<bool>& varies)
{
    const Kernel& kernel = task.kernel;
    const auto isStoredRow = [&](const Instruction& instruction) {
        if (instruction.op != Op::Load)
            return false;
        const Operand& operand = kernel.operands[instruction.slot];
        for (std::size_t axis = 0; axis < task.reduced.size(); ++axis)
            if (task.reduced[axis] && !operand.walks[axis].isConstant())
                return false;
        return !operand.single;
    };
    std::vector<bool> references;
    for (std::size_t value = 0; value < varies.size(); ++value)
        references.push_back(task.reduced[kernel.rowAxis()]
                                 ? !varies[value]
                                 : varies[value] && isStoredRow(kernel.program->code[value]));
    return references;
}

bool isConstant(const Instruction& instruction, double value)
{
    return instruction.op == Op::Constant && instruction.constant() == value;
}

/// The factors of each summed product of two shifted rows.
std::vector<Group> shiftedProducts(const ReduceTask& task, const std::vector<bool>& varies)
{
    const std::vector<Instruction>& code = task.kernel.program->code;
    const std::vector<bool> references = referencesIn(task, varies);
    const auto isShiftedRow = [&](ValueId factor) {
        return code[factor].op == Op::Subtract && varies[code[factor].args[0]] && references[code[factor].args[1]];
    };
    std::vector<Group> products;
    for (std::size_t output = 0; output < task.reductions.size(); ++output) {
        const Instruction& last = code[task.kernel.program->outputs[output]];
        if (task.reductions[output] == Reduction::Sum && last.op == Op::Multiply
            && std::ranges::all_of(last.operands(), isShiftedRow))
            products.emplace_back(last.args.begin(), last.args.begin() + (last.args[0] == last.args[1] ? 1 : 2));
    }
    return products;
}

/// Each product joins a group that has one of its factors and room for the other.
std::vector<Group> grouped(std::vector<Group> products)
{
    std::ranges::stable_sort(products, std::greater(), &Group::size);
    std::vector<Group> groups;
    for (const Group& factors : products) {
        const auto joined = [&](const Group& group) {
            Group both;
            std::ranges::set_union(group, factors, std::back_inserter(both));
            return both;
        };
        if (std::ranges::any_of(groups, [&](const Group& group) { return joined(group) == group; }))
            continue;
        const auto host = std::ranges::find_if(groups, [&](const Group& group) {
            return joined(group).size() <= std::min(mostMomentRows, group.size() + factors.size() - 1);
        });
        if (host == groups.end())
            groups.push_back(factors);
        else
            *host = joined(*host);
    }
    return groups;
}

/// One factor, with `noValue`, or two for each total of a group, in the order of `momentsFunction`.
std::vector<std::pair<ValueId, ValueId>> termsOf(const Group& group, const std::vector<Instruction>& code)
{
    std::vector<std::pair<ValueId, ValueId>> terms;
    for (std::size_t i = 0; i < group.size(); ++i) {
        terms.insert(terms.end(), {{code[group[i]].args[0], noValue}, {group[i], noValue}});
        for (std::size_t j = 0; j <= i; ++j)
            terms.emplace_back(group[j], group[i]);
    }
    return terms;
}

/// Whether it is one value, with the gaps of another too.
bool takesOthersGaps(const Instruction& instruction, const std::vector<Instruction>& code)
{
    return instruction.op == Op::IfValid && code[instruction.args[2]].op == Op::Constant
           && std::isnan(code[instruction.args[2]].constant());
}

/// What decides whether a point counts: a value or a product, perhaps under a mask; or a value beside another.
struct Witness {
    Witness(const std::vector<Instruction>& code, const std::vector<bool>& varies, ValueId value)
        : keep(code[value].op == Op::Keep ? code[value].args[1] : noValue)
        , a(keep == noValue ? value : code[value].args[0])
    {
        isBeside = takesOthersGaps(code[value], code);
        if (isBeside)
            std::tie(keep, a) = std::pair(code[value].args[0], code[value].args[1]);
        if (isBeside || code[a].op != Op::Multiply)
            return;
        product = a;
        b = code[product].args[1];
        a = code[product].args[0];
        if (!varies[a])
            std::swap(a, b);
        b = a == b ? noValue : b;
    }

    ValueId keep, a, b = noValue, product = noValue;
    bool isBeside = false;
};

} // namespace

Folds::Folds(const ReduceTask& task)
    : m_varies(task.kernel.variesAlong(task.kernel.rowAxis()))
    , m_plan(task.kernel, task.kernel.rowAxis(), choose(task))
{
    const bool keepRow = !task.reduced[m_plan.axis];
    for (std::size_t call = 0; call < m_calls.size(); ++call) {
        m_calls[call].function = functionOf(call, keepRow);
        m_calls[call].takesRuns = keepRow && m_kinds[call] == Kind::Moments;
    }
}

RowFunction Folds::functionOf(std::size_t call, bool keepRow) const
{
    std::array<std::optional<RowKind>, mostMomentRows> kinds;
    std::vector<RowKind> present;
    for (std::size_t i = 0; i < kinds.size(); ++i)
        if (const int slot = m_plan.outputs[call].in[i]; slot >= 0)
            kinds[i] = present.emplace_back(m_plan.slots[slot].kind);
    switch (m_kinds[call]) {
    case Kind::Moments: return momentsFunction(present, keepRow);
    case Kind::ValidMoments: return validMomentsFunction(present[0], kinds[1], kinds[2]);
    case Kind::ValidBeside: return validBesideFunction(present[0], present[1]);
    case Kind::WhereValid: return validSumFunction(keepRow, present[0], present[1]);
    default:
        return m_calls[call].reduction == Reduction::Any
                   ? mapFunction(Op::Load, present[0], {})
                   : foldFunction(m_calls[call].reduction, keepRow, present[0], kinds[1]);
    }
}

std::size_t Folds::add(Kind kind, const RowPlan::Reading& reading, Reduction reduction, std::size_t totals)
{
    m_kinds.push_back(kind);
    m_readings.push_back(reading);
    m_calls.push_back({nullptr, reduction, m_totals});
    return std::exchange(m_totals, m_totals + totals);
}

std::vector<RowPlan::Reading> Folds::choose(const ReduceTask& task)
{
    chooseMoments(task);
    for (std::size_t output = 0; output < task.reductions.size(); ++output)
        m_totalOf.push_back(chooseFor(task, output));
    return m_readings;
}

void Folds::chooseMoments(const ReduceTask& task)
{
    const std::vector<Instruction>& code = task.kernel.program->code;
    for (const Group& group : grouped(shiftedProducts(task, m_varies))) {
        RowPlan::Reading reading{.fetchesItself = true};
        for (std::size_t i = 0; i < group.size(); ++i) {
            reading.in[i] = code[group[i]].args[0];
            reading.in[mostMomentRows + i] = code[group[i]].args[1];
        }
        const auto terms = termsOf(group, code);
        for (std::size_t total = add(Kind::Moments, reading, Reduction::Sum, terms.size()); const auto& term : terms)
            m_moments.emplace(term, total++);
    }
}

/// Returns the output's total.
std::size_t Folds::chooseFor(const ReduceTask& task, std::size_t output)
{
    const std::vector<Instruction>& code = task.kernel.program->code;
    const ValueId value = task.kernel.program->outputs[output];
    const Reduction reduction = task.reductions[output];
    const auto [a, b, c] = code[value].args;
    const bool fuses = reduction == Reduction::Sum && m_varies[value];
    if (fuses && code[value].op == Op::IfValid && isConstant(code[c], 0)) {
        const auto shared = chooseValidMoments(task, a, b);
        return shared ? *shared : add(Kind::WhereValid, {{b, a, -1, -1, -1, -1}}, reduction, 1);
    }
    const auto term = fuses && code[value].op == Op::Multiply ? std::pair(a, b) : std::pair(value, noValue);
    if (fuses && m_moments.contains(term))
        return m_moments.at(term);
    const bool isExtreme = reduction == Reduction::Min || reduction == Reduction::Max;
    return add(Kind::Plain, {{term.first, term.second, -1, -1, -1, -1}, isExtreme}, reduction, 1);
}

/// Returns the total of a term that is 1, the witness or a factor of it. One call takes all of those.
std::optional<std::size_t> Folds::chooseValidMoments(const ReduceTask& task, ValueId witness, ValueId term)
{
    const std::vector<Instruction>& code = task.kernel.program->code;
    const Witness parts(code, m_varies, witness);
    const std::array terms{isConstant(code[term], 1) ? term : noValue, parts.a, parts.b, parts.product};
    const auto total = std::ranges::find(terms, term) - terms.begin();
    if (total == validTotals || !m_varies[parts.a] || !task.reduced[task.kernel.rowAxis()])
        return std::nullopt;
    RowPlan::Inputs in{parts.a, parts.b, parts.keep, -1, -1, -1};
    for (const std::size_t row : {0, 1}) {
        if (const ValueId factor = in[row]; factor != noValue && isShifted(code[factor], m_varies)) {
            in[row] = code[factor].args[0];
            in[3 + row] = code[factor].args[1];
        }
    }
    const std::pair call(parts.isBeside ? Kind::ValidBeside : Kind::ValidMoments, in);
    if (!m_validMoments.contains(call))
        m_validMoments[call] = add(call.first, {in}, Reduction::Sum, validTotals);
    return m_validMoments.at(call) + total;
}

} // namespace halocline
