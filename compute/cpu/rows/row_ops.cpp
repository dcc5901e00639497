#include "compute/cpu/rows/row_ops.h"

#include "compute/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/cpu/rows/row_ops.cpp"
#include <hwy/foreach_target.h>

#include "compute/cpu/rows/row_readers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace halocline::HWY_NAMESPACE {
namespace {

using namespace readers;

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

template <Op op>
struct Compute {
    HWY_INLINE Vec operator()(Vec a, Vec b, Vec c) const { return compute<op>(a, b, c); }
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

template <Op op>
RowFunction arithmetic(RowKind a, RowKind b)
{
    return withReader(a, [b]<class A>(std::type_identity<A>) {
        return withReader(b, []<class B>(std::type_identity<B>) -> RowFunction { return map<op, A, B>; });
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

} // namespace halocline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace halocline {

HWY_EXPORT(chooseMap);
HWY_EXPORT(chooseCurl);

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

} // namespace halocline
#endif
