#include "compute/cpu/columns/column_ops.h"

#include "compute/cpu/targets.h"
#include "compute/device/column_task.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/cpu/columns/column_ops.cpp"
#include <hwy/foreach_target.h>

#include <algorithm>
#include <cmath>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace halocline::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Wide = hn::ScalableTag<double>;
constexpr auto lanes = static_cast<Index>(hn::MaxLanes(Wide()));

template <class Visit>
HWY_INLINE void forEachVector(const ColumnStep& step, Visit visit)
{
    const Index width = step.width;
    const std::array ahead{step.calls[0].ahead, step.calls[1].ahead};
    const std::array bytes{step.calls[0].aheadBytes, step.calls[1].aheadBytes};
    Index i = 0;
    for (; i + lanes <= width; i += lanes) {
        __builtin_prefetch(ahead[0] + (i >> 3) * bytes[0], 0, 2);
        __builtin_prefetch(ahead[1] + (i >> 3) * bytes[1], 0, 2);
        visit(Wide(), i);
    }
    for (; i < width; ++i)
        visit(hn::CappedTag<double, 1>(), i);
}

/// The first output of the kernel, or the second.
template <std::size_t which, class Tag>
HWY_INLINE hn::Vec<Tag> outputOf(const ColumnStep& step, Tag tag, Index i)
{
    return step.singles[which] ? hn::PromoteTo(tag, hn::LoadU(hn::Rebind<float, Tag>(), step.singles[which] + i))
                               : hn::LoadU(tag, (which == 0 ? step.a : step.b) + i);
}

/// AVX2's masked stores are slow on AMD's processors. One of a single lane may write the lanes beyond it too.
template <class Tag>
HWY_INLINE void storeWhere(hn::Vec<Tag> values, hn::Mask<Tag> chosen, Tag tag, double* out)
{
    if constexpr (hn::MaxLanes(Tag()) > 4)
        hn::BlendedStore(values, chosen, tag, out);
    else
        hn::StoreU(hn::IfThenElse(chosen, values, hn::LoadU(tag, out)), tag, out);
}

void accumulate(ColumnStep& step)
{
    forEachVector(step, [step](auto tag, Index i) HWY_ATTR {
        const auto value = hn::LoadU(tag, step.a + i);
        const auto isGap = hn::IsNaN(value);
        const auto sum = hn::Add(hn::LoadU(tag, step.lastA + i), hn::IfThenZeroElse(isGap, value));
        hn::StoreU(sum, tag, step.lastA + i);
        hn::StoreU(hn::IfThenElseZero(isGap, hn::LoadU(tag, step.lastB + i)), tag, step.lastB + i);
        hn::StoreU(sum, tag, step.out + i);
        __builtin_prefetch(step.out + step.outStride + i, 1);
    });
}

void peak(ColumnStep& step)
{
    forEachVector(step, [step](auto tag, Index i) HWY_ATTR {
        const auto value = hn::LoadU(tag, step.a + i);
        const auto best = hn::LoadU(tag, step.lastA + i);
        const auto wins = hn::Or(hn::Gt(value, best), hn::AndNot(hn::IsNaN(value), hn::IsNaN(best)));
        hn::StoreU(hn::IfThenElse(wins, value, best), tag, step.lastA + i);
        storeWhere(hn::LoadU(tag, step.b + i), wins, tag, step.out + i);
    });
}

void cross(ColumnStep& step)
{
    forEachVector(step, [step](auto tag, Index i) HWY_ATTR {
        const auto zero = hn::Zero(tag);
        const auto a = hn::LoadU(tag, step.a + i);
        const auto r = hn::LoadU(tag, step.b + i);
        const auto lastA = hn::LoadU(tag, step.lastA + i);
        const auto lastR = hn::LoadU(tag, step.lastB + i);
        const auto passes
            = hn::Or(hn::And(hn::Lt(lastA, zero), hn::Gt(a, zero)), hn::And(hn::Gt(lastA, zero), hn::Lt(a, zero)));
        const auto between = hn::MulAdd(hn::Div(lastA, hn::Sub(lastA, a)), hn::Sub(r, lastR), lastR);
        const auto isFirst = hn::And(hn::IsNaN(hn::LoadU(tag, step.out + i)), hn::Or(passes, hn::Eq(a, zero)));
        storeWhere(hn::IfThenElse(passes, between, r), isFirst, tag, step.out + i);
        hn::StoreU(a, tag, step.lastA + i);
        hn::StoreU(r, tag, step.lastB + i);
    });
}

/// The targets that any column of the strip passes between the last level and this one.
Range targetsPassed(ColumnStep& step)
{
    // Two of each, since each waits for the one before.
    auto low = hn::Set(Wide(), HUGE_VAL);
    auto high = hn::Set(Wide(), -HUGE_VAL);
    auto otherLow = low;
    auto otherHigh = high;
    Index i = 0;
    for (; i + 2 * lanes <= step.width; i += 2 * lanes) {
        const auto value = outputOf<1>(step, Wide(), i);
        const auto other = outputOf<1>(step, Wide(), i + lanes);
        low = hn::IfThenElse(hn::Lt(value, low), value, low);
        high = hn::IfThenElse(hn::Gt(value, high), value, high);
        otherLow = hn::IfThenElse(hn::Lt(other, otherLow), other, otherLow);
        otherHigh = hn::IfThenElse(hn::Gt(other, otherHigh), other, otherHigh);
    }
    std::pair own{hn::ReduceMin(Wide(), hn::Min(low, otherLow)), hn::ReduceMax(Wide(), hn::Max(high, otherHigh))};
    for (; i < step.width; ++i) {
        const double value = step.singles[1] ? step.singles[1][i] : step.b[i];
        own = {std::min(own.first, value), std::max(own.second, value)};
    }
    const auto last = std::exchange(step.lastRange, own);
    const double least = std::min(own.first, last.first);
    const double most = std::max(own.second, last.second);
    const double slack = least <= most ? ColumnTask::slack * std::max(-least, most) : 0;
    return {std::ranges::lower_bound(step.table, least - slack) - step.table.begin(),
            std::ranges::upper_bound(step.table, most + slack) - step.table.begin()};
}

/// Every lane tries the few targets that any passes, which is faster than a search in each column.
void interpolate(ColumnStep& step)
{
    const Range passed = targetsPassed(step);
    const Range reached = passed.size() > 0 ? hull(step.filled, passed) : step.filled;
    for (Index k = reached.begin; k < reached.end; ++k)
        if (k < step.filled.begin || k >= step.filled.end)
            std::fill_n(step.out + k * step.outStride, step.width, gap);
    const double* const nextRow
        = step.out
          + (reached.begin < std::exchange(step.filled, reached).begin ? reached.begin - 1 : reached.end)
                * step.outStride;
    forEachVector(step, [step, passed, nextRow](auto tag, Index i) HWY_ATTR {
        __builtin_prefetch(nextRow + i, 1);
        const auto a = outputOf<0>(step, tag, i);
        const auto c = hn::IfThenElse(hn::IsNaN(a), a, outputOf<1>(step, tag, i));
        // After a gap the stretch has no length, so that a lone value is still found at its own level.
        const auto lastC = hn::LoadU(tag, step.lastB + i);
        const auto from = hn::IfThenElse(hn::Or(hn::IsNaN(lastC), hn::IsNaN(c)), c, lastC);
        const auto slope = hn::IfThenZeroElse(hn::Eq(c, from),
                                              hn::Div(hn::Sub(a, hn::LoadU(tag, step.lastA + i)), hn::Sub(c, from)));
        const auto slack = hn::Mul(hn::Abs(c), hn::Set(tag, ColumnTask::slack));
        const auto low = hn::Sub(hn::Min(c, from), slack);
        const auto high = hn::Add(hn::Max(c, from), slack);
        hn::StoreU(a, tag, step.lastA + i);
        hn::StoreU(c, tag, step.lastB + i);
        for (Index k = passed.begin; k < passed.end; ++k) {
            const auto target = hn::Set(tag, step.table[k]);
            storeWhere(hn::MulAdd(hn::Sub(target, c), slope, a), hn::And(hn::Le(low, target), hn::Le(target, high)),
                       tag, step.out + k * step.outStride + i);
        }
    });
}

void project(ColumnStep& step)
{
    forEachVector(step, [step](auto tag, Index i) HWY_ATTR {
        decltype(hn::Zero(tag)) rows[projectedRows];
        for (Index k = 0; k < projectedRows; ++k)
            rows[k] = hn::LoadU(tag, step.a + k * step.outStride + i);
        double* result = step.out + i;
        for (std::size_t first = 0; first < step.table.size(); first += projectedRows, result += step.outStride) {
            auto sum = hn::LoadU(tag, result);
            for (Index k = 0; k < projectedRows; ++k)
                sum = hn::MulAdd(rows[k], hn::Set(tag, step.table[first + k]), sum);
            hn::StoreU(sum, tag, result);
        }
    });
}

template <class Real>
void shift(const ColumnStep& step, Real* shifted)
{
    forEachVector(step, [step, shifted](auto tag, Index i) HWY_ATTR {
        const auto value = hn::Sub(outputOf<0>(step, tag, i), hn::LoadU(tag, step.lastA + i));
        if (step.lastB)
            hn::StoreU(hn::Add(hn::LoadU(tag, step.lastB + i), value), tag, step.lastB + i);
        if constexpr (const hn::Rebind<Real, decltype(tag)> narrow; std::is_same_v<Real, float>)
            hn::StoreU(hn::DemoteTo(narrow, value), narrow, shifted + i);
        else
            hn::StoreU(value, narrow, shifted + i);
        if (step.out)
            hn::StoreU(hn::Add(hn::LoadU(tag, step.out + i), outputOf<1>(step, tag, i)), tag, step.out + i);
    });
}

template <class Real>
void centre(Real* values, const Real* means, const Real* scales, Index count)
{
    const hn::ScalableTag<Real> tag;
    for (Index i = 0; i < count; i += static_cast<Index>(hn::Lanes(tag))) {
        const auto scale = hn::LoadU(tag, scales + i);
        const auto centred = hn::Mul(hn::Sub(hn::LoadU(tag, values + i), hn::LoadU(tag, means + i)), scale);
        hn::StoreU(hn::IfThenZeroElse(hn::Eq(scale, hn::Zero(tag)), centred), tag, values + i);
    }
}

template <class Real>
constexpr auto lanesOf = static_cast<Index>(hn::MaxLanes(hn::ScalableTag<Real>()));

/// So many columns times three vectors fill the registers.
template <class Real>
constexpr Index columnsAtOnce = std::min<Index>(lanesOf<Real>, lanes >= 8 ? 8 : 4);

/// Each round parts even lanes from odd ones.
template <Index rounds, class Tag>
HWY_INLINE void transposeSquare(Tag tag, hn::Vec<Tag>* vectors)
{
    constexpr auto half = static_cast<Index>(hn::MaxLanes(Tag())) / 2;
    hn::Vec<Tag> parted[2 * half];
#pragma GCC unroll 8
    for (Index k = 0; k < half; ++k) {
        parted[k] = hn::ConcatEven(tag, vectors[2 * k + 1], vectors[2 * k]);
        parted[half + k] = hn::ConcatOdd(tag, vectors[2 * k + 1], vectors[2 * k]);
    }
#pragma GCC unroll 16
    for (Index k = 0; k < 2 * half; ++k)
        vectors[k] = parted[k];
    if constexpr (rounds > 1)
        transposeSquare<rounds - 1>(tag, vectors);
}

template <class Real>
void transpose(const Real* columns, Index stride, Index rows, Real* panel)
{
    const hn::ScalableTag<Real> tag;
    constexpr Index side = lanesOf<Real>;
    for (Index row = 0; row < rows; row += side) {
        hn::Vec<decltype(tag)> square[side];
#pragma GCC unroll 16
        for (Index k = 0; k < side; ++k)
            square[k] = hn::Load(tag, columns + k * stride + row);
        transposeSquare<hwy::CeilLog2(side)>(tag, square);
#pragma GCC unroll 16
        for (Index k = 0; k < side; ++k)
            hn::Store(square[k], tag, panel + (row + k) * 3 * side);
    }
}

template <class Vector>
HWY_INLINE void addWidened(Vector values, double* sums)
{
    const auto add = [](auto part, double* to) HWY_ATTR { hn::Store(hn::Add(hn::Load(Wide(), to), part), Wide(), to); };
    if constexpr (std::is_same_v<hn::TFromV<Vector>, double>) {
        add(values, sums);
    } else {
        add(hn::PromoteLowerTo(Wide(), values), sums);
        add(hn::PromoteUpperTo(Wide(), values), sums + lanes);
    }
}

template <class Real, Index vectors>
void multiply(const Real* left, const Real* right, Index rows, double* sums, Index sumStride, const Real* ahead)
{
    const hn::ScalableTag<Real> tag;
    constexpr Index count = vectors * columnsAtOnce<Real>;
    hn::Vec<decltype(tag)> products[count];
#pragma GCC unroll 24
    for (auto& product : products)
        product = hn::Zero(tag);
    for (Index row = 0; row < rows * 3 * lanesOf<Real>; row += 3 * lanesOf<Real>) {
        __builtin_prefetch(ahead + row, 0, 2);
#pragma GCC unroll 24
        for (Index k = 0; k < count; ++k)
            products[k] = hn::MulAdd(hn::Load(tag, left + row + k % vectors * lanesOf<Real>),
                                     hn::Set(tag, right[row + k / vectors]), products[k]);
    }
#pragma GCC unroll 24
    for (Index k = 0; k < count; ++k)
        addWidened(products[k], sums + k / vectors * sumStride + k % vectors * lanesOf<Real>);
}

template <class Real>
MatrixOps<Real> matrixOps()
{
    return {shift<Real>,     centre<Real>,
            transpose<Real>, {multiply<Real, 1>, multiply<Real, 2>, multiply<Real, 3>},
            lanesOf<Real>,   columnsAtOnce<Real>};
}

} // namespace

ColumnOps columnOps()
{
    return {accumulate, peak, cross, interpolate, project, {matrixOps<float>(), matrixOps<double>()}};
}

} // namespace halocline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace halocline {

HWY_EXPORT(columnOps);

ColumnOps ColumnOps::best()
{
    return HWY_DYNAMIC_DISPATCH(columnOps)();
}

} // namespace halocline
#endif
