#include "compute/engine/polynomial.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace halocline {
namespace {

Coefficient sum(ProgramBuilder& builder, Coefficient a, Coefficient b)
{
    if (a.value == b.value)
        return {a.scale + b.scale, a.value};
    if (a.scale == b.scale || a.scale == -b.scale)
        return {a.scale, builder.apply(a.scale == b.scale ? Op::Add : Op::Subtract, a.value, b.value)};
    const auto scaled = [&](Coefficient c) { return builder.apply(Op::Multiply, c.value, builder.constant(c.scale)); };
    const ValueId first = scaled(a);
    return {1, builder.apply(Op::Add, first, scaled(b))};
}

void addTerm(ProgramBuilder& builder, Polynomial& total, const Monomial& monomial, Coefficient term)
{
    const auto [entry, isNew] = total.try_emplace(monomial, term);
    if (!isNew)
        entry->second = sum(builder, entry->second, term);
}

Polynomial productOfTerms(ProgramBuilder& builder, const Polynomial& a, const Polynomial& b)
{
    Polynomial result;
    for (const auto& [leftSymbols, left] : a) {
        for (const auto& [rightSymbols, right] : b) {
            Monomial symbols;
            std::ranges::merge(leftSymbols, rightSymbols, std::back_inserter(symbols));
            addTerm(builder, result, symbols,
                    {left.scale * right.scale, builder.apply(Op::Multiply, left.value, right.value)});
        }
    }
    return result;
}

Polynomial combine(ProgramBuilder& builder, const Instruction& instruction, Polynomial a, const Polynomial& b)
{
    switch (instruction.op) {
    case Op::Multiply: return productOfTerms(builder, a, b);
    case Op::Divide:
        for (auto& [symbols, term] : a)
            term.value = builder.apply(Op::Divide, term.value, instruction.args[1]);
        return a;
    case Op::Add:
    case Op::Subtract:
        for (const auto& [symbols, term] : b)
            addTerm(builder, a, symbols, {instruction.op == Op::Add ? term.scale : -term.scale, term.value});
        return a;
    default: throw std::logic_error("A symbol reached an operation that is not polynomial.");
    }
}

} // namespace

Polynomial expandSymbols(ProgramBuilder& builder, ValueId root)
{
    const ValueId one = builder.constant(1);
    std::map<ValueId, Polynomial> symbolic;
    const auto polynomialOf = [&](ValueId value) -> Polynomial {
        if (symbolic.contains(value))
            return symbolic.at(value);
        const auto constant = builder.constantOf(value);
        return {{{}, constant && !std::isnan(*constant) ? Coefficient{*constant, one} : Coefficient{1, value}}};
    };
    const std::vector<bool> needed = builder.reachable({root});
    for (ValueId value = 0; value <= root; ++value) {
        const Instruction instruction = builder.at(value);
        if (!needed[value])
            continue;
        if (instruction.op == Op::Symbol)
            symbolic[value] = {{{instruction.slot}, {1, one}}};
        else if (std::ranges::any_of(instruction.operands(), [&](ValueId arg) { return symbolic.contains(arg); }))
            symbolic[value]
                = combine(builder, instruction, polynomialOf(instruction.args[0]), polynomialOf(instruction.args[1]));
    }
    return symbolic.contains(root) ? symbolic.at(root) : Polynomial{{{}, {1, root}}};
}

} // namespace halocline
