#include "compute/statistics/model_basis.h"

#include <Eigen/Householder>

#include <algorithm>
#include <map>

namespace halocline {
namespace {

/// A column this close to the span of the earlier ones, relative to its length, depends on them.
constexpr double dependence = 1e-9;

/// Where the two cancel but for rounding, the result is exactly 0.
void subtractMultiple(std::vector<double>& from, double amount, const std::vector<double>& other)
{
    std::ranges::transform(from, other, from.begin(), [amount](double own, double part) {
        const double rest = own - amount * part;
        return std::abs(rest) > 1e-13 * std::abs(own) ? rest : 0;
    });
}

} // namespace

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
            if (dependent && index >= basis.size())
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

/// Gaussian elimination: each row of weights takes the place of the column that it weighs most.
Partition::Partition(Vectors columns, Vectors weights)
{
    std::vector<bool> isTested(columns.size());
    for (auto row = weights.begin(); row != weights.end(); ++row) {
        const auto sizeAt = [&](int column) { return isTested[column] ? 0 : std::abs((*row)[column]); };
        const int pivot = std::ranges::max(firstIndices(columns.size()), {}, sizeAt);
        const double weight = (*row)[pivot];
        if (sizeAt(pivot) == 0)
            continue;
        isTested[pivot] = true;
        for (double& entry : columns[pivot])
            entry /= weight;
        for (std::size_t column = 0; column < columns.size(); ++column)
            if (!isTested[column] && (*row)[column] != 0)
                subtractMultiple(columns[column], (*row)[column], columns[pivot]);
        for (auto later = row + 1; later != weights.end(); ++later)
            subtractMultiple(*later, (*later)[pivot] / weight, *row);
    }
    for (std::size_t column = 0; column < columns.size(); ++column)
        (isTested[column] ? tested : nuisance).push_back(std::move(columns[column]));
}

ModelBasis::ModelBasis(const Partition& partition, const std::vector<int>& blocks)
{
    const Vectors ones{std::vector<double>(partition.tested.at(0).size(), 1)};
    meanIsNuisance = extension(partition.nuisance, ones).empty();
    Vectors constant = meanIsNuisance ? ones : Vectors();
    Vectors others;
    for (const std::vector<double>& column : partition.nuisance)
        (!blocks.empty() && isConstantInBlocks(column, blocks) ? constant : others).push_back(column);
    rows = extension({}, constant);
    constantInBlocks = std::ssize(rows);
    std::ranges::copy(extension(rows, others), std::back_inserter(rows));
    nuisance = std::ssize(rows);
    std::ranges::copy(extension(rows, partition.tested), std::back_inserter(rows));
    isEstimable = df1() == std::ssize(partition.tested);
    if (!isEstimable)
        return;
    const double along = dot(rows.back(), partition.tested.back());
    for (double& entry : rows.back())
        entry *= std::copysign(1.0, along);
    effectScale = 1 / std::abs(along);
}

std::vector<double> ModelBasis::flatRows(Range which) const
{
    return flattened(std::span(rows).subspan(which.begin, which.size()));
}

bool isConstantInBlocks(const std::vector<double>& column, const std::vector<int>& blocks)
{
    std::map<int, double> firstOf;
    for (std::size_t sample = 0; sample < column.size(); ++sample)
        if (firstOf.try_emplace(blocks[sample], column[sample]).first->second != column[sample])
            return false;
    return true;
}

double fFromExplained(double explained, double df1, double df2)
{
    // What is left past this is rounding: the model fits exactly.
    return explained > 1 - 1e-14 ? HUGE_VAL : df2 / df1 * explained / (1 - explained);
}

} // namespace halocline
