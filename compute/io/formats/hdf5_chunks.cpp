#include "compute/io/formats/hdf5_chunks.h"

#include "compute/core/error.h"
#include "compute/io/arrays/compression.h"
#include "compute/io/arrays/library_lock.h"
#include "compute/io/arrays/pieces.h"
#include "compute/io/arrays/sources.h"

#include <algorithm>

namespace halocline {
namespace {

/// Nothing unless the filters are deflate, perhaps after shuffle, on a plain real type.
std::optional<ChunkCoding> codingOf(hid_t dataset, const Shape& chunk)
{
    const Hdf5Id creation(H5Dget_create_plist(dataset));
    std::vector<H5Z_filter_t> filters(std::max(H5Pget_nfilters(creation), 0));
    for (unsigned i = 0; i < filters.size(); ++i)
        filters[i] = H5Pget_filter2(creation, i, nullptr, nullptr, nullptr, 0, nullptr, nullptr);
    const bool shuffled = filters == std::vector{H5Z_FILTER_SHUFFLE, H5Z_FILTER_DEFLATE};
    unsigned options = 0;
    if ((!shuffled && filters != std::vector{H5Z_FILTER_DEFLATE}) || H5Pget_chunk_opts(creation, &options) < 0
        || options != 0)
        return std::nullopt;
    const Hdf5Id type(H5Dget_type(dataset));
    for (const hid_t plain : {H5T_NATIVE_FLOAT, H5T_NATIVE_DOUBLE, H5T_NATIVE_SHORT, H5T_NATIVE_INT})
        if (H5Tequal(type, plain) > 0)
            return ChunkCoding{*elementOf(type), chunk, Compressor::Zlib, shuffled};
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

} // namespace

SourcePtr withParallelReads(const Hdf5Id& dataset, SourcePtr plain)
{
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
