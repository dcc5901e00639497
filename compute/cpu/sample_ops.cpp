#include "compute/cpu/sample_ops.h"

#include "compute/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/cpu/sample_ops.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace halocline::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Vectorised by the compiler, once for each target.
template <class In>
void addFour(const std::array<const void*, 4>& rows, Index count, const double* HWY_RESTRICT first,
             double* HWY_RESTRICT sums, double* HWY_RESTRICT squares)
{
    const std::array from{static_cast<const In*>(rows[0]), static_cast<const In*>(rows[1]),
                          static_cast<const In*>(rows[2]), static_cast<const In*>(rows[3])};
    for (Index i = 0; i < count; ++i) {
        const double a = from[0][i] - first[i];
        const double b = from[1][i] - first[i];
        const double c = from[2][i] - first[i];
        const double d = from[3][i] - first[i];
        sums[i] += (a + b) + (c + d);
        squares[i] += (a * a + b * b) + (c * c + d * d);
    }
}

template <class Tag, class In>
HWY_INLINE hn::Vec<Tag> widened(Tag tag, const In* values)
{
    if constexpr (std::is_same_v<In, float>)
        return hn::PromoteTo(tag, hn::LoadU(hn::Rebind<float, Tag>(), values));
    else
        return hn::LoadU(tag, values);
}

template <class In>
void addValid(std::span<const void* const> rows, Index count, double* first, double* counts, double* sums,
              double* squares)
{
    const auto add = [&](auto tag, Index i) HWY_ATTR {
        auto reference = hn::LoadU(tag, first + i);
        auto seen = hn::LoadU(tag, counts + i);
        auto sum = hn::LoadU(tag, sums + i);
        auto square = hn::LoadU(tag, squares + i);
        for (const void* row : rows) {
            const auto value = widened(tag, static_cast<const In*>(row) + i);
            reference = hn::IfThenElse(hn::Eq(seen, hn::Zero(tag)), value, reference);
            const auto shifted = hn::IfThenZeroElse(hn::IsNaN(value), hn::Sub(value, reference));
            seen = hn::Add(seen, hn::IfThenZeroElse(hn::IsNaN(value), hn::Set(tag, 1)));
            sum = hn::Add(sum, shifted);
            square = hn::MulAdd(shifted, shifted, square);
        }
        hn::StoreU(reference, tag, first + i);
        hn::StoreU(seen, tag, counts + i);
        hn::StoreU(sum, tag, sums + i);
        hn::StoreU(square, tag, squares + i);
    };
    const hn::ScalableTag<double> wide;
    Index i = 0;
    for (const auto lanes = static_cast<Index>(hn::Lanes(wide)); i + lanes <= count; i += lanes)
        add(wide, i);
    for (; i < count; ++i)
        add(hn::CappedTag<double, 1>(), i);
}

/// Three vectors of a panel's row. Narrower targets take the panel in several strips.
template <class Real>
struct Strip {
    using Tag = hn::CappedTag<Real, panelBytes / 3 / sizeof(Real)>;
    static constexpr Index width = panelBytes / sizeof(Real);
    static constexpr Index lanes = hn::MaxLanes(Tag());

    hn::Vec<Tag> a, b, c;

    HWY_INLINE static Strip zero() { return {hn::Zero(Tag()), hn::Zero(Tag()), hn::Zero(Tag())}; }

    HWY_INLINE static Strip load(const Real* row)
    {
        return {hn::LoadU(Tag(), row), hn::LoadU(Tag(), row + lanes), hn::LoadU(Tag(), row + 2 * lanes)};
    }
    HWY_INLINE void add(const Strip& other) { *this = {hn::Add(a, other.a), hn::Add(b, other.b), hn::Add(c, other.c)}; }

    HWY_INLINE void addScaled(const Strip& other, Real factor)
    {
        const auto scale = hn::Set(Tag(), factor);
        *this = {hn::MulAdd(other.a, scale, a), hn::MulAdd(other.b, scale, b), hn::MulAdd(other.c, scale, c)};
    }

    [[nodiscard]] HWY_INLINE Strip squared() const { return {hn::Mul(a, a), hn::Mul(b, b), hn::Mul(c, c)}; }

    HWY_INLINE void store(Real* row) const
    {
        hn::StoreU(a, Tag(), row);
        hn::StoreU(b, Tag(), row + lanes);
        hn::StoreU(c, Tag(), row + 2 * lanes);
    }
};

template <class Real>
HWY_INLINE Strip<Real> sumOfRows(const Real* panel, const int* positions, Index count)
{
    using S = Strip<Real>;
    std::array sums{S::zero(), S::zero(), S::zero(), S::zero()};
    const int* const end = positions + count;
    for (; positions + 4 <= end; positions += 4) {
        HWY_UNROLL(4)
        for (std::size_t k = 0; k < 4; ++k)
            sums[k].add(S::load(panel + positions[k] * S::width));
    }
    for (; positions < end; ++positions)
        sums[0].add(S::load(panel + *positions * S::width));
    sums[0].add(sums[1]);
    sums[2].add(sums[3]);
    sums[0].add(sums[2]);
    return sums[0];
}

void sumGroups(const float* panel, const int* positions, std::span<const int> starts, float* sums)
{
    using S = Strip<float>;
    const Index last = std::ssize(starts) - 2;
    for (Index strip = 0; strip < S::width; strip += 3 * S::lanes) {
        S rest = S::load(panel + starts.back() * S::width + strip);
        for (Index group = 0; group < last; ++group) {
            const S sum = sumOfRows(panel + strip, positions + starts[group], starts[group + 1] - starts[group]);
            sum.store(sums + group * S::width + strip);
            rest.addScaled(sum, -1);
        }
        rest.store(sums + last * S::width + strip);
    }
}

/// The share is Σ (group sum)² / size. The residuals sum to 0, which gives the last group's sum for nothing.
template <class Real>
HWY_INLINE void shareByGroups(const ScanTask& task, const int* positions, const Real* panel, Real* share)
{
    using S = Strip<Real>;
    S squares = S::zero();
    S others = S::zero();
    for (const Index size : std::span(task.groupSizes).first(task.groupSizes.size() - 1)) {
        const S sum = sumOfRows(panel, std::exchange(positions, positions + size), size);
        squares.addScaled(sum.squared(), 1 / static_cast<Real>(size));
        others.add(sum);
    }
    squares.addScaled(others.squared(), 1 / static_cast<Real>(task.groupSizes.back()));
    squares.store(share);
}

/// Up to four designs at once, so that twelve sums stay in registers.
template <class Real>
HWY_INLINE void sharesByProducts(const ScanTask& task, const Real* coefficients, Index designs, const Real* panel,
                                 Real* shares)
{
    using S = Strip<Real>;
    const Index used = std::ssize(task.samples);
    std::array<std::array<std::array<Real, 3 * S::lanes>, 4>, 2> squares{};
    for (Index row = 0; row < task.rows; ++row) {
        const auto rowOf
            = [&](Index design) { return coefficients + (std::min(design, designs - 1) * task.rows + row) * used; };
        const std::array rows{rowOf(0), rowOf(1), rowOf(2), rowOf(3)};
        std::array sums{S::zero(), S::zero(), S::zero(), S::zero()};
        for (Index position = 0; position < used; ++position) {
            const S values = S::load(panel + position * S::width);
            HWY_UNROLL(4)
            for (std::size_t k = 0; k < 4; ++k)
                sums[k].addScaled(values, rows[k][position]);
        }
        HWY_UNROLL(4)
        for (std::size_t k = 0; k < 4; ++k) {
            Real* const target = squares[row < task.nuisanceRows ? 1 : 0][k].data();
            S total = S::load(target);
            total.add(sums[k].squared());
            total.store(target);
        }
    }
    for (Index k = 0; k < designs; ++k)
        for (Index i = 0; i < 3 * S::lanes; ++i)
            shares[k * S::width + i]
                = 1 - squares[1][k][i] > static_cast<Real>(1e-9) ? squares[0][k][i] / (1 - squares[1][k][i]) : 0;
}

template <class Real>
void sharesOf(const ScanTask& task, const Real* coefficients, const Real* panel, Range range, Real* shares)
{
    using S = Strip<Real>;
    const Index used = std::ssize(task.samples);
    const Index step = task.regroupings.empty() ? 4 : 1;
    for (Index design = range.begin; design < range.end; design += step, shares += step * S::width) {
        for (Index strip = 0; strip < S::width; strip += 3 * S::lanes) {
            if (step == 1)
                shareByGroups(task, &task.regroupings[design * used], panel + strip, shares + strip);
            else
                sharesByProducts(task, coefficients + design * task.rows * used, std::min(step, range.end - design),
                                 panel + strip, shares + strip);
        }
    }
}

} // namespace

SampleOps sampleOps()
{
    return {{addFour<float>, addFour<double>},
            sharesOf<float>,
            sharesOf<double>,
            {addValid<float>, addValid<double>},
            sumGroups};
}

} // namespace halocline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace halocline {

HWY_EXPORT(sampleOps);

SampleOps SampleOps::best()
{
    return HWY_DYNAMIC_DISPATCH(sampleOps)();
}

} // namespace halocline
#endif
