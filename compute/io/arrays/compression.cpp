#include "compute/io/arrays/compression.h"

#include "compute/core/error.h"

#include <blosc.h>
#include <cstring>
#include <libdeflate.h>
#include <zstd.h>

namespace halocline {
namespace {

using Block = std::shared_ptr<std::byte[]>;

/// Untouched, so a size that a damaged header promises costs no memory.
Block newBlock(std::size_t bytes)
{
    return std::make_unique_for_overwrite<std::byte[]>(bytes);
}

bool decompress(Compressor compressor, std::string_view in, std::byte* out, std::size_t size)
{
    std::size_t promised = 0;
    switch (compressor) {
    case Compressor::None: return in.size() == size && in.copy(reinterpret_cast<char*>(out), size) == size;
    case Compressor::Zstd: return ZSTD_decompress(out, size, in.data(), in.size()) == size;
    case Compressor::Blosc:
        return blosc_cbuffer_validate(in.data(), in.size(), &promised) == 0 && promised == size
               && blosc_decompress_ctx(in.data(), out, size, 1) == static_cast<int>(size);
    default:
        const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> state(
            libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
        const auto inflate = compressor == Compressor::Zlib ? libdeflate_zlib_decompress : libdeflate_gzip_decompress;
        return inflate(state.get(), in.data(), in.size(), out, size, nullptr) == LIBDEFLATE_SUCCESS;
    }
}

/// A width that the compiler knows lets it vectorise the usual cases.
template <class Width>
void unshuffle(const std::byte* __restrict planes, Index count, Width width, std::byte* __restrict out)
{
    for (Index i = 0; i < count; ++i)
        for (Index byte = 0; byte < width; ++byte)
            out[i * width + byte] = planes[byte * count + i];
}

} // namespace

SourcePtr ChunkCoding::decode(std::string_view stored) const
{
    const Index count = product(shape);
    const auto size = static_cast<std::size_t>(count * element.bytes);
    Block block = newBlock(size);
    if (!decompress(compressor, stored, block.get(), size))
        throw Error("A chunk is cut short or damaged.");
    if (shuffled) {
        const Block planes = std::exchange(block, newBlock(size));
        if (element.bytes == 4)
            unshuffle(planes.get(), count, std::integral_constant<Index, 4>(), block.get());
        else if (element.bytes == 8)
            unshuffle(planes.get(), count, std::integral_constant<Index, 8>(), block.get());
        else
            unshuffle(planes.get(), count, element.bytes, block.get());
    }
    if (!element.isNative()) {
        const Block foreign = std::exchange(block, newBlock(count * bytesOf(element.scalar())));
        element.decode(foreign.get(), count, block.get());
    }
    return std::make_shared<MemorySource>(element.scalar(), shape, std::shared_ptr<const void>(block, block.get()));
}

} // namespace halocline
