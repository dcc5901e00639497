#include "compute/cpu/row_ops.h"

#include "compute/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/cpu/row_ops.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace halocline::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<double, maxLanes>;
using Vec = hn::Vec<Tag>;
constexpr Tag tag;

struct Doubles {
    const double* data;
    explicit Doubles(const void* row)
        : data(static_cast<const double*>(row))
    {
    }
    [[nodiscard]] Vec at(Index i) const { return hn::LoadU(tag, data + i); }
    [[nodiscard]] Vec last(Index i, Index count) const { return hn::LoadN(tag, data + i, count); }
};

struct Floats {
    const float* data;
    explicit Floats(const void* row)
        : data(static_cast<const float*>(row))
    {
    }
    [[nodiscard]] Vec at(Index i) const { return hn::PromoteTo(tag, hn::LoadU(hn::Rebind<float, Tag>(), data + i)); }
    [[nodiscard]] Vec last(Index i, Index count) const
    {
        return hn::PromoteTo(tag, hn::LoadN(hn::Rebind<float, Tag>(), data + i, count));
    }
};

struct Uniform {
    double value;
    explicit Uniform(const void* row)
        : value(*static_cast<const double*>(row))
    {
    }
    [[nodiscard]] Vec at(Index) const { return hn::Set(tag, value); }
    [[nodiscard]] Vec last(Index, Index) const { return hn::Set(tag, value); }
};

/// Stands in for an operand that is not there. Multiplying by it compiles to nothing.
struct Absent {
    explicit Absent(const void*) { }
    [[nodiscard]] static Vec at(Index) { return hn::Set(tag, 1); }
    [[nodiscard]] static Vec last(Index, Index) { return hn::Set(tag, 1); }
};

HWY_INLINE Vec truth(hn::Mask<Tag> holds, Vec a, Vec b)
{
    return hn::IfThenElse(hn::IsEitherNaN(a, b), hn::Set(tag, gap), hn::IfThenElseZero(holds, hn::Set(tag, 1)));
}

template <Op op>
HWY_INLINE Vec compute(Vec a, Vec b, Vec c)
{
    const Vec missing = hn::Set(tag, gap);
    switch (op) {
    case Op::Add: return hn::Add(a, b);
    case Op::Subtract: return hn::Sub(a, b);
    case Op::Multiply: return hn::Mul(a, b);
    case Op::Divide: return hn::Div(a, b);
    case Op::Less: return truth(hn::Lt(a, b), a, b);
    case Op::LessEqual: return truth(hn::Le(a, b), a, b);
    case Op::Equal: return truth(hn::Eq(a, b), a, b);
    case Op::Where: return hn::IfThenElse(hn::IsNaN(a), a, hn::IfThenElse(hn::Eq(a, hn::Zero(tag)), c, b));
    case Op::Keep: return hn::IfThenElse(hn::Gt(hn::Abs(b), hn::Zero(tag)), a, missing);
    case Op::IfValid: return hn::IfThenElse(hn::IsNaN(a), c, b);
    case Op::Abs: return hn::Abs(a);
    case Op::Sqrt: return hn::Sqrt(a);
    case Op::Min: return hn::IfThenElse(hn::IsEitherNaN(a, b), missing, hn::Min(a, b));
    case Op::Max: return hn::IfThenElse(hn::IsEitherNaN(a, b), missing, hn::Max(a, b));
    default: return a;
    }
}

HWY_INLINE void fetchAhead(const char*& ahead, Index bytes)
{
    for (Index done = 0; done < 4 * static_cast<Index>(hn::Lanes(tag)); done += 8, ahead += bytes)
        __builtin_prefetch(ahead, 0, 2);
}

/// (a − b)·scale
template <class A, class B>
struct Slope {
    A a;
    B b;
    Uniform scale;

    [[nodiscard]] Vec at(Index i) const { return hn::Mul(hn::Sub(a.at(i), b.at(i)), scale.at(i)); }
    [[nodiscard]] Vec last(Index i, Index count) const
    {
        return hn::Mul(hn::Sub(a.last(i, count), b.last(i, count)), scale.at(i));
    }
};

/// out = body(a, b, c), for whole vectors four at a time, then singly, then the rest.
template <class A, class B, class C, class Body>
HWY_INLINE void mapRow(const RowCall call, const A a, const B b, const C c, Body body)
{
    const auto lanes = static_cast<Index>(hn::Lanes(tag));
    const char* ahead = call.ahead;
    Index i = 0;
    for (; i + 4 * lanes <= call.count; i += 4 * lanes) {
        fetchAhead(ahead, call.aheadBytes);
        HWY_UNROLL(4)
        for (Index k = 0; k < 4; ++k)
            hn::StoreU(body(a.at(i + k * lanes), b.at(i + k * lanes), c.at(i + k * lanes)), tag,
                       call.out + i + k * lanes);
    }
    for (; i + lanes <= call.count; i += lanes)
        hn::StoreU(body(a.at(i), b.at(i), c.at(i)), tag, call.out + i);
    if (const Index rest = call.count - i; rest > 0)
        hn::StoreN(body(a.last(i, rest), b.last(i, rest), c.last(i, rest)), tag, call.out + i, rest);
}

template <Op op>
struct Compute {
    HWY_INLINE Vec operator()(Vec a, Vec b, Vec c) const { return compute<op>(a, b, c); }
};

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

template <Op op, class A, class B = Absent, class C = Absent>
void map(const RowCall& call)
{
    mapRow(call, A(call.a), B(call.b), C(call.c), Compute<op>());
}

template <class A, class B, class C, class D>
void curl(const RowCall& call)
{
    mapRow(call, Slope<A, B>{A(call.a), B(call.b), Uniform(call.s)}, Slope<C, D>{C(call.c), D(call.d), Uniform(call.t)},
           Absent(nullptr), Compute<Op::Subtract>());
}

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
    for (const auto& part : sums) {
        HWY_UNROLL(12)
        for (std::size_t k = 0; k < part.totals.size(); ++k)
            hn::StoreU(hn::Add(hn::LoadU(tag, call.out + k * maxLanes), part.totals[k]), tag, call.out + k * maxLanes);
    }
}

template <class... Rows>
void moments(const RowCall& call)
{
    sumMoments<Rows...>(call, std::index_sequence_for<Rows...>());
}

/// Calls `choose` with a value of the reader type for `kind`.
template <class Choose>
RowFunction withReader(RowKind kind, Choose choose)
{
    switch (kind) {
    case RowKind::Doubles: return choose(std::type_identity<Doubles>());
    case RowKind::Floats: return choose(std::type_identity<Floats>());
    default: return choose(std::type_identity<Uniform>());
    }
}

template <Op op>
RowFunction arithmetic(RowKind a, RowKind b)
{
    return withReader(a, [b]<class A>(std::type_identity<A>) {
        return withReader(b, []<class B>(std::type_identity<B>) -> RowFunction { return map<op, A, B>; });
    });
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

RowFunction chooseMap(Op op, RowKind a, RowKind b)
{
    switch (op) {
    case Op::Load: return withReader(a, []<class A>(std::type_identity<A>) -> RowFunction { return map<Op::Load, A>; });
    case Op::Add: return arithmetic<Op::Add>(a, b);
    case Op::Subtract: return arithmetic<Op::Subtract>(a, b);
    case Op::Multiply: return arithmetic<Op::Multiply>(a, b);
    case Op::Divide: return arithmetic<Op::Divide>(a, b);
    case Op::Less: return arithmetic<Op::Less>(a, b);
    case Op::Keep: return arithmetic<Op::Keep>(a, b);
    case Op::LessEqual: return arithmetic<Op::LessEqual>(a, b);
    case Op::Equal: return arithmetic<Op::Equal>(a, b);
    case Op::Where: return map<Op::Where, Doubles, Doubles, Doubles>;
    case Op::IfValid: return map<Op::IfValid, Doubles, Doubles, Doubles>;
    case Op::Abs: return map<Op::Abs, Doubles>;
    case Op::Sqrt: return map<Op::Sqrt, Doubles>;
    case Op::Min: return map<Op::Min, Doubles, Doubles>;
    case Op::Max: return map<Op::Max, Doubles, Doubles>;
    default: return nullptr;
    }
}

template <class... Readers>
RowFunction curlFor(const std::array<RowKind, 4>& kinds)
{
    if constexpr (sizeof...(Readers) == 4)
        return curl<Readers...>;
    else
        return kinds[sizeof...(Readers)] == RowKind::Floats ? curlFor<Readers..., Floats>(kinds)
                                                            : curlFor<Readers..., Doubles>(kinds);
}

RowFunction chooseCurl(const std::array<RowKind, 4>& kinds)
{
    return curlFor<>(kinds);
}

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
RowFunction momentsFor(std::span<const RowKind> kinds)
{
    if constexpr (sizeof...(Rows) < mostMomentRows)
        if (sizeof...(Rows) < kinds.size())
            return kinds[sizeof...(Rows)] == RowKind::Floats ? momentsFor<Rows..., Floats>(kinds)
                                                             : momentsFor<Rows..., Doubles>(kinds);
    if constexpr (sizeof...(Rows) > 0)
        return moments<Rows...>;
    return nullptr;
}

RowFunction chooseMoments(std::span<const RowKind> kinds)
{
    return momentsFor<>(kinds);
}

} // namespace halocline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace halocline {

HWY_EXPORT(chooseMap);
HWY_EXPORT(chooseCurl);
HWY_EXPORT(chooseFold);
HWY_EXPORT(chooseValidSum);
HWY_EXPORT(chooseMoments);

bool takesAnyKind(Op op)
{
    return (op >= Op::Add && op <= Op::Equal) || op == Op::Keep;
}

RowFunction mapFunction(Op op, RowKind a, RowKind b)
{
    return HWY_DYNAMIC_DISPATCH(chooseMap)(op, a, b);
}

RowFunction curlFunction(const std::array<RowKind, 4>& kinds)
{
    return HWY_DYNAMIC_DISPATCH(chooseCurl)(kinds);
}

RowFunction foldFunction(Reduction reduction, bool keepRow, RowKind a, std::optional<RowKind> b)
{
    return HWY_DYNAMIC_DISPATCH(chooseFold)(reduction, keepRow, a, b);
}

RowFunction validSumFunction(bool keepRow, RowKind a, RowKind b)
{
    return HWY_DYNAMIC_DISPATCH(chooseValidSum)(keepRow, a, b);
}

RowFunction momentsFunction(std::span<const RowKind> kinds)
{
    return HWY_DYNAMIC_DISPATCH(chooseMoments)(kinds);
}

} // namespace halocline
#endif
