#include "compute/io/arrays/element_type.h"

#include "compute/core/error.h"
#include "compute/core/text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace halocline {
namespace {

static_assert(std::endian::native == std::endian::little);

using Decoder = void (*)(const std::byte*, Index, bool swap, std::byte*);

template <class Stored, class Wide>
void convert(const std::byte* stored, Index count, bool swap, std::byte* out)
{
    auto* values = reinterpret_cast<Wide*>(out);
    for (Index i = 0; i < count; ++i) {
        std::array<std::byte, sizeof(Stored)> bytes{};
        std::memcpy(bytes.data(), stored + i * sizeof(Stored), sizeof(Stored));
        if (swap)
            std::ranges::reverse(bytes);
        Stored value{};
        std::memcpy(&value, bytes.data(), sizeof(Stored));
        values[i] = static_cast<Wide>(value);
    }
}

struct Known {
    char kind;
    Index bytes;
    std::string_view name;
    Decoder decoder;
};

constexpr auto known = std::to_array<Known>({
    {'f', 2, "float16", convert<_Float16, float>},
    {'f', 4, "float32", convert<float, float>},
    {'f', 8, "float64", convert<double, double>},
    {'f', 16, "float128", convert<long double, double>},
    {'c', 8, "complex64", convert<float, float>},
    {'c', 16, "complex128", convert<double, double>},
    {'c', 32, "complex256", convert<long double, double>},
    {'b', 1, "bool", convert<std::uint8_t, double>},
    {'i', 1, "int8", convert<std::int8_t, double>},
    {'i', 2, "int16", convert<std::int16_t, double>},
    {'i', 4, "int32", convert<std::int32_t, double>},
    {'i', 8, "int64", convert<std::int64_t, double>},
    {'u', 1, "uint8", convert<std::uint8_t, double>},
    {'u', 2, "uint16", convert<std::uint16_t, double>},
    {'u', 4, "uint32", convert<std::uint32_t, double>},
    {'u', 8, "uint64", convert<std::uint64_t, double>},
});

const Known& entryOf(const ElementType& type)
{
    const auto* const found
        = std::ranges::find_if(known, [&](const Known& k) { return k.kind == type.kind && k.bytes == type.bytes; });
    return found != known.end()
               ? *found
               : throw Error("Numbers of kind '{}' and {} bytes cannot be read.", type.kind, type.bytes);
}

} // namespace

ElementType ElementType::parse(std::string_view text)
{
    const std::string_view code = text.substr(text.find_first_of("<>|=") == 0 ? 1 : 0);
    Names names;
    for (const Known& entry : known) {
        if (code == entry.name || code == fmt::format("{}{}", entry.kind, entry.bytes))
            return {entry.kind, entry.bytes, text.starts_with('>')};
        names.emplace_back(entry.name);
    }
    throw Error("The element type '{}' is not one of: {}.", text, join(names));
}

Scalar ElementType::scalar() const
{
    if (kind == 'c')
        return bytes == 8 ? Scalar::Complex64 : Scalar::Complex128;
    return kind == 'f' && bytes <= 4 ? Scalar::Float32 : Scalar::Float64;
}

std::string ElementType::name() const
{
    return std::string(entryOf(*this).name);
}

void ElementType::decode(const std::byte* stored, Index count, std::byte* out) const
{
    entryOf(*this).decoder(stored, kind == 'c' ? 2 * count : count, bigEndian, out);
}

} // namespace halocline
