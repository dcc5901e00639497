#include "compute/cpu/rows/row_folds.h"

#include "compute/cpu/aligned.h"
#include "compute/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/cpu/rows/row_folds.cpp"
#include <hwy/foreach_target.h>

#include "compute/cpu/rows/row_readers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace halocline::HWY_NAMESPACE {
namespace {

using namespace readers;

template <Reduction reduction>
struct Fold {
    HWY_INLINE Vec operator()(Vec a, Vec b, Vec total) const
    {
        if constexpr (reduction == Reduction::Sum)
            return hn::MulAdd(a, b, total);
        else
            return hn::IfThenElse(reduction == Reduction::Min ? hn::Lt(a, total) : hn::Gt(a, total), a, total);
    }
};

struct ValidSum {
    HWY_INLINE Vec operator()(Vec a, Vec b, Vec total) const
    {
        return hn::Add(total, hn::IfThenZeroElse(hn::IsNaN(b), a));
    }
};

template <class Step, class A, class B>
void foldElementwise(const RowCall& call)
{
    mapRow(call, A(call.a), B(call.b), Doubles(call.out), Step());
}

/// Four independent totals hide the latency of addition.
template <class Step, class A, class B>
void foldAcross(const RowCall& call)
{
    const A a(call.a);
    const B b(call.b);
    const Step fold;
    const auto lanes = static_cast<Index>(hn::Lanes(tag));
    const char* ahead = call.ahead;
    const Vec before = hn::LoadU(tag, call.out);
    Vec t0 = std::is_same_v<Step, Fold<Reduction::Min>> || std::is_same_v<Step, Fold<Reduction::Max>> ? before
                                                                                                      : hn::Zero(tag);
    Vec t1 = t0;
    Vec t2 = t0;
    Vec t3 = t0;
    Index i = 0;
    for (; i + 4 * lanes <= call.count; i += 4 * lanes) {
        fetchAhead(ahead, call.aheadBytes);
        t0 = fold(a.at(i), b.at(i), t0);
        t1 = fold(a.at(i + lanes), b.at(i + lanes), t1);
        t2 = fold(a.at(i + 2 * lanes), b.at(i + 2 * lanes), t2);
        t3 = fold(a.at(i + 3 * lanes), b.at(i + 3 * lanes), t3);
    }
    for (; i + lanes <= call.count; i += lanes)
        t0 = fold(a.at(i), b.at(i), t0);
    if (const Index rest = call.count - i; rest > 0)
        t1 = hn::IfThenElse(hn::FirstN(tag, rest), fold(a.last(i, rest), b.last(i, rest), t1), t1);
    const Vec one = Absent::at(0);
    hn::StoreU(fold(fold(fold(t0, one, t1), one, fold(t2, one, t3)), one, before), tag, call.out);
}

template <std::size_t count>
HWY_INLINE void addToTotals(double* totals, const std::array<Vec, count>& parts, Index stride = maxLanes)
{
    HWY_UNROLL(12)
    for (std::size_t k = 0; k < count; ++k)
        hn::StoreU(hn::Add(hn::LoadU(tag, totals + k * stride), parts[k]), tag, totals + k * stride);
}

template <std::size_t rows>
struct MomentTotals {
    std::array<Vec, rows*(rows + 5) / 2> totals{};

    HWY_INLINE void add(std::array<Vec, rows> values, const std::array<Vec, rows>& references)
    {
        std::size_t next = 0;
        HWY_UNROLL(3)
        for (std::size_t i = 0; i < rows; ++i) {
            totals[next] = hn::Add(totals[next], values[i]);
            values[i] = hn::Sub(values[i], references[i]);
            totals[next + 1] = hn::Add(totals[next + 1], values[i]);
            next += 2;
            HWY_UNROLL(3)
            for (std::size_t j = 0; j <= i; ++j, ++next)
                totals[next] = hn::MulAdd(values[j], values[i], totals[next]);
        }
    }
};

template <class... Rows, std::size_t... row>
HWY_INLINE void sumMoments(const RowCall& call, std::index_sequence<row...>)
{
    // A row is read once for all its totals, so there is no other call to do its fetching.
    constexpr Index bytesAhead = 1024;
    const std::tuple rows{Rows(std::array{call.a, call.b, call.c}[row])...};
    const std::array references{Uniform(std::array{call.d, call.s, call.t}[row]).at(0)...};
    const auto lanes = static_cast<Index>(hn::Lanes(tag));
    // The few totals of a single row would wait for each other.
    std::array<MomentTotals<sizeof...(Rows)>, sizeof...(Rows) == 1 ? 2 : 1> sums;
    Index i = 0;
    for (; i + 2 * lanes <= call.count; i += 2 * lanes) {
        (__builtin_prefetch(reinterpret_cast<const char*>(std::get<row>(rows).data + i) + bytesAhead, 0, 3), ...);
        sums.front().add({std::get<row>(rows).at(i)...}, references);
        sums.back().add({std::get<row>(rows).at(i + lanes)...}, references);
    }
    for (; i < call.count; i += lanes) {
        const Index rest = std::min(lanes, call.count - i);
        sums[0].add({std::get<row>(rows).last(i, rest)...},
                    {hn::IfThenElseZero(hn::FirstN(tag, rest), references[row])...});
    }
    for (const auto& part : sums)
        addToTotals(call.out, part.totals);
}

template <class... Rows>
void moments(const RowCall& call)
{
    sumMoments<Rows...>(call, std::index_sequence_for<Rows...>());
}

/// The totals of a vector of columns stay in registers down all the rows of a run.
template <class... Rows, std::size_t... row, class Read>
HWY_INLINE void sumColumns(const RowCall& call, const RowRun& run, Index i, Read read, std::index_sequence<row...>)
{
    const std::array references{read(Doubles(std::array{call.d, call.s, call.t}[row]))...};
    std::array data{static_cast<const char*>(std::array{call.a, call.b, call.c}[row])...};
    MomentTotals<sizeof...(Rows)> sums;
    for (Index left = run.rows; left > 0; --left) {
        (__builtin_prefetch(reinterpret_cast<const char*>(Rows(data[row]).data + i) + run.rows * run.strides[row], 0,
                            2),
         ...);
        sums.add({read(Rows(data[row]))...}, references);
        ((data[row] += run.strides[row]), ...);
    }
    addToTotals(call.out + i, sums.totals, paddedLength(call.count));
}

template <class... Rows>
void columnMoments(const RowCall& given)
{
    const RowCall call = given;
    const RowRun run = call.run ? *call.run : RowRun();
    const auto lanes = static_cast<Index>(hn::Lanes(tag));
    Index i = 0;
    for (; i + lanes <= call.count; i += lanes)
        sumColumns<Rows...>(
            call, run, i, [i](auto values) HWY_ATTR { return values.at(i); }, std::index_sequence_for<Rows...>());
    if (const Index rest = call.count - i; rest > 0)
        sumColumns<Rows...>(
            call, run, i, [=](auto values) HWY_ATTR { return values.last(i, rest); },
            std::index_sequence_for<Rows...>());
}

struct ValidTotals {
    Vec count, a, b, product;

    template <bool alone>
    HWY_INLINE void add(Vec first, Vec second, hn::Mask<Tag> kept)
    {
        const Vec both = hn::Mul(first, alone ? first : second);
        const auto valid = hn::AndNot(hn::IsNaN(both), kept);
        count = hn::Add(count, hn::IfThenElseZero(valid, hn::Set(tag, 1)));
        a = hn::Add(a, hn::IfThenElseZero(valid, first));
        b = alone ? b : hn::Add(b, hn::IfThenElseZero(valid, second));
        product = hn::Add(product, hn::IfThenElseZero(valid, both));
    }
};

template <class A, class B, class Keep, bool keepsZeros = false>
void validMoments(const RowCall& call)
{
    constexpr bool alone = std::is_same_v<B, Absent>;
    const A a(call.a);
    const B b(call.b);
    const Keep keep(call.c);
    const Vec shiftA = call.d ? Uniform(call.d).at(0) : hn::Zero(tag);
    const Vec shiftB = call.s ? Uniform(call.s).at(0) : hn::Zero(tag);
    const auto isKept = [](Vec value) HWY_ATTR {
        if constexpr (keepsZeros)
            return hn::Not(hn::IsNaN(value));
        return std::is_same_v<Keep, Absent> ? hn::SetMask(tag, true) : hn::Gt(hn::Abs(value), hn::Zero(tag));
    };
    const auto lanes = static_cast<Index>(hn::Lanes(tag));
    const char* ahead = call.ahead;
    std::array<ValidTotals, 2> sums{};
    Index i = 0;
    for (; i + 4 * lanes <= call.count; i += 4 * lanes) {
        fetchAhead(ahead, call.aheadBytes);
        HWY_UNROLL(4)
        for (Index k = 0; k < 4; ++k)
            sums[k % 2].add<alone>(hn::Sub(a.at(i + k * lanes), shiftA), hn::Sub(b.at(i + k * lanes), shiftB),
                                   isKept(keep.at(i + k * lanes)));
    }
    for (; i < call.count; i += lanes) {
        const Index rest = std::min(lanes, call.count - i);
        sums[0].add<alone>(hn::Sub(a.last(i, rest), shiftA), hn::Sub(b.last(i, rest), shiftB),
                           hn::And(hn::FirstN(tag, rest), isKept(keep.last(i, rest))));
    }
    addToTotals(call.out, std::array{hn::Add(sums[0].count, sums[1].count), hn::Add(sums[0].a, sums[1].a),
                                     hn::Add(sums[0].b, sums[1].b), hn::Add(sums[0].product, sums[1].product)});
}

template <class Choose>
RowFunction withOptionalReader(std::optional<RowKind> kind, Choose choose)
{
    return kind ? withReader(*kind, choose) : choose(std::type_identity<Absent>());
}

template <class Step, class A, class B>
RowFunction foldFor(bool keepRow)
{
    return keepRow ? foldElementwise<Step, A, B> : foldAcross<Step, A, B>;
}

template <class Step>
RowFunction foldOfTwo(bool keepRow, RowKind a, RowKind b)
{
    return withReader(a, [=]<class A>(std::type_identity<A>) {
        return withReader(b, [=]<class B>(std::type_identity<B>) { return foldFor<Step, A, B>(keepRow); });
    });
}

} // namespace

RowFunction chooseFold(Reduction reduction, bool keepRow, RowKind a, std::optional<RowKind> b)
{
    if (reduction == Reduction::Min)
        return foldFor<Fold<Reduction::Min>, Doubles, Absent>(keepRow);
    if (reduction == Reduction::Max)
        return foldFor<Fold<Reduction::Max>, Doubles, Absent>(keepRow);
    using Sum = Fold<Reduction::Sum>;
    return b ? foldOfTwo<Sum>(keepRow, a, *b)
             : withReader(a, [=]<class A>(std::type_identity<A>) { return foldFor<Sum, A, Absent>(keepRow); });
}

RowFunction chooseValidSum(bool keepRow, RowKind a, RowKind b)
{
    return foldOfTwo<ValidSum>(keepRow, a, b);
}

template <class... Rows>
RowFunction momentsFor(std::span<const RowKind> kinds, bool keepRow)
{
    if constexpr (sizeof...(Rows) < mostMomentRows)
        if (sizeof...(Rows) < kinds.size())
            return kinds[sizeof...(Rows)] == RowKind::Floats ? momentsFor<Rows..., Floats>(kinds, keepRow)
                                                             : momentsFor<Rows..., Doubles>(kinds, keepRow);
    if constexpr (sizeof...(Rows) > 0)
        return keepRow ? columnMoments<Rows...> : moments<Rows...>;
    return nullptr;
}

RowFunction chooseMoments(std::span<const RowKind> kinds, bool keepRow)
{
    return momentsFor<>(kinds, keepRow);
}

RowFunction chooseValidMoments(RowKind a, std::optional<RowKind> b, std::optional<RowKind> keep)
{
    return withOptionalReader(b, [=]<class B>(std::type_identity<B>) {
        return withOptionalReader(keep, [=]<class Keep>(std::type_identity<Keep>) -> RowFunction {
            return a == RowKind::Floats ? validMoments<Floats, B, Keep> : validMoments<Doubles, B, Keep>;
        });
    });
}

RowFunction chooseValidBeside(RowKind a, RowKind other)
{
    return withReader(other, [=]<class Other>(std::type_identity<Other>) -> RowFunction {
        return a == RowKind::Floats ? validMoments<Floats, Absent, Other, true>
                                    : validMoments<Doubles, Absent, Other, true>;
    });
}

} // namespace halocline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace halocline {

HWY_EXPORT(chooseFold);
HWY_EXPORT(chooseValidSum);
HWY_EXPORT(chooseMoments);
HWY_EXPORT(chooseValidMoments);
HWY_EXPORT(chooseValidBeside);

RowFunction foldFunction(Reduction reduction, bool keepRow, RowKind a, std::optional<RowKind> b)
{
    return HWY_DYNAMIC_DISPATCH(chooseFold)(reduction, keepRow, a, b);
}

RowFunction validSumFunction(bool keepRow, RowKind a, RowKind b)
{
    return HWY_DYNAMIC_DISPATCH(chooseValidSum)(keepRow, a, b);
}

RowFunction momentsFunction(std::span<const RowKind> kinds, bool keepRow)
{
    return HWY_DYNAMIC_DISPATCH(chooseMoments)(kinds, keepRow);
}

RowFunction validMomentsFunction(RowKind a, std::optional<RowKind> b, std::optional<RowKind> keep)
{
    return HWY_DYNAMIC_DISPATCH(chooseValidMoments)(a, b, keep);
}

RowFunction validBesideFunction(RowKind a, RowKind other)
{
    return HWY_DYNAMIC_DISPATCH(chooseValidBeside)(a, other);
}

} // namespace halocline
#endif
