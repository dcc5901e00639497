#include "compute/cpu/samples/sample_ops.h"

#include "compute/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/cpu/samples/sample_ops.cpp"
#include <hwy/foreach_target.h>

#include <algorithm>
#include <cstring>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace halocline::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class Tag, class In>
HWY_INLINE hn::Vec<Tag> widened(Tag tag, const In* values)
{
    if constexpr (std::is_same_v<In, float>)
        return hn::PromoteTo(tag, hn::LoadU(hn::Rebind<float, Tag>(), values));
    else
        return hn::LoadU(tag, values);
}

template <class In>
void addFour(const FourRows& rows, const FourRows& next, Index count, const double* first, double* sums,
             double* squares, double* lacksZero)
{
    const auto add = [=](auto tag, Index i) HWY_ATTR {
        const auto load = [&](std::size_t row) HWY_ATTR { return widened(tag, static_cast<const In*>(rows[row]) + i); };
        const std::array values{load(0), load(1), load(2), load(3)};
        const auto isZero = [&](std::size_t row) HWY_ATTR { return hn::Eq(values[row], hn::Zero(tag)); };
        if (const auto any = hn::Or(hn::Or(isZero(0), isZero(1)), hn::Or(isZero(2), isZero(3)));
            !hn::AllFalse(tag, any))
            hn::StoreU(hn::IfThenZeroElse(any, hn::LoadU(tag, lacksZero + i)), tag, lacksZero + i);
        const auto reference = hn::LoadU(tag, first + i);
        const auto a = hn::Sub(values[0], reference);
        const auto b = hn::Sub(values[1], reference);
        const auto c = hn::Sub(values[2], reference);
        const auto d = hn::Sub(values[3], reference);
        const auto square = hn::Add(hn::MulAdd(a, a, hn::Mul(b, b)), hn::MulAdd(c, c, hn::Mul(d, d)));
        hn::StoreU(hn::Add(hn::LoadU(tag, sums + i), hn::Add(hn::Add(a, b), hn::Add(c, d))), tag, sums + i);
        hn::StoreU(hn::Add(hn::LoadU(tag, squares + i), square), tag, squares + i);
    };
    const hn::ScalableTag<double> wide;
    constexpr Index line = 64 / sizeof(In);
    Index i = 0;
    for (const FourRows ahead = next; i + line <= count; i += line) {
        for (const void* row : ahead)
            __builtin_prefetch(static_cast<const In*>(row) + i, 0, 2);
        for (Index lane = 0; lane < line; lane += static_cast<Index>(hn::Lanes(wide)))
            add(wide, i + lane);
    }
    for (; i < count; ++i)
        add(hn::CappedTag<double, 1>(), i);
}

template <class In>
void addValid(std::span<const void* const> rows, Index count, double* first, double* counts, double* sums,
              double* squares, double* lacksZero)
{
    const auto add = [&](auto tag, Index i) HWY_ATTR {
        auto reference = hn::LoadU(tag, first + i);
        auto seen = hn::LoadU(tag, counts + i);
        auto sum = hn::LoadU(tag, sums + i);
        auto square = hn::LoadU(tag, squares + i);
        auto nonzero = hn::LoadU(tag, lacksZero + i);
        for (const void* row : rows) {
            const auto value = widened(tag, static_cast<const In*>(row) + i);
            reference = hn::IfThenElse(hn::Eq(seen, hn::Zero(tag)), value, reference);
            const auto shifted = hn::IfThenZeroElse(hn::IsNaN(value), hn::Sub(value, reference));
            seen = hn::Add(seen, hn::IfThenZeroElse(hn::IsNaN(value), hn::Set(tag, 1)));
            nonzero = hn::IfThenZeroElse(hn::Eq(value, hn::Zero(tag)), nonzero);
            sum = hn::Add(sum, shifted);
            square = hn::MulAdd(shifted, shifted, square);
        }
        hn::StoreU(nonzero, tag, lacksZero + i);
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
template <class Real, Index bytes = panelBytes>
struct Strip {
    using Tag = hn::CappedTag<Real, bytes / 3 / sizeof(Real)>;
    static constexpr Index width = bytes / sizeof(Real);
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
    const auto row = [&](Index k) HWY_ATTR { return S::load(panel + positions[k] * S::width); };
    S sum = count % 2 == 1 ? row(0) : S::zero();
    // Each addition to the sum waits for the one before, so it takes two rows.
    HWY_UNROLL(2)
    for (Index k = count % 2; k < count; k += 2) {
        S both = row(k);
        both.add(row(k + 1));
        sum.add(both);
    }
    return sum;
}

/// Four designs at once, so that twelve sums stay in registers.
void products(const PanelDesigns<double>& designs, Index count, Range samples, const double* panel, double* out)
{
    using S = Strip<double>;
    for (Index first = 0; first < count; first += 4) {
        const auto placeOf = [&](Index k) { return std::min(first + k, count - 1) * designs.rows; };
        const auto rowOf = [&](Index k) { return designs.coefficients + placeOf(k) * designs.samples; };
        const std::array four{rowOf(0), rowOf(1), rowOf(2), rowOf(3)};
        for (Index strip = 0; strip < S::width; strip += 3 * S::lanes) {
            std::array sums{S::zero(), S::zero(), S::zero(), S::zero()};
            for (Index position = samples.begin; position < samples.end; ++position) {
                const S values = S::load(panel + strip + position * S::width);
                HWY_UNROLL(4)
                for (std::size_t k = 0; k < 4; ++k)
                    sums[k].addScaled(values, four[k][position]);
            }
            HWY_UNROLL(4)
            for (Index k = 0; k < 4; ++k)
                sums[k].store(out + placeOf(k) * S::width + strip);
        }
    }
}

/// The effect is Σ (group sum)² / size. The residuals sum to 0, which gives the last group's sum for nothing.
template <class Real>
HWY_INLINE void squaresByGroups(std::span<const Index> sizes, const int* positions, const Real* panel, Real* effect)
{
    using S = Strip<Real>;
    S squares = S::zero();
    S others = S::zero();
    for (const Index size : sizes.first(sizes.size() - 1)) {
        const S sum = sumOfRows(panel, std::exchange(positions, positions + size), size);
        squares.addScaled(sum.squared(), 1 / static_cast<Real>(size));
        others.add(sum);
    }
    squares.addScaled(others.squared(), 1 / static_cast<Real>(sizes.back()));
    squares.store(effect);
}

/// Up to four designs at once, so that twelve sums stay in registers.
template <class Real>
HWY_INLINE void squaresByProducts(const PanelDesigns<Real>& designs, Range some, const Real* panel, Index strip,
                                  PanelSquares<Real>* out)
{
    using S = Strip<Real>;
    const Index used = designs.samples;
    for (Index row = 0; row < designs.rows; ++row) {
        const auto rowOf = [&](Index k) {
            return designs.coefficients + (std::min(some.begin + k, some.end - 1) * designs.rows + row) * used;
        };
        const std::array rows{rowOf(0), rowOf(1), rowOf(2), rowOf(3)};
        std::array sums{S::zero(), S::zero(), S::zero(), S::zero()};
        for (Index position = 0; position < used; ++position) {
            const S values = S::load(panel + strip + position * S::width);
            HWY_UNROLL(4)
            for (std::size_t k = 0; k < 4; ++k)
                sums[k].addScaled(values, rows[k][position]);
        }
        HWY_UNROLL(4)
        for (Index k = 0; k < 4; ++k) {
            if (k >= some.size())
                break;
            Real* const target = &(row < designs.nuisanceRows ? out[k].nuisance : out[k].effect)[strip];
            S total = S::load(target);
            total.add(sums[k].squared());
            total.store(target);
        }
    }
}

template <class Real>
void squaresOf(const PanelDesigns<Real>& designs, const Real* panel, Range range, PanelSquares<Real>* out)
{
    using S = Strip<Real>;
    const Index step = designs.groupSizes.empty() ? 4 : 1;
    if (step > 1)
        std::fill_n(out, range.size(), PanelSquares<Real>());
    for (Index design = range.begin; design < range.end; design += step, out += step) {
        for (Index strip = 0; strip < S::width; strip += 3 * S::lanes) {
            if (step == 1)
                squaresByGroups(designs.groupSizes, designs.regroupings + design * designs.samples, panel + strip,
                                &out->effect[strip]);
            else
                squaresByProducts(designs, {design, std::min(design + step, range.end)}, panel, strip, out);
        }
    }
}

using Shorts = Strip<std::int16_t>;
using Ints = Strip<std::int32_t>;
using Floats = Strip<float>;

/// Adds the squares of two vectors, lane by lane but in another order of lanes.
HWY_INLINE void addSquares(hn::Vec<Shorts::Tag> x, hn::Vec<Shorts::Tag> y, hn::Vec<Ints::Tag>& low,
                           hn::Vec<Ints::Tag>& high)
{
    const auto lower = hn::InterleaveLower(Shorts::Tag(), x, y);
    const auto upper = hn::InterleaveUpper(Shorts::Tag(), x, y);
    low = hn::Add(low, hn::WidenMulPairwiseAdd(Ints::Tag(), lower, lower));
    high = hn::Add(high, hn::WidenMulPairwiseAdd(Ints::Tag(), upper, upper));
}

HWY_INLINE Shorts timesFraction(const Shorts& sums, std::int16_t fraction)
{
    const auto factor = hn::Set(Shorts::Tag(), fraction);
    return {hn::MulFixedPoint15(sums.a, factor), hn::MulFixedPoint15(sums.b, factor),
            hn::MulFixedPoint15(sums.c, factor)};
}

HWY_INLINE void storeScaled(const Ints& sums, float factor, float* out)
{
    const auto scaled = [&](auto ints) HWY_ATTR {
        return hn::Mul(hn::ConvertTo(Floats::Tag(), ints), hn::Set(Floats::Tag(), factor));
    };
    Floats{scaled(sums.a), scaled(sums.b), scaled(sums.c)}.store(out);
}

/// Sums of shorts may wrap on the way, and still end right. Each is scaled to the size of the smallest group, so that
/// the sum of their squares fits 31 bits.
void squaresOfShorts(const PanelDesigns<float>& designs, const std::int16_t* panel, Range range,
                     PanelSquares<float, panelWidth<std::int16_t>>* out)
{
    const std::span<const Index> sizes = designs.groupSizes;
    const float perSample = 1 / static_cast<float>(std::ranges::min(sizes));
    for (Index design = range.begin; design < range.end; ++design, ++out) {
        for (Index strip = 0; strip < Shorts::width; strip += 3 * Shorts::lanes) {
            const int* positions = designs.regroupings + design * designs.samples;
            Shorts rest = Shorts::load(panel + strip + designs.samples * Shorts::width);
            const auto next = [&](std::size_t group) HWY_ATTR {
                if (group + 1 >= sizes.size())
                    return group < sizes.size() ? timesFraction(rest, designs.groupFractions[group]) : Shorts::zero();
                const Shorts sum
                    = sumOfRows(panel + strip, std::exchange(positions, positions + sizes[group]), sizes[group]);
                rest = {hn::Sub(rest.a, sum.a), hn::Sub(rest.b, sum.b), hn::Sub(rest.c, sum.c)};
                return timesFraction(sum, designs.groupFractions[group]);
            };
            Ints low = Ints::zero();
            Ints high = Ints::zero();
            for (std::size_t group = 0; group < sizes.size(); group += 2) {
                const Shorts x = next(group);
                const Shorts y = next(group + 1);
                addSquares(x.a, y.a, low.a, high.a);
                addSquares(x.b, y.b, low.b, high.b);
                addSquares(x.c, y.c, low.c, high.c);
            }
            storeScaled(low, perSample, &out->effect[strip]);
            storeScaled(high, perSample, &out->effect[strip + 3 * Ints::lanes]);
        }
    }
}

using WideShorts = Strip<std::int16_t, screenBytes>;
using WideInts = Strip<std::int32_t, screenBytes>;
using WideFloats = Strip<float, screenBytes>;

/// The products of a strip of voxels with one row of each of two designs, in units of 2⁻³⁰.
HWY_INLINE std::array<WideInts, screenedAtOnce> roughProducts(const std::int16_t* panel, const std::int16_t* row,
                                                              Index designStride, Range pairs)
{
    std::array sums{WideInts::zero(), WideInts::zero()};
    for (Index pair = pairs.begin; pair < pairs.end; ++pair) {
        const WideShorts values = WideShorts::load(panel + pair * WideShorts::width);
        HWY_UNROLL(2)
        for (Index k = 0; k < screenedAtOnce; ++k) {
            std::int32_t both = 0;
            std::memcpy(&both, row + k * designStride + 2 * pair, sizeof both);
            const auto factors = hn::BitCast(WideShorts::Tag(), hn::Set(WideInts::Tag(), both));
            sums[k].add({hn::WidenMulPairwiseAdd(WideInts::Tag(), values.a, factors),
                         hn::WidenMulPairwiseAdd(WideInts::Tag(), values.b, factors),
                         hn::WidenMulPairwiseAdd(WideInts::Tag(), values.c, factors)});
        }
    }
    return sums;
}

void addScreened(const ScreenPanel& panel, const std::int16_t* designs, Index designStride, const float* bars,
                 ScreenRow* margins)
{
    const WideFloats::Tag tag;
    for (const ScreenPanel::Term& term : panel.terms) {
        for (Index strip = 0; strip < WideFloats::width; strip += 3 * WideFloats::lanes) {
            const auto sums = roughProducts(&panel.pairs[2 * strip], designs + term.start, designStride, term.pairs);
            HWY_UNROLL(2)
            for (Index k = 0; k < screenedAtOnce; ++k) {
                const auto add = [&](auto sum, Index i) HWY_ATTR {
                    const auto size = hn::MulAdd(hn::ConvertTo(tag, hn::Abs(sum)), hn::Set(tag, 0x1p-30F),
                                                 hn::Set(tag, panel.tolerance));
                    const auto weight = hn::MulAdd(hn::Set(tag, bars[k]), hn::LoadU(tag, &term.perBar[i]),
                                                   hn::LoadU(tag, &term.weight[i]));
                    hn::StoreU(hn::MulAdd(hn::Mul(size, size), weight, hn::LoadU(tag, &margins[k][i])), tag,
                               &margins[k][i]);
                };
                add(sums[k].a, strip);
                add(sums[k].b, strip + WideFloats::lanes);
                add(sums[k].c, strip + 2 * WideFloats::lanes);
            }
        }
    }
}

} // namespace

SampleOps sampleOps()
{
    return {{addFour<float>, addFour<double>},   squaresOf<float>, squaresOf<double>, squaresOfShorts,
            {addValid<float>, addValid<double>}, products,         addScreened};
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
