#include "compute/engine/moments.h"

#include <algorithm>
#include <cmath>

namespace halocline {
namespace {

template <class Combine>
void scatter(Values& total, Index cells, double identity, const Values& part, const std::vector<Index>& where,
             Combine combine)
{
    if (!part.empty())
        total.resize(cells, identity);
    for (std::size_t i = 0; i < part.size(); ++i)
        total[where[i]] = combine(total[where[i]], part[i]);
}

/// What turns each symbol of the total into that of the part. Cells with no reference yet take the part's.
Values adoptReferences(Values& total, Index cells, const Values& part, const std::vector<Index>& where)
{
    total.resize(cells, gap);
    Values shifts(part.size());
    for (std::size_t i = 0; i < part.size(); ++i) {
        double& reference = total[where[i]];
        if (std::isnan(reference))
            reference = part[i];
        shifts[i] = std::isnan(part[i]) ? 0 : reference - part[i];
    }
    return shifts;
}

/// Expands coefficient · Π(symbol + shift): each subset of the symbols gives one term.
void addShifted(Moments::Sums& total, Index cells, const Monomial& monomial, const Values& coefficient,
                const std::vector<Values>& shifts, const std::vector<Index>& where)
{
    for (unsigned subset = 0; subset < 1U << monomial.size(); ++subset) {
        Monomial kept;
        Values term = coefficient;
        for (std::size_t factor = 0; factor < monomial.size(); ++factor) {
            if ((subset >> factor & 1U) != 0)
                kept.push_back(monomial[factor]);
            else
                std::ranges::transform(term, shifts[monomial[factor]], term.begin(), std::multiplies{});
        }
        scatter(total.terms[kept], cells, 0, term, where, std::plus{});
    }
}

/// A list of arrays as one: each follows its length.
std::vector<double> packed(const Moments& moments)
{
    std::vector<double> all;
    const auto put = [&](const auto& values) {
        all.push_back(static_cast<double>(values.size()));
        all.insert(all.end(), values.begin(), values.end());
    };
    put(std::array{moments.references.size(), moments.measures.size()});
    std::ranges::for_each(moments.references, put);
    for (const Moments::Sums& sums : moments.measures) {
        put(std::array{sums.terms.size()});
        for (const auto& [monomial, term] : sums.terms) {
            put(monomial);
            put(term);
        }
        for (const Values* values : {&sums.weight, &sums.count, &sums.min, &sums.max})
            put(*values);
    }
    return all;
}

Moments unpacked(const std::vector<double>& all)
{
    auto take = [next = all.begin()]() mutable {
        const auto first = next + 1;
        next = first + static_cast<Index>(*next);
        return Values(first, next);
    };
    const Values counts = take();
    Moments moments{.measures = std::vector<Moments::Sums>(static_cast<std::size_t>(counts[1]))};
    std::generate_n(std::back_inserter(moments.references), static_cast<Index>(counts[0]), std::ref(take));
    for (Moments::Sums& sums : moments.measures) {
        for (auto terms = static_cast<Index>(take()[0]); terms > 0; --terms) {
            const Values monomial = take();
            sums.terms[{monomial.begin(), monomial.end()}] = take();
        }
        for (Values* values : {&sums.weight, &sums.count, &sums.min, &sums.max})
            *values = take();
    }
    return moments;
}

} // namespace

Merge Moments::overTeam()
{
    return byAdding([this] { return packed(std::exchange(*this, {.cells = cells})); },
                    [this](const Values& values) {
                        if (const Moments part = unpacked(values); !part.measures.empty())
                            merge(part, indicesIn({0, cells}));
                    });
}

void Moments::merge(const Moments& part, const std::vector<Index>& where)
{
    measures.resize(part.measures.size());
    references.resize(part.references.size());
    std::vector<Values> shifts(references.size());
    for (std::size_t symbol = 0; symbol < references.size(); ++symbol)
        shifts[symbol] = adoptReferences(references[symbol], cells, part.references[symbol], where);
    for (std::size_t index = 0; index < measures.size(); ++index) {
        Sums& total = measures[index];
        const Sums& sums = part.measures[index];
        for (const auto& [monomial, coefficient] : sums.terms)
            addShifted(total, cells, monomial, coefficient, shifts, where);
        scatter(total.weight, cells, 0, sums.weight, where, std::plus{});
        scatter(total.count, cells, 0, sums.count, where, std::plus{});
        scatter(total.min, cells, HUGE_VAL, sums.min, where, [](double a, double b) { return std::min(a, b); });
        scatter(total.max, cells, -HUGE_VAL, sums.max, where, [](double a, double b) { return std::max(a, b); });
    }
}

} // namespace halocline
