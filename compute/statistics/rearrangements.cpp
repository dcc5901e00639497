#include "compute/statistics/rearrangements.h"

#include "compute/core/random.h"
#include "compute/statistics/vectors.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace halocline {
namespace {

std::vector<std::vector<int>> unitsOf(const Exchangeability& scheme)
{
    std::map<int, std::vector<int>> members;
    for (int sample = 0; sample < std::ssize(scheme.blockOf); ++sample)
        members[scheme.wholeBlocks ? scheme.blockOf[sample] : sample].push_back(sample);
    std::vector<std::vector<int>> units;
    for (auto& [label, samples] : members)
        units.push_back(std::move(samples));
    return units;
}

std::vector<int> kindsOfUnits(const std::vector<std::vector<int>>& units, const std::vector<int>& kindOf)
{
    std::map<std::vector<int>, int> kinds;
    std::vector<int> found;
    for (const std::vector<int>& unit : units)
        found.push_back(kinds.emplace(picked(kindOf, unit), kinds.size()).first->second);
    return found;
}

std::string nameOfScheme(const Exchangeability& scheme)
{
    const std::string name = scheme.flipsSigns ? "flips of sign" : "shuffles";
    if (scheme.wholeBlocks)
        return name + " of whole blocks";
    const bool hasBlocks = std::ranges::min(scheme.blockOf) != std::ranges::max(scheme.blockOf);
    return hasBlocks && !scheme.flipsSigns ? name + " inside blocks" : name;
}

} // namespace

Rearrangements::Rearrangements(const Exchangeability& scheme, Index wanted, std::uint64_t seed)
    : m_samples(scheme.blockOf.size())
    , m_units(unitsOf(scheme))
    , m_wholeBlocks(scheme.wholeBlocks)
    , m_name(nameOfScheme(scheme))
    , m_seed(seed)
    , m_count(wanted)
{
    if (scheme.flipsSigns) {
        m_exact = m_units.size() < 62 && Index{1} << m_units.size() <= wanted;
        m_count = m_exact ? Index{1} << m_units.size() : wanted;
        return;
    }
    m_shuffles.emplace(kindsOfUnits(m_units, scheme.kindOf),
                       scheme.wholeBlocks ? std::vector<int>(m_units.size()) : scheme.blockOf, wanted, seed);
    m_exact = m_shuffles->isExact();
    m_count = m_shuffles->count();
}

void Rearrangements::writeOrder(Index index, std::span<int> order) const
{
    if (!m_wholeBlocks)
        return m_shuffles->write(index, order);
    const std::vector<int> sources = m_shuffles->at(index);
    for (std::size_t unit = 0; unit < m_units.size(); ++unit)
        for (std::size_t member = 0; member < m_units[unit].size(); ++member)
            order[m_units[unit][member]] = m_units[sources[unit]][member];
}

std::vector<double> Rearrangements::signs(Index index) const
{
    std::vector<double> signs(m_samples);
    Random random(m_seed, index);
    for (std::size_t unit = 0; unit < m_units.size(); ++unit) {
        const bool flips = m_exact ? (index >> unit & 1) != 0 : random.below(2) != 0;
        for (const int sample : m_units[unit])
            signs[sample] = flips ? -1 : 1;
    }
    return signs;
}

void Rearrangements::apply(Index index, std::span<const double> rows, double* out) const
{
    std::vector<int> order = firstIndices(m_samples);
    if (!flipsSigns())
        writeOrder(index, order);
    const std::vector<double> factors = flipsSigns() ? signs(index) : std::vector<double>(m_samples, 1);
    for (std::size_t first = 0; first < rows.size(); first += m_samples)
        for (std::size_t sample = 0; sample < m_samples; ++sample)
            out[first + sample] = factors[sample] * rows[first + order[sample]];
}

std::string Rearrangements::description() const
{
    if (m_exact)
        return fmt::format("exact, over all {} {}", m_count, m_name == "shuffles" ? "labellings" : m_name);
    return fmt::format("from {} {}, with seed {}", m_count, m_name, m_seed);
}

NullMaxima::NullMaxima(std::vector<double> maxima, bool isExact)
    : m_sorted(std::move(maxima))
    , m_exact(isExact)
{
    std::ranges::sort(m_sorted);
}

/// The observed arrangement reaches its own statistic. An enumeration holds it already.
double NullMaxima::p(double observed) const
{
    if (std::isnan(observed))
        return gap;
    const auto reaching = static_cast<double>(m_sorted.end() - std::ranges::lower_bound(m_sorted, observed));
    const auto count = static_cast<double>(m_sorted.size());
    return m_exact ? std::max(reaching, 1.0) / count : (1 + reaching) / (1 + count);
}

} // namespace halocline
