#include "compute/statistics/predictor.h"

#include "compute/core/error.h"
#include "compute/statistics/cells.h"
#include "compute/statistics/path_ids.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace halocline {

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

Grouping Grouping::groupsAt(std::span<const int> samples) const
{
    Grouping part{name, labels, picked(groupOf, samples)};
    const Shape counts = part.sizes();
    part.labels.clear();
    std::vector<int> renumbered;
    for (std::size_t group = 0; group < labels.size(); ++group) {
        renumbered.push_back(static_cast<int>(part.labels.size()));
        if (counts[group] > 0)
            part.labels.push_back(labels[group]);
    }
    for (int& group : part.groupOf)
        group = group < 0 ? group : renumbered[group];
    return part;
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

bool Grouping::looksMeasured() const
{
    const auto isNumber = [](const std::string& label) { return numberIn(label).has_value(); };
    const auto isWhole = [](const std::string& label) { return std::fmod(*numberIn(label), 1) == 0; };
    if (labels.size() < 4 || !std::ranges::all_of(labels, isNumber))
        return false;
    return 4 * labels.size() > groupOf.size() || labels.size() > 12 || !std::ranges::all_of(labels, isWhole);
}

Predictor Predictor::of(std::string name, const Names& cells, Names& warnings)
{
    auto numbers = numbersIn(name, cells, warnings);
    return numbers ? Predictor{{std::move(name)}, std::move(*numbers)} : factor(std::move(name), cells);
}

bool Predictor::has(Index sample) const
{
    return isFactor() ? groupOf[sample] >= 0 : !std::isnan(numbers[sample]);
}

Predictor Predictor::at(std::span<const int> samples) const
{
    return isFactor() ? Predictor{groupsAt(samples)} : Predictor{{name}, picked(numbers, samples)};
}

/// About the first number, so that a constant column centres to exactly 0.
double Predictor::mean() const
{
    double sum = 0;
    for (const double number : numbers)
        sum += number - numbers[0];
    return numbers[0] + sum / static_cast<double>(numbers.size());
}

std::vector<double> Predictor::codeOf(int level) const
{
    const bool isLast = level + 1 == std::ssize(labels);
    std::vector<double> code(labels.size() - 1, isLast ? -1 : 0);
    if (!isLast)
        code[level] = 1;
    return code;
}

Vectors Predictor::coded() const
{
    if (!isFactor()) {
        Vectors centred{numbers};
        std::ranges::for_each(centred[0], [centre = mean()](double& number) { number -= centre; });
        return centred;
    }
    Vectors columns(labels.size() - 1);
    for (const int level : groupOf)
        for (auto column = columns.begin(); const double entry : codeOf(level))
            column++->push_back(entry);
    return columns;
}

bool Predictor::looksCoded() const
{
    static const Names namesOfCodes{"site",  "centre", "center", "scanner", "batch",
                                    "group", "cohort", "family", "pair"};
    const std::set<double> distinct(numbers.begin(), numbers.end());
    if (distinct.size() < 3 || std::ranges::any_of(distinct, [](double number) { return std::fmod(number, 1) != 0; }))
        return false;
    const double first = *distinct.begin();
    const bool isUnbroken = *distinct.rbegin() - first + 1 == static_cast<double>(distinct.size());
    return (isUnbroken && lowerCase(name) != "age") || mayNameIds(name) || contains(namesOfCodes, lowerCase(name));
}

std::string Predictor::description() const
{
    return isFactor() ? fmt::format("{} is a factor of {} levels", name, labels.size())
                      : fmt::format("{} is a slope, centred on {:.4g}", name, mean());
}

} // namespace halocline
