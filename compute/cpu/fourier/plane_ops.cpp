#include "compute/cpu/fourier/plane_ops.h"

#include "compute/cpu/targets.h"

#include <algorithm>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/cpu/fourier/plane_ops.cpp"
#include <hwy/foreach_target.h>

#include "compute/cpu/fourier/registers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace halocline::HWY_NAMESPACE {
namespace {

using namespace registers;

/// The numbers of a RowShape, with a row in each lane. A lane past the last row reads the first, and has a scale of 0.
template <class Real>
struct RowsInLanes {
    std::array<const Real*, Bundle<Real>::realLines> values{};
    Bundle<Real> reference{}, level{}, slope{}, scale{};

    explicit RowsInLanes(std::span<const RowShape<Real>> rows)
    {
        values.fill(rows[0].values);
        for (Index lane = 0; const RowShape<Real>& row : rows) {
            values[lane] = row.values;
            reference.reals()[lane] = row.reference;
            level.reals()[lane] = row.level;
            slope.reals()[lane] = row.slope;
            scale.reals()[lane++] = row.scale;
        }
    }
};

/// A square's width of one row, and where a register has room, of the row that is a square further down.
template <class Real, int... lane>
HWY_INLINE void loadRow(const Real* const* rows, Index column, Part<Real>& out, std::integer_sequence<int, lane...>)
{
    using Unaligned __attribute__((vector_size(32), aligned(sizeof(Real)), may_alias)) = Real;
    const Lanes<Real> upper = *reinterpret_cast<const Unaligned*>(rows[0] + column);
    const Lanes<Real> lower = *reinterpret_cast<const Unaligned*>(rows[parts == 1 ? laneCount<Real> : 0] + column);
    out = __builtin_shufflevector(upper, lower, lane...);
}

/// Sums are taken in runs of this length, which bounds their rounding.
constexpr Index shapedRun = 64;

/// Shapes the lanes that one register holds, column by column.
template <class Real>
struct PartShaper {
    Part<Real> reference, level, slope, scale;
    Part<Real> position{}, energy{}, plain{}, overlap{};

    HWY_INLINE void shape(const Part<Real>& value, Real window, Part<Real>& out)
    {
        const Part<Real> weight = scale * window;
        const Part<Real> shaped = (value - reference - (level + slope * position)) * weight;
        plain += value - reference;
        energy += shaped * shaped;
        overlap += shaped * weight;
        position += 1;
        out = shaped;
    }

    HWY_INLINE void endRun(std::array<Bundle<Real>, 3>& sums, int part)
    {
        partOf(sums[0], part) += energy;
        partOf(sums[1], part) += plain;
        partOf(sums[2], part) += overlap;
        energy = plain = overlap = Part<Real>{};
    }
};

template <class Real>
HWY_INLINE void shapePart(const RowsInLanes<Real>& rows, int part, std::span<const Real> window, Bundle<Real>* out,
                          std::array<Bundle<Real>, 3>& sums, Lookahead& ahead)
{
    constexpr Index side = laneCount<Real>;
    const Real* const* const values = &rows.values[part * side];
    PartShaper<Real> shaper{partOf(rows.reference, part), partOf(rows.level, part), partOf(rows.slope, part),
                            partOf(rows.scale, part)};
    Index column = 0;
    for (; column + side <= std::ssize(window); column += side) {
        ahead.step<side / parts + 1>();
        Part<Real> square[side];
#pragma GCC unroll 8
        for (Index row = 0; row < side; ++row)
            loadRow(values + row, column, square[row], EachOfPart<Real>());
        transposeSquares(square);
#pragma GCC unroll 8
        for (Index i = 0; i < side; ++i)
            shaper.shape(square[i], window[column + i], partOf(out[column + i], part));
        if (column % shapedRun == 0)
            shaper.endRun(sums, part);
    }
    for (; column < std::ssize(window); ++column) {
        for (int lane = 0; lane < partLanes<Real>; ++lane)
            out[column].reals()[part * side + lane] = values[lane][column];
        shaper.shape(partOf(out[column], part), window[column], partOf(out[column], part));
    }
    shaper.endRun(sums, part);
}

template <class Real>
ShapedSums shapeRows(std::span<const RowShape<Real>> rows, std::span<const Real> window, Bundle<Real>* out,
                     Lookahead ahead)
{
    const RowsInLanes<Real> inLanes(rows);
    std::array<Bundle<Real>, 3> sums{};
    for (int part = 0; part < parts; ++part)
        shapePart(inLanes, part, window, out, sums, ahead);
    const auto total
        = [&](const Bundle<Real>& sum) { return std::accumulate(sum.reals(), sum.reals() + rows.size(), 0.0); };
    return {total(sums[0]), total(sums[1]), total(sums[2])};
}

/// Turns a bundle for each bin into a bundle for each row.
template <class Real>
HWY_INLINE void storeByRows(const std::array<Held<Real>, laneCount<Real>>& bins, Bundle<Real>* out)
{
#pragma GCC unroll 2
    for (int part = 0; part < parts; ++part) {
        Part<Real> square[laneCount<Real>];
#pragma GCC unroll 8
        for (Index lane = 0; lane < laneCount<Real>; ++lane)
            square[lane] = part == 0 ? bins[lane].first : bins[lane].second;
        transposeSquares(square);
#pragma GCC unroll 8
        for (Index row = 0; row < laneCount<Real>; ++row)
            partOf(out[row], part) = square[row];
    }
}

template <class Real>
void separateAcross(const Bundle<Real>* bundles, std::span<const int> places, Bundle<Real>* out, Index stride)
{
    constexpr Index lanes = laneCount<Real>;
    const Index length = std::ssize(places);
    for (Index first = 0; first <= length / 2; first += lanes, out += stride) {
        std::array<Held<Real>, lanes> ofRealParts;
        std::array<Held<Real>, lanes> ofImaginaryParts;
#pragma GCC unroll 8
        for (Index lane = 0; lane < lanes; ++lane) {
            const Index bin = std::min(first + lane, length / 2);
            const auto own = Held<Real>::of(bundles[places[bin]]);
            const auto mirror = Held<Real>::of(bundles[places[bin == 0 ? 0 : length - bin]]).conjugate();
            ofRealParts[lane] = own + mirror;
            ofImaginaryParts[lane] = (own - mirror).timesMinusI();
        }
        storeByRows<Real>(ofRealParts, out);
        storeByRows<Real>(ofImaginaryParts, out + lanes);
    }
}

template <class Real>
PlaneOps<Real> planeOps()
{
    return {shapeRows<Real>, separateAcross<Real>};
}

} // namespace
} // namespace halocline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace halocline {

template <class Real>
PlaneOps<Real> PlaneOps<Real>::best()
{
    HWY_EXPORT_T(choices, planeOps<Real>);
    return HWY_DYNAMIC_DISPATCH_T(choices)();
}

template struct PlaneOps<float>;
template struct PlaneOps<double>;

} // namespace halocline
#endif
