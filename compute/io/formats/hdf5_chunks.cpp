#include "compute/io/formats/hdf5_chunks.h"

#include "compute/core/error.h"
#include "compute/io/arrays/compression.h"
#include "compute/io/arrays/library_lock.h"
#include "compute/io/arrays/pieces.h"
#include "compute/io/arrays/sources.h"

#include <algorithm>
#include <array>
#include <map>

namespace halocline {
namespace {

/// Nothing unless the filters are deflate, zstd or Blosc, perhaps after shuffle, on a plain real type.
std::optional<ChunkCoding> codingOf(hid_t dataset, const Shape& chunk)
{
    const Hdf5Id creation(H5Dget_create_plist(dataset));
    std::vector<H5Z_filter_t> filters(std::max(H5Pget_nfilters(creation), 0));
    for (unsigned i = 0; i < filters.size(); ++i)
        filters[i] = H5Pget_filter2(creation, i, nullptr, nullptr, nullptr, 0, nullptr, nullptr);
    constexpr H5Z_filter_t blosc = 32001;
    constexpr H5Z_filter_t zstd = 32015;
    const std::map<H5Z_filter_t, Compressor> compressors{
        {H5Z_FILTER_DEFLATE, Compressor::Zlib}, {blosc, Compressor::Blosc}, {zstd, Compressor::Zstd}};
    const bool shuffled = filters.size() == 2 && filters[0] == H5Z_FILTER_SHUFFLE;
    unsigned options = 0;
    if (filters.size() != (shuffled ? 2 : 1) || !compressors.contains(filters.back())
        || H5Pget_chunk_opts(creation, &options) < 0 || options != 0)
        return std::nullopt;
    const Hdf5Id type(H5Dget_type(dataset));
    for (const hid_t plain : {H5T_NATIVE_FLOAT, H5T_NATIVE_DOUBLE, H5T_NATIVE_SHORT, H5T_NATIVE_INT})
        if (H5Tequal(type, plain) > 0)
            return ChunkCoding{*elementOf(type), chunk, compressors.at(filters.back()), shuffled};
    return std::nullopt;
}

/// Empty for a chunk that was never written, or that skipped a filter.
std::string storedChunk(hid_t dataset, const std::vector<hsize_t>& corner)
{
    const LibraryLock lock;
    hsize_t size = 0;
    std::uint32_t skipped = 0;
    if (H5Dget_chunk_storage_size(dataset, corner.data(), &size) < 0 || size == 0)
        return "";
    std::string stored(size, '\0');
    return H5Dread_chunk(dataset, H5P_DEFAULT, corner.data(), &skipped, stored.data()) < 0 || skipped != 0 ? ""
                                                                                                           : stored;
}

/// The name of a filter of the dataset that HDF5 lacks, or nothing.
std::string missingFilter(hid_t dataset)
{
    const Hdf5Id creation(H5Dget_create_plist(dataset));
    for (int i = 0; i < H5Pget_nfilters(creation); ++i) {
        std::array<char, 64> name{};
        const H5Z_filter_t number
            = H5Pget_filter2(creation, i, nullptr, nullptr, nullptr, name.size(), name.data(), nullptr);
        if (H5Zfilter_avail(number) <= 0)
            return fmt::format("filter {} ({})", number,
                               name[0] == 0 ? "which has no name" : split(name.data(), ";")[0]);
    }
    return "";
}

} // namespace

SourcePtr withParallelReads(const Hdf5Id& dataset, SourcePtr plain)
{
    if (const std::string filter = missingFilter(dataset); !filter.empty())
        return lazySource(plain->type(), plain->shape(), [filter, file = fileOf(dataset)]() -> SourcePtr {
            throw Error(
                "{} is compressed by HDF5's {}, which Halocline lacks. Set HDF5_PLUGIN_PATH to a folder that has "
                "it, or write the file again with deflate, zstd, Blosc, bzip2 or LZF.",
                file.string(), filter);
        });
    if (shapeOfSpace(Hdf5Id(H5Dget_space(dataset))) != plain->shape())
        return plain;
    const Hdf5Id type(H5Dget_type(dataset));
    const bool isFloat = H5Tequal(type, H5T_NATIVE_FLOAT) > 0 || H5Tequal(type, H5T_NATIVE_DOUBLE) > 0;
    if (const haddr_t offset = H5Dget_offset(dataset);
        isFloat && offset != HADDR_UNDEF && H5Dget_storage_size(dataset) > 0)
        return rawSource(fileBytes(fileOf(dataset)), static_cast<Index>(offset), *elementOf(type), plain->shape());
    const auto coding = codingOf(dataset, plain->granule());
    if (!coding)
        return plain;
    const auto fetch = [dataset, plain, coding = *coding, file = fileOf(dataset)](const Shape& index) {
        std::vector<hsize_t> corner;
        Box box;
        for (std::size_t axis = 0; axis < index.size(); ++axis) {
            const auto begin = static_cast<Index>(corner.emplace_back(index[axis] * coding.shape[axis]));
            box.push_back({begin, std::min(begin + coding.shape[axis], plain->shape()[axis])});
        }
        const std::string stored = storedChunk(dataset, corner);
        try {
            return stored.empty() ? windowSource(plain, box) : coding.decode(stored);
        } catch (const Error& error) {
            throw Error("{} cannot be read. {}", file.string(), error.what());
        }
    };
    return chunkedSource({plain->type(), plain->shape(), coding->shape, true, fetch});
}

} // namespace halocline
