// How vector code reads and writes rows. Highway includes this once for each target, as the guard allows.
#if defined(HALOCLINE_ROW_READERS) == defined(HWY_TARGET_TOGGLE)
#ifdef HALOCLINE_ROW_READERS
#undef HALOCLINE_ROW_READERS
#else
#define HALOCLINE_ROW_READERS
#endif

#include "compute/cpu/rows/row_ops.h"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace halocline::HWY_NAMESPACE::readers {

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

HWY_INLINE void fetchAhead(const char*& ahead, Index bytes)
{
    for (Index done = 0; done < 4 * static_cast<Index>(hn::Lanes(tag)); done += 8, ahead += bytes)
        __builtin_prefetch(ahead, 0, 2);
}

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

} // namespace halocline::HWY_NAMESPACE::readers
HWY_AFTER_NAMESPACE();

#endif
