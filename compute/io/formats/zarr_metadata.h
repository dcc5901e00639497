#pragma once

#include "compute/io/arrays/compression.h"
#include "compute/io/conventions/labelled.h"

namespace halocline {

/// What the metadata of one Zarr array say, in version 2 or 3.
struct ZarrArray {
    struct Shards {
        Shape shape;
        bool indexAtEnd = true;
        bool checksum = false;
    };

    Shape shape;
    ChunkCoding coding; ///< Of the smallest chunks, in the order in which they are stored.
    bool fortran = false; ///< Chunks have their axes in reverse.
    bool checksum = false; ///< Each chunk ends in a CRC-32C.
    std::optional<Shards> shards;
    std::string keyPrefix;
    char keySeparator = '.';
    std::complex<double> fill{gap, gap};
    Names dimensions;
    std::string unsupported; ///< A codec that cannot be decoded.
};

struct ZarrNode {
    Attributes attributes;
    bool isGroup = false;
    std::optional<ZarrArray> array; ///< Absent for a group, and for an array of anything but numbers.
    bool zeroIsDoubtful = false; ///< xarray would take its zeros for gaps.
};

/// From the texts of .zarray and .zattrs, which are empty where there is no such file. Throws Error.
ZarrNode parseZarr2(const std::string& array, const std::string& attributes);
/// From the text of zarr.json. Throws Error.
ZarrNode parseZarr3(const std::string& text);

} // namespace halocline
