#include "compute/cpu/folds.h"

#include <algorithm>
#include <map>

namespace halocline {
namespace {

/// Values of the form row − uniform, whose sums and products one call takes.
using Group = std::vector<ValueId>;

/// The factors of each summed product of two such values.
std::vector<Group> shiftedProducts(const ReduceTask& task, const std::vector<bool>& varies)
{
    const std::vector<Instruction>& code = task.kernel.program->code;
    const auto isShifted = [&](ValueId value) {
        return code[value].op == Op::Subtract && varies[code[value].args[0]] && !varies[code[value].args[1]];
    };
    std::vector<Group> products;
    for (std::size_t output = 0; output < task.reductions.size(); ++output) {
        const Instruction& last = code[task.kernel.program->outputs[output]];
        if (task.reductions[output] == Reduction::Sum && last.op == Op::Multiply
            && std::ranges::all_of(last.operands(), isShifted))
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

} // namespace

Folds::Folds(const ReduceTask& task)
    : m_plan(task.kernel, task.kernel.rowAxis(), choose(task))
{
    const bool keepRow = !task.reduced[m_plan.axis];
    for (std::size_t index = 0; index < m_calls.size(); ++index) {
        std::vector<RowKind> kinds;
        for (const int slot : std::span(m_plan.outputs[index].in).first(mostMomentRows))
            if (slot >= 0)
                kinds.push_back(m_plan.slots[slot].kind);
        Call& call = m_calls[index];
        if (m_kinds[index] == Kind::Moments)
            call.function = momentsFunction(kinds);
        else if (m_kinds[index] == Kind::WhereValid)
            call.function = validSumFunction(keepRow, kinds[0], kinds[1]);
        else if (call.reduction == Reduction::Any)
            call.function = mapFunction(Op::Load, kinds[0], {});
        else
            call.function = foldFunction(call.reduction, keepRow, kinds[0],
                                         kinds.size() > 1 ? std::optional(kinds[1]) : std::nullopt);
    }
}

std::size_t Folds::add(Kind kind, Reduction reduction, std::size_t totals)
{
    m_kinds.push_back(kind);
    m_calls.push_back({nullptr, reduction, m_totals});
    return std::exchange(m_totals, m_totals + totals);
}

std::vector<RowPlan::Reading> Folds::choose(const ReduceTask& task)
{
    const std::vector<Instruction>& code = task.kernel.program->code;
    const std::vector<bool> varies = task.kernel.variesAlong(task.kernel.rowAxis());
    std::vector<RowPlan::Reading> readings;
    std::map<std::pair<ValueId, ValueId>, std::size_t> covered;
    for (const Group& group :
         task.reduced[task.kernel.rowAxis()] ? grouped(shiftedProducts(task, varies)) : std::vector<Group>()) {
        RowPlan::Reading& reading = readings.emplace_back(RowPlan::Reading{.fetchesItself = true});
        for (std::size_t i = 0; i < group.size(); ++i) {
            reading.in[i] = code[group[i]].args[0];
            reading.in[mostMomentRows + i] = code[group[i]].args[1];
        }
        const auto terms = termsOf(group, code);
        for (std::size_t total = add(Kind::Moments, Reduction::Sum, terms.size()); const auto& term : terms)
            covered.emplace(term, total++);
    }
    for (const ValueId output : task.kernel.program->outputs) {
        const Reduction reduction = task.reductions[m_totalOf.size()];
        const auto [a, b, c] = code[output].args;
        const bool fuses = reduction == Reduction::Sum && varies[output];
        const bool whereValid
            = fuses && code[output].op == Op::IfValid && code[c].op == Op::Constant && code[c].constant() == 0;
        const auto term = whereValid                                 ? std::pair(b, a)
                          : fuses && code[output].op == Op::Multiply ? std::pair(a, b)
                                                                     : std::pair(output, noValue);
        if (fuses && !whereValid && covered.contains(term)) {
            m_totalOf.push_back(covered.at(term));
            continue;
        }
        m_totalOf.push_back(add(whereValid ? Kind::WhereValid : Kind::Plain, reduction, 1));
        readings.push_back(
            {{term.first, term.second, -1, -1, -1, -1}, reduction == Reduction::Min || reduction == Reduction::Max});
    }
    return readings;
}

} // namespace halocline
