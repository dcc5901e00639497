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
HWY_INLINE void forEachVector(Index width, Visit visit)
{
    Index i = 0;
    for (; i + lanes <= width; i += lanes)
        visit(Wide(), i);
    for (; i < width; ++i)
        visit(hn::CappedTag<double, 1>(), i);
}

void accumulate(const ColumnStep& step)
{
    forEachVector(step.width, [step](auto tag, Index i) HWY_ATTR {
        const auto value = hn::LoadU(tag, step.a + i);
        const auto isGap = hn::IsNaN(value);
        const auto sum = hn::Add(hn::LoadU(tag, step.lastA + i), hn::IfThenZeroElse(isGap, value));
        hn::StoreU(sum, tag, step.lastA + i);
        hn::StoreU(hn::IfThenElseZero(isGap, hn::LoadU(tag, step.lastB + i)), tag, step.lastB + i);
        hn::StoreU(sum, tag, step.out + i);
    });
}

void peak(const ColumnStep& step)
{
    forEachVector(step.width, [step](auto tag, Index i) HWY_ATTR {
        const auto value = hn::LoadU(tag, step.a + i);
        const auto best = hn::LoadU(tag, step.lastA + i);
        const auto wins = hn::Or(hn::Gt(value, best), hn::AndNot(hn::IsNaN(value), hn::IsNaN(best)));
        hn::StoreU(hn::IfThenElse(wins, value, best), tag, step.lastA + i);
        hn::BlendedStore(hn::LoadU(tag, step.b + i), wins, tag, step.out + i);
    });
}

void cross(const ColumnStep& step)
{
    forEachVector(step.width, [step](auto tag, Index i) HWY_ATTR {
        const auto zero = hn::Zero(tag);
        const auto a = hn::LoadU(tag, step.a + i);
        const auto r = hn::LoadU(tag, step.b + i);
        const auto lastA = hn::LoadU(tag, step.lastA + i);
        const auto lastR = hn::LoadU(tag, step.lastB + i);
        const auto passes
            = hn::Or(hn::And(hn::Lt(lastA, zero), hn::Gt(a, zero)), hn::And(hn::Gt(lastA, zero), hn::Lt(a, zero)));
        const auto between = hn::MulAdd(hn::Div(lastA, hn::Sub(lastA, a)), hn::Sub(r, lastR), lastR);
        const auto isFirst = hn::And(hn::IsNaN(hn::LoadU(tag, step.out + i)), hn::Or(passes, hn::Eq(a, zero)));
        hn::BlendedStore(hn::IfThenElse(passes, between, r), isFirst, tag, step.out + i);
        hn::StoreU(a, tag, step.lastA + i);
        hn::StoreU(r, tag, step.lastB + i);
    });
}

/// The targets that any column of the strip passes between the last level and this one.
Range targetsPassed(const ColumnStep& step)
{
    auto low = hn::Set(Wide(), HUGE_VAL);
    auto high = hn::Set(Wide(), -HUGE_VAL);
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    for (const double* row : {step.b, static_cast<const double*>(step.lastB)}) {
        Index i = 0;
        for (; i + lanes <= step.width; i += lanes) {
            const auto value = hn::LoadU(Wide(), row + i);
            low = hn::IfThenElse(hn::Lt(value, low), value, low);
            high = hn::IfThenElse(hn::Gt(value, high), value, high);
        }
        for (; i < step.width; ++i) {
            least = std::min(least, row[i]);
            most = std::max(most, row[i]);
        }
    }
    least = std::min(least, hn::ReduceMin(Wide(), low));
    most = std::max(most, hn::ReduceMax(Wide(), high));
    const double slack = least <= most ? ColumnTask::slack * std::max(-least, most) : 0;
    return {std::ranges::lower_bound(step.table, least - slack) - step.table.begin(),
            std::ranges::upper_bound(step.table, most + slack) - step.table.begin()};
}

/// Every lane tries the few targets that any passes, which is faster than a search in each column.
void interpolate(const ColumnStep& step)
{
    const Range passed = targetsPassed(step);
    forEachVector(step.width, [step, passed](auto tag, Index i) HWY_ATTR {
        const auto a = hn::LoadU(tag, step.a + i);
        const auto c = hn::IfThenElse(hn::IsNaN(a), a, hn::LoadU(tag, step.b + i));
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
            hn::BlendedStore(hn::MulAdd(hn::Sub(target, c), slope, a),
                             hn::And(hn::Le(low, target), hn::Le(target, high)), tag,
                             step.out + k * step.outStride + i);
        }
    });
}

void project(const ColumnStep& step)
{
    forEachVector(step.width, [step](auto tag, Index i) HWY_ATTR {
        const auto shifted = hn::Sub(hn::LoadU(tag, step.a + i), hn::LoadU(tag, step.lastA + i));
        double* sum = step.out + i;
        for (const double factor : step.table) {
            hn::StoreU(hn::MulAdd(shifted, hn::Set(tag, factor), hn::LoadU(tag, sum)), tag, sum);
            sum += step.outStride;
        }
    });
}

void shift(const ColumnStep& step)
{
    forEachVector(step.width, [step](auto tag, Index i) HWY_ATTR {
        const auto shifted = hn::Sub(hn::LoadU(tag, step.a + i), hn::LoadU(tag, step.lastA + i));
        double* const weights = step.out + step.outStride + i;
        hn::StoreU(shifted, tag, step.out + i);
        hn::StoreU(hn::Add(hn::LoadU(tag, step.lastB + i), shifted), tag, step.lastB + i);
        hn::StoreU(hn::Add(hn::LoadU(tag, weights), hn::LoadU(tag, step.b + i)), tag, weights);
    });
}

/// As many sums as the registers hold: `tall` rows of three vectors.
void multiplyPanels(const double* left, const double* right, Index rows, double* square)
{
    constexpr Index tall = lanes >= 8 ? 8 : 4;
    for (Index column = 0; column < panelWidth; column += 3 * lanes) {
        for (Index top = 0; top < panelWidth; top += tall) {
            hn::Vec<Wide> sums[3 * tall];
            double* const corner = square + top * panelWidth + column;
#pragma GCC unroll 24
            for (Index k = 0; k < 3 * tall; ++k)
                sums[k] = hn::LoadU(Wide(), corner + k / 3 * panelWidth + k % 3 * lanes);
            for (Index at = 0; at < rows * panelWidth; at += panelWidth) {
#pragma GCC unroll 24
                for (Index k = 0; k < 3 * tall; ++k)
                    sums[k] = hn::MulAdd(hn::Set(Wide(), left[at + top + k / 3]),
                                         hn::LoadU(Wide(), right + at + column + k % 3 * lanes), sums[k]);
            }
#pragma GCC unroll 24
            for (Index k = 0; k < 3 * tall; ++k)
                hn::StoreU(sums[k], Wide(), corner + k / 3 * panelWidth + k % 3 * lanes);
        }
    }
}

} // namespace

ColumnOps columnOps()
{
    return {accumulate, peak, cross, interpolate, project, shift, multiplyPanels};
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
