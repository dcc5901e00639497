#include "compute/core/error.h"
#include "compute/core/text.h"
#include "tests/stand_in/half.h"
#include "tests/stand_in/ptx_kernel.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace halocline::test {
namespace {

using Bits = std::uint64_t;
using Word = std::uint32_t;
using Table = std::map<std::string, Arithmetic>;

template <class T>
T valueOf(Bits bits)
{
    if constexpr (std::is_floating_point_v<T>)
        return std::bit_cast<T>(static_cast<std::conditional_t<sizeof(T) == 4, Word, Bits>>(bits));
    else
        return static_cast<T>(bits);
}

template <class T>
Bits bitsOf(T value)
{
    if constexpr (std::is_floating_point_v<T>)
        return std::bit_cast<std::conditional_t<sizeof(T) == 4, Word, Bits>>(value);
    else
        return static_cast<Bits>(value);
}

template <class Function, class Out, class... In, std::size_t... place>
void inEveryLane(Lanes& out, const Lanes* const* in, Out (Function::*)(In...) const, std::index_sequence<place...>)
{
    const std::array from{in[place]->of.data()...};
#pragma GCC ivdep
    for (int lane = 0; lane < warpLanes; ++lane)
        out.of[lane] = bitsOf(Function()(valueOf<In>(from[place][lane])...));
}

template <class Function, class Out, class... In>
constexpr std::size_t arityOf(Out (Function::*)(In...) const)
{
    return sizeof...(In);
}

/// The types of the lambda's parameters say how the registers are read.
template <class Function>
Arithmetic lanewise(Function)
{
    return [](Lanes& out, const Lanes* const* in) {
        inEveryLane(out, in, &Function::operator(), std::make_index_sequence<arityOf(&Function::operator())>());
    };
}

template <class T>
std::string suffixOf()
{
    if constexpr (std::is_floating_point_v<T>)
        return fmt::format(".f{}", 8 * sizeof(T));
    return fmt::format(".{}{}", std::is_signed_v<T> ? 's' : 'u', 8 * sizeof(T));
}

template <class T>
void addComparisons(Table& table)
{
    const std::string type = suffixOf<T>();
    table["setp.eq" + type] = lanewise([](T a, T b) { return a == b; });
    table["setp.ne" + type] = lanewise([](T a, T b) { return a < b || a > b; });
    table["setp.lt" + type] = lanewise([](T a, T b) { return a < b; });
    table["setp.le" + type] = lanewise([](T a, T b) { return a <= b; });
    table["setp.gt" + type] = lanewise([](T a, T b) { return a > b; });
    table["setp.ge" + type] = lanewise([](T a, T b) { return a >= b; });
}

/// Sums and products wrap, so they are taken in 64 unsigned bits and cut.
template <class T>
void addIntegers(Table& table)
{
    using Wide = std::conditional_t<sizeof(T) < 8, std::conditional_t<std::is_signed_v<T>, Index, Bits>,
                                    std::conditional_t<std::is_signed_v<T>, __int128, unsigned __int128>>;
    static constexpr Word width = 8 * sizeof(T);
    const std::string type = suffixOf<T>();
    addComparisons<T>(table);
    table["add" + type] = lanewise([](Bits a, Bits b) { return a + b; });
    table["sub" + type] = lanewise([](Bits a, Bits b) { return a - b; });
    table["neg" + type] = lanewise([](Bits a) { return 0 - a; });
    table["abs" + type] = lanewise([](T a) { return a > 0 ? bitsOf(a) : 0 - bitsOf(a); });
    table["mul.lo" + type] = lanewise([](Bits a, Bits b) { return a * b; });
    table["mad.lo" + type] = lanewise([](Bits a, Bits b, Bits c) { return a * b + c; });
    table["mul.hi" + type] = lanewise([](T a, T b) { return Wide{a} * b >> width; });
    table["mul.wide" + type] = lanewise([](T a, T b) { return Wide{a} * b; });
    table["mad.wide" + type] = lanewise([](T a, T b, Bits c) { return bitsOf(Wide{a} * b) + c; });
    table["div" + type] = lanewise([](T a, T b) { return b == 0 ? Wide(-1) : Wide{a} / b; });
    table["rem" + type] = lanewise([](T a, T b) { return b == 0 ? Wide(-1) : Wide{a} % b; });
    table["min" + type] = lanewise([](T a, T b) { return std::min(a, b); });
    table["max" + type] = lanewise([](T a, T b) { return std::max(a, b); });
    table["shl" + type] = lanewise([](Bits a, Word by) { return by < width ? a << by : 0; });
    table["shr" + type] = lanewise([](T a, Word by) { return Wide{a} >> std::min(by, width); });
    table["and" + type] = lanewise([](Bits a, Bits b) { return a & b; });
    table["or" + type] = lanewise([](Bits a, Bits b) { return a | b; });
    table["xor" + type] = lanewise([](Bits a, Bits b) { return a ^ b; });
    table["not" + type] = lanewise([](Bits a) { return ~a; });
}

template <class T>
void addBitFields(Table& table)
{
    const std::string type = suffixOf<T>();
    table["clz" + type] = lanewise([](T a) { return std::countl_zero(a); });
    table["popc" + type] = lanewise([](T a) { return std::popcount(a); });
    table["bfe" + type]
        = lanewise([](T a, Word at, Word size) { return Bits{a} >> at % 64 & ~(~Bits{0} << size % 64); });
    table["bfi" + type] = lanewise([](Bits field, Bits into, Word at, Word size) {
        const Bits mask = ~(~Bits{0} << size % 64) << at % 64;
        return (into & ~mask) | (field << at % 64 & mask);
    });
    table["carry" + type] = lanewise([](T a, T b, bool carry) { return (__int128{a} + b + carry) >> 8 * sizeof(T); });
    table["borrow" + type] = lanewise([](T a, T b, bool borrow) { return __int128{a} - b - borrow < 0; });
}

/// The sum, rounded toward zero.
template <class T>
T truncatedSum(T a, T b)
{
    const T sum = a + b;
    const T error = (a - (sum - (sum - a))) + (b - (sum - a));
    return (sum > 0 && error < 0) || (sum < 0 && error > 0) ? std::nextafter(sum, T{0}) : sum;
}

template <class T>
void addReals(Table& table)
{
    const std::string type = suffixOf<T>();
    addComparisons<T>(table);
    table["setp.equ" + type] = lanewise([](T a, T b) { return !(a < b || a > b); });
    table["setp.neu" + type] = lanewise([](T a, T b) { return a != b; });
    table["setp.ltu" + type] = lanewise([](T a, T b) { return !(a >= b); });
    table["setp.leu" + type] = lanewise([](T a, T b) { return !(a > b); });
    table["setp.gtu" + type] = lanewise([](T a, T b) { return !(a <= b); });
    table["setp.geu" + type] = lanewise([](T a, T b) { return !(a < b); });
    table["setp.nan" + type] = lanewise([](T a, T b) { return std::isunordered(a, b); });
    table["setp.num" + type] = lanewise([](T a, T b) { return !std::isunordered(a, b); });
    table["add" + type] = lanewise([](T a, T b) { return a + b; });
    table["add.rz" + type] = lanewise([](T a, T b) { return truncatedSum(a, b); });
    table["sub" + type] = lanewise([](T a, T b) { return a - b; });
    table["mul" + type] = lanewise([](T a, T b) { return a * b; });
    table["div" + type] = lanewise([](T a, T b) { return a / b; });
    table["fma" + type] = lanewise([](T a, T b, T c) { return std::fma(a, b, c); });
    table["neg" + type] = lanewise([](T a) { return -a; });
    table["abs" + type] = lanewise([](T a) { return std::abs(a); });
    table["min" + type] = lanewise([](T a, T b) { return b < a || std::isnan(a) ? b : a; });
    table["max" + type] = lanewise([](T a, T b) { return b > a || std::isnan(a) ? b : a; });
    table["copysign" + type] = lanewise([](T sign, T a) { return std::copysign(a, sign); });
    table["rcp" + type] = lanewise([](T a) { return 1 / a; });
    table["sqrt" + type] = lanewise([](T a) { return std::sqrt(a); });
    table["rsqrt" + type] = lanewise([](T a) { return 1 / std::sqrt(a); });
    table["ex2" + type] = lanewise([](T a) { return std::exp2(a); });
    table["lg2" + type] = lanewise([](T a) { return std::log2(a); });
    table["cvt.rni" + type + type] = lanewise([](T a) { return std::nearbyint(a); });
    table["cvt.rzi" + type + type] = lanewise([](T a) { return std::trunc(a); });
    table["cvt.rmi" + type + type] = lanewise([](T a) { return std::floor(a); });
    table["cvt.rpi" + type + type] = lanewise([](T a) { return std::ceil(a); });
}

template <class To, class From>
To saturated(From whole)
{
    using Limits = std::numeric_limits<To>;
    if (std::isnan(whole))
        return 0;
    if (whole >= static_cast<From>(Limits::max()))
        return Limits::max();
    return whole <= static_cast<From>(Limits::min()) ? Limits::min() : static_cast<To>(whole);
}

template <class To, class From>
void addConversion(Table& table)
{
    const std::string types = suffixOf<To>() + suffixOf<From>();
    if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
        table["cvt.rzi" + types] = lanewise([](From a) { return saturated<To>(std::trunc(a)); });
        table["cvt.rni" + types] = lanewise([](From a) { return saturated<To>(std::nearbyint(a)); });
    } else {
        table["cvt" + types] = lanewise([](From a) { return static_cast<To>(a); });
    }
}

template <class To, class... From>
void addConversionsTo(Table& table)
{
    (addConversion<To, From>(table), ...);
}

template <class... Types>
void addConversions(Table& table)
{
    (addConversionsTo<Types, std::int8_t, Types...>(table), ...);
}

void addMoves(Table& table)
{
    table["mov"] = lanewise([](Bits a) { return a; });
    table["selp"] = lanewise([](Bits a, Bits b, Bits first) { return first != 0 ? a : b; });
    table["mov.pred"] = lanewise([](bool a) { return a; });
    table["and.pred"] = lanewise([](Bits a, Bits b) { return a & b & 1; });
    table["or.pred"] = lanewise([](Bits a, Bits b) { return (a | b) & 1; });
    table["xor.pred"] = lanewise([](Bits a, Bits b) { return (a ^ b) & 1; });
    table["not.pred"] = lanewise([](Bits a) { return ~a & 1; });
    table["cvt.f16.f32"] = lanewise([](float a) { return toHalf(a); });
    table["cvt.f16x2.f32"] = lanewise([](float high, float low) { return Word{toHalf(high)} << 16 | toHalf(low); });
    table["cvt.f32.f16"] = lanewise([](std::uint16_t a) { return fromHalf(a); });
    table["shf.l.wrap.u32"]
        = lanewise([](Word low, Word high, Word by) { return (Bits{high} << 32 | low) << by % 32 >> 32; });
    table["prmt.u32"] = lanewise([](Word a, Word b, Word picks) {
        Bits bytes = 0;
        for (int place = 0; place < 4; ++place)
            bytes |= ((Bits{b} << 32 | a) >> 8 * (picks >> 4 * place & 7) & 0xff) << 8 * place;
        return bytes;
    });
}

Table makeTable()
{
    Table table;
    addIntegers<std::int16_t>(table);
    addIntegers<std::uint16_t>(table);
    addIntegers<std::int32_t>(table);
    addIntegers<Word>(table);
    addIntegers<Index>(table);
    addIntegers<Bits>(table);
    addBitFields<Word>(table);
    addBitFields<Bits>(table);
    addReals<float>(table);
    addReals<double>(table);
    addConversions<std::int16_t, std::uint16_t, std::int32_t, Word, Index, Bits, float, double>(table);
    addMoves(table);
    return table;
}

/// Approximations are taken exactly, and untyped bits as unsigned.
std::string plainForm(const std::string& opcode)
{
    Names parts = split(opcode, ".");
    if ((parts[0] == "mov" && opcode != "mov.pred") || parts[0] == "selp")
        return parts[0];
    std::erase_if(parts, [](const std::string& part) { return contains({"rn", "ftz", "approx", "full"}, part); });
    if (contains({"b16", "b32", "b64"}, parts.back()))
        parts.back()[0] = 'u';
    return join(parts, ".");
}

} // namespace

Arithmetic arithmeticOf(const std::string& opcode)
{
    static const Table table = makeTable();
    const auto found = table.find(plainForm(opcode));
    if (found == table.end())
        throw DeviceError("The stand-in does not know the instruction {}.", opcode);
    return found->second;
}

} // namespace halocline::test
