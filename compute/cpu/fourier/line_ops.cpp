#include "compute/cpu/fourier/line_ops.h"

#include "compute/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/cpu/fourier/line_ops.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace halocline::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Calls `step(i, load, store)` for each vector of a row. The last one is padded with zeros.
template <class Real, class Step>
HWY_INLINE void forEachVector(Index count, Step step)
{
    const auto lanes = static_cast<Index>(hn::Lanes(hn::ScalableTag<Real>()));
    Index i = 0;
    for (; i + lanes <= count; i += lanes)
        step(i, std::true_type(), lanes);
    if (i < count)
        step(i, std::false_type(), count - i);
}

template <class Real, bool whole>
HWY_INLINE auto load(const Real* from, std::bool_constant<whole>, Index count)
{
    return whole ? hn::LoadU(hn::ScalableTag<Real>(), from) : hn::LoadN(hn::ScalableTag<Real>(), from, count);
}

HWY_INLINE void fetchRow(const RowCall& row)
{
    for (Index done = 0; done < row.count / 8 * row.aheadBytes; done += 64)
        __builtin_prefetch(row.ahead + done, 0, 2);
}

template <class Real>
double sum(const Real* values, Real reference, Index count)
{
    const hn::ScalableTag<Real> tag;
    const auto shift = hn::Set(tag, reference);
    constexpr Index block = 1024;
    double total = 0;
    for (Index first = 0; first < count; first += block) {
        std::array sums{hn::Zero(tag), hn::Zero(tag), hn::Zero(tag), hn::Zero(tag)};
        const Index end = std::min(first + block, count);
        Index i = first;
        for (const auto lanes = static_cast<Index>(hn::Lanes(tag)); i + 4 * lanes <= end;) {
            HWY_UNROLL(4)
            for (std::size_t k = 0; k < 4; ++k, i += lanes)
                sums[k] = hn::Add(sums[k], hn::Sub(hn::LoadU(tag, values + i), shift));
        }
        forEachVector<Real>(end - i, [&](Index offset, auto, Index lanes) HWY_ATTR {
            sums[0] = hn::Add(sums[0], hn::Sub(hn::LoadNOr(shift, tag, values + i + offset, lanes), shift));
        });
        total += hn::ReduceSum(tag, hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3])));
    }
    return total;
}

// The plain loops here are vectorised by the compiler, once for each target.
template <class In, class Real>
void shift(const RowCall& row, double reference, Real* HWY_RESTRICT out)
{
    using Wide = std::common_type_t<In, Real>;
    fetchRow(row);
    const In* HWY_RESTRICT in = static_cast<const In*>(row.a);
    for (Index i = 0; i < row.count; ++i)
        out[i] = static_cast<Real>(in[i] - static_cast<Wide>(reference));
}

template <class In, class Real>
void shiftEach(const RowCall& row, const double* HWY_RESTRICT references, Real* HWY_RESTRICT out)
{
    using Wide = std::common_type_t<In, Real>;
    fetchRow(row);
    const In* HWY_RESTRICT in = static_cast<const In*>(row.a);
    for (Index i = 0; i < row.count; ++i)
        out[i] = static_cast<Real>(in[i] - static_cast<Wide>(references[i]));
}

template <class In, class Real>
void shiftRows(const RowCall& first, Index inBytes, Index rows, const double* references, Real* HWY_RESTRICT out,
               Index outStride)
{
    using Wide = std::common_type_t<In, Real>;
    const Index count = first.count;
    const std::vector<Wide> converted(references, references + count);
    const Wide* HWY_RESTRICT own = converted.data();
    for (const char* row = static_cast<const char*>(first.a); rows > 0; --rows, row += inBytes, out += outStride) {
        const In* HWY_RESTRICT in = reinterpret_cast<const In*>(row);
        for (Index i = 0; i < count; ++i)
            out[i] = static_cast<Real>(in[i] - own[i]);
    }
}

#if HWY_TARGET != HWY_SCALAR
/// As many rows as a vector has lanes, by as many columns as 16 bytes hold. Shuffles are cheap only within 16 bytes, so
/// a wider vector takes the later rows in its upper half.
template <class Tag, class Real>
HWY_INLINE void transposeBlock(Tag tag, const Real* in, Index inStride, Real* out, Index outStride)
{
    constexpr Index side = 16 / sizeof(Real);
    const auto at = [&](Index row) HWY_ATTR {
        const hn::Full128<Real> half;
        if constexpr (hn::MaxLanes(Tag()) == side)
            return hn::LoadU(tag, in + row * inStride);
        else
            return hn::Combine(tag, hn::LoadU(half, in + (row + side) * inStride),
                               hn::LoadU(half, in + row * inStride));
    };
    const auto put = [&](Index column, auto first, auto second) HWY_ATTR {
        const hn::Repartition<double, Tag> wide;
        const auto a = hn::BitCast(wide, first);
        const auto b = hn::BitCast(wide, second);
        hn::StoreU(hn::BitCast(tag, hn::InterleaveLower(wide, a, b)), tag, out + column * outStride);
        hn::StoreU(hn::BitCast(tag, hn::InterleaveUpper(wide, a, b)), tag, out + (column + 1) * outStride);
    };
    if constexpr (side == 2) {
        put(0, at(0), at(1));
    } else {
        const std::array rows{at(0), at(1), at(2), at(3)};
        put(0, hn::InterleaveLower(tag, rows[0], rows[1]), hn::InterleaveLower(tag, rows[2], rows[3]));
        put(2, hn::InterleaveUpper(tag, rows[0], rows[1]), hn::InterleaveUpper(tag, rows[2], rows[3]));
    }
}
#endif

template <class Real>
void transpose(const Real* HWY_RESTRICT in, Index rows, Index columns, Index inStride, Real* HWY_RESTRICT out,
               Index outStride)
{
    constexpr Index side = 16 / sizeof(Real);
    constexpr hn::CappedTag<Real, 2 * side> tag;
    constexpr Index lanes = hn::MaxLanes(tag);
    const Index wholeRows = lanes < side ? 0 : rows / lanes * lanes;
    const Index wholeColumns = columns / side * side;
#if HWY_TARGET != HWY_SCALAR
    for (Index column = 0; column < wholeColumns; column += side)
        for (Index row = 0; row < wholeRows; row += lanes)
            transposeBlock(tag, in + row * inStride + column, inStride, out + column * outStride + row, outStride);
#endif
    for (Index column = wholeRows == rows ? wholeColumns : 0; column < columns; ++column)
        for (Index row = column < wholeColumns ? wholeRows : 0; row < rows; ++row)
            out[column * outStride + row] = in[row * inStride + column];
}

template <bool sloped, class Real>
double shapePair(RowShape<Real> a, RowShape<Real> b, const Real* window, Index count, std::complex<Real>* out)
{
    const hn::ScalableTag<Real> tag;
    constexpr Index block = 1024;
    double energy = 0;
    for (Index first = 0; first < count; first += block) {
        std::array squares{hn::Zero(tag), hn::Zero(tag)};
        forEachVector<Real>(std::min(block, count - first), [&](Index offset, auto whole, Index lanes) HWY_ATTR {
            const Index i = first + offset;
            const auto weights = load(window + i, whole, lanes);
            const auto shaped = [&](const RowShape<Real>& row) HWY_ATTR {
                const auto level = hn::Set(tag, row.level);
                const auto trend = sloped ? hn::MulAdd(hn::Iota(tag, i), hn::Set(tag, row.slope), level) : level;
                const auto shifted = hn::Sub(load(row.values + i, whole, lanes), hn::Set(tag, row.reference));
                return hn::Mul(hn::Sub(shifted, trend), hn::Mul(weights, hn::Set(tag, row.scale)));
            };
            const auto x = shaped(a);
            const auto y = shaped(b);
            squares = {hn::MulAdd(x, x, squares[0]), hn::MulAdd(y, y, squares[1])};
            // Buffers have room for a whole last vector.
            hn::StoreInterleaved2(x, y, tag, reinterpret_cast<Real*>(out + i));
        });
        energy += hn::ReduceSum(tag, hn::Add(squares[0], squares[1]));
    }
    return energy;
}

template <class Real>
double pair(RowShape<Real> a, RowShape<Real> b, const Real* window, Index count, std::complex<Real>* out)
{
    return (a.slope != 0 || b.slope != 0 ? shapePair<true, Real> : shapePair<false, Real>)(a, b, window, count, out);
}

template <class Real>
LineOps<Real> lineOps()
{
    return {{shift<float, Real>, shift<double, Real>},
            {shiftEach<float, Real>, shiftEach<double, Real>},
            {shiftRows<float, Real>, shiftRows<double, Real>},
            sum<Real>,
            transpose<Real>,
            pair<Real>};
}

} // namespace

} // namespace halocline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace halocline {

template <class Real>
LineOps<Real> LineOps<Real>::best()
{
    HWY_EXPORT_T(choices, lineOps<Real>);
    return HWY_DYNAMIC_DISPATCH_T(choices)();
}

template struct LineOps<float>;
template struct LineOps<double>;

} // namespace halocline
#endif
