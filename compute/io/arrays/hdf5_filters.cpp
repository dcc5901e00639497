#include "compute/io/arrays/hdf5_filters.h"

#include <blosc.h>
#include <bzlib.h>
#include <cerrno>
#include <climits>
#include <hdf5.h>
#include <liblzf/lzf.h>
#include <optional>
#include <span>
#include <utility>
#include <zstd.h>
#include <zstd_errors.h>

namespace halocline {
namespace {

using Input = std::span<char>;

/// Gives the bytes written; 0 for damaged input; or none if `out` is too small.
using Decompressor = std::optional<std::size_t> (*)(Input in, std::span<char> out);

std::optional<std::size_t> decodeZstd(Input in, std::span<char> out)
{
    const std::size_t size = ZSTD_decompress(out.data(), out.size(), in.data(), in.size());
    if (ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall)
        return std::nullopt;
    return ZSTD_isError(size) ? 0 : size;
}

std::optional<std::size_t> decodeBlosc(Input in, std::span<char> out)
{
    std::size_t size = 0;
    if (blosc_cbuffer_validate(in.data(), in.size(), &size) != 0)
        return 0;
    if (size > out.size())
        return std::nullopt;
    return blosc_decompress_ctx(in.data(), out.data(), size, 1) == static_cast<int>(size) ? size : 0;
}

std::optional<std::size_t> decodeBzip2(Input in, std::span<char> out)
{
    auto size = static_cast<unsigned>(out.size());
    const int status = BZ2_bzBuffToBuffDecompress(out.data(), &size, in.data(), static_cast<unsigned>(in.size()), 0, 0);
    if (status == BZ_OUTBUFF_FULL)
        return std::nullopt;
    return status == BZ_OK ? size : 0;
}

std::optional<std::size_t> decodeLzf(Input in, std::span<char> out)
{
    const unsigned size
        = lzf_decompress(in.data(), static_cast<unsigned>(in.size()), out.data(), static_cast<unsigned>(out.size()));
    return size == 0 && errno == E2BIG ? std::nullopt : std::optional<std::size_t>(size);
}

/// HDF5 does not tell a filter how large its chunk is, so the room grows until that fits.
template <Decompressor decode>
std::size_t reverseFilter(unsigned flags, std::size_t, const unsigned*, std::size_t bytes, std::size_t* capacity,
                          void** buffer)
{
    constexpr std::size_t growth = 4;
    for (std::size_t room = bytes; (flags & H5Z_FLAG_REVERSE) != 0 && room > 0 && room < UINT_MAX;) {
        room = std::min<std::size_t>(growth * room, UINT_MAX);
        auto* out = static_cast<char*>(H5allocate_memory(room, false));
        const auto size = out ? decode({static_cast<char*>(*buffer), bytes}, {out, room}) : 0;
        if (size > 0) {
            H5free_memory(std::exchange(*buffer, out));
            *capacity = room;
            return *size;
        }
        H5free_memory(out);
        if (size)
            break;
    }
    return 0;
}

} // namespace

void registerHdf5Filters()
{
    // The numbers are those that The HDF Group has registered.
    const auto add = [](H5Z_filter_t number, const char* name, H5Z_func_t filter) {
        const H5Z_class2_t entry{H5Z_CLASS_T_VERS, number, 0, 1, name, nullptr, nullptr, filter};
        // Ours only decode, so they must not replace one that the rest of the process writes with.
        if (H5Zfilter_avail(number) <= 0)
            H5Zregister(&entry);
    };
    add(307, "bzip2", reverseFilter<decodeBzip2>);
    add(32000, "lzf", reverseFilter<decodeLzf>);
    add(32001, "blosc", reverseFilter<decodeBlosc>);
    add(32015, "zstd", reverseFilter<decodeZstd>);
}

} // namespace halocline
