#include "compute/statistics/design.h"

#include "compute/core/error.h"

#include <Eigen/Householder>

#include <algorithm>
#include <map>
#include <numeric>

namespace halocline {
namespace {

/// A column this close to the span of the earlier ones, relative to its length, depends on them.
constexpr double dependence = 1e-9;

bool isMissing(const std::string& cell)
{
    return contains({"", "na", "n/a", "#n/a", "<na>", "nan", "null", ".", "?"}, lowerCase(cell));
}

/// With a decimal point or a decimal comma.
std::optional<double> numberIn(std::string cell)
{
    std::ranges::replace(cell, ',', '.');
    const auto number = parseNumber(cell);
    return number && std::isfinite(*number) ? number : std::nullopt;
}

double dot(const std::vector<double>& a, const std::vector<double>& b)
{
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void removeAlong(std::vector<double>& values, const Vectors& basis)
{
    for (const std::vector<double>& direction : basis)
        std::ranges::transform(
            values, direction, values.begin(),
            [amount = dot(values, direction)](double value, double part) { return value - amount * part; });
}

/// Less the first value and then the mean, and 0 where not used.
std::vector<double> centred(std::vector<double> values, const std::vector<bool>& used)
{
    const auto first = std::ranges::find(used, true);
    const double reference = first == used.end() ? 0 : values[first - used.begin()];
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = used[i] ? values[i] - reference : 0;
    const double mean
        = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(std::ranges::count(used, true));
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] -= used[i] ? mean : 0;
    return values;
}

} // namespace

Grouping Grouping::of(std::string name, const Names& cells)
{
    // Numbers sort as numbers, and 1 is the same label as 1.0.
    using Key = std::pair<double, std::string>;
    const auto keyOf = [](const std::string& cell) {
        return numberIn(cell) ? Key(*numberIn(cell), "") : Key(HUGE_VAL, lowerCase(cell));
    };
    std::map<std::string, int> groups;
    for (const std::string& cell : cells)
        groups.emplace(cell, -1);
    std::map<Key, Names> spellings;
    for (const auto& [cell, group] : groups)
        if (!isMissing(cell))
            spellings[keyOf(cell)].push_back(cell);
    Grouping grouping{std::move(name)};
    for (const auto& [key, written] : spellings) {
        if (written.size() > 1 && !key.second.empty())
            throw Error("Column '{}' has the labels '{}' and '{}', which differ only in letter case. Spell them alike, "
                        "or tell them apart.",
                        grouping.name, written[0], written[1]);
        for (const std::string& cell : written)
            groups[cell] = static_cast<int>(grouping.labels.size());
        grouping.labels.push_back(written[0]);
    }
    for (const std::string& cell : cells)
        grouping.groupOf.push_back(groups.at(cell));
    return grouping;
}

Shape Grouping::sizes() const
{
    Shape counts(labels.size());
    for (const int group : groupOf)
        if (group >= 0)
            ++counts[group];
    return counts;
}

std::string Grouping::summary() const
{
    Names parts;
    for (const Index size : sizes())
        parts.push_back(fmt::format("{}: {}", labels[parts.size()], size));
    return listed(parts);
}

void Covariates::add(const std::string& name, const Names& cells)
{
    const auto numbers
        = std::ranges::count_if(cells, [](const std::string& cell) { return numberIn(cell).has_value(); });
    const auto word
        = std::ranges::find_if(cells, [](const std::string& cell) { return !isMissing(cell) && !numberIn(cell); });
    if (word != cells.end() && numbers > 0)
        throw Error("Covariate '{}' holds both numbers and text, such as '{}'. Make it all numbers, or all labels.",
                    name, *word);
    const Grouping levels = Grouping::of(name, cells);
    for (int level = 1; level < (numbers > 0 ? 2 : std::max<Index>(std::ssize(levels.labels), 2)); ++level) {
        names.push_back(name);
        std::vector<double>& column = columns.emplace_back();
        for (std::size_t i = 0; i < cells.size(); ++i)
            column.push_back(levels.groupOf[i] < 0        ? gap
                             : numbers > 0                ? *numberIn(cells[i])
                             : levels.groupOf[i] == level ? 1
                                                          : 0);
    }
}

Vectors extension(const Vectors& basis, const Vectors& added, std::vector<std::size_t>* dependent)
{
    const Index size = added.empty() ? 0 : std::ssize(added[0]);
    std::vector<std::pair<Eigen::VectorXd, double>> reflections;
    const auto reflect = [&](Eigen::VectorXd& column, Index step) {
        double scratch = 0;
        column.tail(size - step).applyHouseholderOnTheLeft(reflections[step].first, reflections[step].second, &scratch);
    };
    Vectors result;
    for (std::size_t index = 0; index < basis.size() + added.size() && size > 0; ++index) {
        Eigen::VectorXd column = Eigen::Map<const Eigen::VectorXd>(
            (index < basis.size() ? basis[index] : added[index - basis.size()]).data(), size);
        const Index rank = std::ssize(reflections);
        for (Index step = 0; step < rank; ++step)
            reflect(column, step);
        if (!(column.tail(size - rank).norm() > dependence * column.norm())) {
            if (dependent)
                dependent->push_back(index - basis.size());
            continue;
        }
        auto& [essential, tau] = reflections.emplace_back(Eigen::VectorXd(size - rank - 1), 0);
        double diagonal = 0;
        column.tail(size - rank).makeHouseholder(essential, tau, diagonal);
        column = Eigen::VectorXd::Unit(size, rank);
        for (Index step = rank; step >= 0; --step)
            reflect(column, step);
        if (index >= basis.size())
            result.emplace_back(column.begin(), column.end());
    }
    return result;
}

Model::Model(const std::vector<int>& groupOf, const Vectors& covariates)
{
    std::map<int, std::vector<double>> indicators;
    for (std::size_t i = 0; i < groupOf.size(); ++i) {
        used.push_back(groupOf[i] >= 0
                       && std::ranges::none_of(covariates, [&](const auto& column) { return std::isnan(column[i]); }));
        if (used[i])
            indicators.try_emplace(groupOf[i], groupOf.size()).first->second[i] = 1;
    }
    Vectors columns;
    for (const std::vector<double>& covariate : covariates)
        columns.push_back(centred(covariate, used));
    nuisance = extension({}, columns, &dependentCovariates);
    columns.clear();
    for (const auto& [group, indicator] : indicators)
        if (group != indicators.begin()->first)
            columns.push_back(centred(indicator, used));
    contrasts = extension(nuisance, columns);
    groups = std::ssize(indicators);
    residualFreedom = std::ranges::count(used, true) - 1 - std::ssize(nuisance) - std::ssize(contrasts);
}

std::vector<double> Model::residuals(std::vector<double> values) const
{
    values = centred(std::move(values), used);
    removeAlong(values, nuisance);
    return values;
}

double Model::explained(const std::vector<double>& values) const
{
    const std::vector<double> whole = centred(values, used);
    const std::vector<double> rest = residuals(values);
    if (!isTestable() || !(dot(rest, rest) > 1e-13 * dot(whole, whole)))
        return gap;
    double squares = 0;
    for (const std::vector<double>& contrast : contrasts)
        squares += std::pow(dot(contrast, rest), 2);
    return std::min(squares / dot(rest, rest), 1.0);
}

double fFromExplained(double explained, double df1, double df2)
{
    // What is left past this is rounding: each group is constant.
    return explained > 1 - 1e-14 ? HUGE_VAL : df2 / df1 * explained / (1 - explained);
}

} // namespace halocline
