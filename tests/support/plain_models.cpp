#include "tests/support/plain_models.h"

#include "compute/statistics/distributions.h"
#include "compute/statistics/scores.h"

#include <algorithm>
#include <map>

namespace halocline::test {
namespace {

using Long = std::vector<long double>;

long double longDot(const Long& a, const Long& b)
{
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0L);
}

Long withoutSpanOf(const std::vector<Long>& orthogonal, Long values)
{
    for (const Long& along : orthogonal) {
        const long double amount = longDot(values, along) / longDot(along, along);
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] -= amount * along[i];
    }
    return values;
}

/// Gram and Schmidt's, of the columns' rows `rows`.
std::vector<Long> orthogonalised(std::vector<Long> basis, const Vectors& columns, const std::vector<int>& rows,
                                 const std::vector<double>& signs)
{
    for (const std::vector<double>& column : columns) {
        Long own;
        for (const int row : rows)
            own.push_back(column[row] * signs[own.size()]);
        if (own = withoutSpanOf(basis, own); longDot(own, own) > 1e-18)
            basis.push_back(own);
    }
    return basis;
}

struct PlainBases {
    std::vector<Long> unmoved, nuisance, full;
};

} // namespace

double PlainTest::score(bool isSigned) const
{
    const double strength = minusLog10Tail(f(), df1, df2);
    return isSigned ? sign * scoreOfBothTails(strength) : scoreOfTail(strength);
}

PlainModel PlainModel::ofGroups(const std::vector<int>& groupOf, const Vectors& covariates)
{
    PlainModel model{{std::vector<double>(groupOf.size(), 1)}};
    model.nuisance.insert(model.nuisance.end(), covariates.begin(), covariates.end());
    for (int group = 1; group <= std::ranges::max(groupOf); ++group)
        std::ranges::transform(groupOf, std::back_inserter(model.tested.emplace_back()),
                               [group](int own) { return own == group ? 1 : 0; });
    return model;
}

std::vector<PlainTest> PlainModel::tests(const Vectors& voxels, const std::vector<int>& order,
                                         const std::vector<double>& signs) const
{
    std::map<std::vector<int>, PlainBases> basesOf;
    std::vector<PlainTest> found;
    for (const std::vector<double>& voxel : voxels) {
        std::vector<int> present = firstIndices(voxel.size());
        std::erase_if(present, [&](int sample) { return std::isnan(voxel[sample]); });
        const auto [known, isNew] = basesOf.try_emplace(present);
        auto& [unmoved, reduced, full] = known->second;
        if (const std::vector<double> ones(present.size(), 1); isNew) {
            const std::vector<int> rows = order.empty() ? present : picked(order, present);
            const std::vector<double> factors = signs.empty() ? ones : picked(signs, present);
            unmoved = orthogonalised({}, nuisance, present, ones);
            reduced = orthogonalised({}, nuisance, rows, factors);
            full = orthogonalised(reduced, tested, rows, factors);
        }
        const std::vector<double> values = picked(voxel, present);
        PlainTest& test = found.emplace_back();
        if (full.size() == reduced.size() || full.size() >= values.size()
            || std::ranges::min(values) == std::ranges::max(values))
            continue;
        const Long rest = withoutSpanOf(reduced, withoutSpanOf(unmoved, {values.begin(), values.end()}));
        const Long errors = withoutSpanOf(full, rest);
        test = {static_cast<double>(1 - longDot(errors, errors) / longDot(rest, rest)),
                static_cast<double>(full.size() - reduced.size()), static_cast<double>(values.size() - full.size()),
                longDot(rest, full.back()) < 0 ? -1.0 : 1.0};
    }
    return found;
}

Vectors byVoxel(const std::vector<double>& values, Index voxels)
{
    Vectors columns(voxels);
    for (Index i = 0; i < std::ssize(values); ++i)
        columns[i % voxels].push_back(values[i]);
    return columns;
}

std::vector<Shape> PlainLattice::neighbours() const
{
    const Shape strides = denseStrides(shape);
    std::vector<Shape> lists;
    forEachIndex(shape, [&](const Shape& own) {
        Shape& list = lists.emplace_back();
        forEachIndex(Shape(shape.size(), 3), [&](const Shape& step) {
            Shape other = own;
            for (std::size_t axis = 0; axis < shape.size(); ++axis) {
                other[axis] += step[axis] - 1;
                if (!wraps[axis] && (other[axis] < 0 || other[axis] == shape[axis]))
                    return;
                other[axis] = (other[axis] + shape[axis]) % shape[axis];
            }
            if (std::ssize(shape) - std::ranges::count(step, 1)
                <= std::map<int, int>{{6, 1}, {18, 2}, {26, 3}}[connectivity])
                list.push_back(offsetOf(other, strides));
        });
    });
    return lists;
}

Values PlainLattice::sizesAbove(const Values& scores, double level, const std::vector<Shape>& neighbours)
{
    Values sizes(scores.size());
    for (Index start = 0; start < std::ssize(scores); ++start) {
        if (sizes[start] != 0 || !(std::abs(scores[start]) > level))
            continue;
        Shape members{start};
        sizes[start] = 1;
        for (std::size_t next = 0; next < members.size(); ++next)
            for (const Index other : neighbours[members[next]])
                if (std::copysign(1.0, scores[start]) * scores[other] > level && std::exchange(sizes[other], 1) == 0)
                    members.push_back(other);
        for (const Index member : members)
            sizes[member] = static_cast<double>(members.size());
    }
    std::ranges::transform(sizes, scores, sizes.begin(),
                           [](double size, double score) { return std::isnan(score) ? gap : size; });
    return sizes;
}

Values PlainLattice::clusterSizes(const Values& scores, double level) const
{
    return sizesAbove(scores, level, neighbours());
}

Values PlainLattice::tfce(const Values& scores) const
{
    const std::vector<Shape> lists = neighbours();
    Values levels{0};
    for (const double score : scores)
        levels.push_back(std::isnan(score) ? 0 : std::abs(score));
    std::ranges::sort(levels);
    Values sums(scores.size());
    for (std::size_t step = 1; step < levels.size(); ++step) {
        const Values sizes = sizesAbove(scores, levels[step - 1], lists);
        const double weight = (std::pow(levels[step], 3) - std::pow(levels[step - 1], 3)) / 3;
        for (std::size_t voxel = 0; voxel < sums.size(); ++voxel)
            sums[voxel] += std::copysign(std::sqrt(sizes[voxel]) * weight, scores[voxel]);
    }
    return sums;
}

} // namespace halocline::test
