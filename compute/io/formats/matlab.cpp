#include "compute/io/arrays/library_lock.h"
#include "compute/io/arrays/sources.h"
#include "compute/io/formats/format.h"
#include "compute/io/formats/hdf5_objects.h"

#include <matio.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <zlib.h>

namespace halocline {
namespace {

using MatFile = std::unique_ptr<mat_t, decltype(&Mat_Close)>;
using MatVariable = std::unique_ptr<matvar_t, decltype(&Mat_VarFree)>;

const std::map<matio_classes, ElementType> classes{
    {MAT_C_DOUBLE, {'f', 8}}, {MAT_C_SINGLE, {'f', 4}}, {MAT_C_INT8, {'i', 1}},  {MAT_C_UINT8, {'u', 1}},
    {MAT_C_INT16, {'i', 2}},  {MAT_C_UINT16, {'u', 2}}, {MAT_C_INT32, {'i', 4}}, {MAT_C_UINT32, {'u', 4}},
    {MAT_C_INT64, {'i', 8}},  {MAT_C_UINT64, {'u', 8}}};

MatFile openMat(const std::filesystem::path& path)
{
    Mat_LogInitFunc("halocline", [](int, auto*) { });
    MatFile file(Mat_Open(path.c_str(), MAT_ACC_RDONLY), Mat_Close);
    if (!file)
        throw Error("{} is cut short or damaged.", path.string());
    return file;
}

constexpr int compressedElement = 15;

struct Level5Element {
    int type = 0;
    Range bytes;
};

/// One for each variable. Throws Error for a cut file, which matio would read up to the cut, and report nothing.
std::vector<Level5Element> level5Elements(const Bytes& file)
{
    const ElementType word{'u', 4, file.text(126, 2) == "MI"};
    std::vector<Level5Element> elements;
    for (Index offset = 128; offset < file.size(); offset = elements.back().bytes.end) {
        std::array<double, 2> tag{};
        word.decode(reinterpret_cast<const std::byte*>(file.text(offset, 8).data()), 2,
                    reinterpret_cast<std::byte*>(tag.data()));
        file.require(static_cast<double>(offset), 8 + tag[1]);
        elements.push_back(
            {static_cast<int>(std::min(tag[0], 255.0)), {offset + 8, offset + 8 + static_cast<Index>(tag[1])}});
    }
    return elements;
}

/// matio stops inflating at the last value, just before the checksum.
bool inflatesSoundly(const Bytes& file, Range bytes)
{
    constexpr Index block = Index{1} << 18;
    z_stream stream{};
    int status = inflateInit(&stream);
    std::vector<Bytef> ignored(block);
    for (const Box& part : tiles({bytes}, {block})) {
        std::string stored = file.text(part[0].begin, part[0].size());
        stream.next_in = reinterpret_cast<Bytef*>(stored.data());
        stream.avail_in = static_cast<uInt>(stored.size());
        while (status == Z_OK && stream.avail_in > 0) {
            stream.next_out = ignored.data();
            stream.avail_out = block;
            status = inflate(&stream, Z_NO_FLUSH);
        }
    }
    inflateEnd(&stream);
    return status == Z_STREAM_END;
}

SourcePtr readArray(const std::filesystem::path& path, const std::string& name, ElementType element, const Shape& shape,
                    Level5Element stored)
{
    if (stored.type == compressedElement && !inflatesSoundly(*fileBytes(path), stored.bytes))
        throw Error("'{}' of {} is damaged: it fails its checksum.", name, path.string());
    const LibraryLock lock;
    const MatFile file = openMat(path);
    const MatVariable array(Mat_VarReadInfo(file.get(), name.c_str()), Mat_VarFree);
    const Index count = product(shape);
    const Index partBytes = element.kind == 'c' ? element.bytes / 2 : element.bytes;
    if (!array || Mat_VarReadDataAll(file.get(), array.get()) != 0 || !array->data
        || static_cast<Index>(array->nbytes) != count * partBytes)
        throw Error("'{}' of {} is damaged.", name, path.string());
    // The parts of a complex array are stored apart, and take turns here.
    const auto* parts = static_cast<const mat_complex_split_t*>(array->data);
    const Index total = count * element.bytes;
    Index done = 0;
    const auto next = [&](void* block, std::size_t most) {
        const Index bytes = std::min(static_cast<Index>(most), total - done);
        const Index run = element.kind == 'c' ? partBytes : bytes;
        for (Index at = done; at < done + bytes; at += run) {
            const void* from = element.kind != 'c' ? array->data : at / run % 2 == 0 ? parts->Re : parts->Im;
            const Index offset = element.kind == 'c' ? at / element.bytes * run : at;
            std::memcpy(static_cast<char*>(block) + (at - done), static_cast<const char*>(from) + offset, run);
        }
        done += bytes;
        return static_cast<std::size_t>(bytes);
    };
    return rawSource(spilledBytes(next), 0, element, shape);
}

/// Level 7.3 is HDF5, which can be read in parts.
SourcePtr sourceOf(const std::filesystem::path& path, bool isHdf5, const std::string& name, ElementType element,
                   const Shape& shape, Level5Element stored)
{
    if (isHdf5) {
        const Hdf5Id file = openHdf5(path);
        if (const auto array = Hdf5Array::of(openObject(file, name)); array && array->shape == shape)
            return array->source(file, name);
    }
    return lazySource(element.scalar(), shape,
                      std::bind_front(readArray, std::filesystem::absolute(path), name, element, shape, stored));
}

/// The numeric and logical arrays of a MATLAB file of level 5 or 7.3.
Dataset readMatlab(const std::filesystem::path& path)
{
    const LibraryLock lock;
    const MatFile file = openMat(path);
    const std::vector elements
        = Mat_GetVersion(file.get()) == MAT_FT_MAT5 ? level5Elements(*fileBytes(path)) : std::vector<Level5Element>();
    auto nextElement = elements.begin();
    Dataset dataset{.format = Mat_GetVersion(file.get()) == MAT_FT_MAT73 ? "MATLAB 7.3" : "MATLAB level 5",
                    .fastestFirst = true};
    Names others;
    while (const MatVariable array{Mat_VarReadNextInfo(file.get()), Mat_VarFree}) {
        const Level5Element stored = nextElement == elements.end() ? Level5Element() : *nextElement++;
        const std::string name = array->name ? array->name : "";
        const Shape shape(std::make_reverse_iterator(array->dims + array->rank),
                          std::make_reverse_iterator(array->dims));
        const auto known = classes.find(array->class_type);
        if (known == classes.end() || name.empty() || std::ranges::count(shape, 0) > 0
            || (array->isComplex != 0 && known->second.kind != 'f')) {
            others.push_back(name);
            continue;
        }
        const ElementType element = array->isComplex != 0 ? ElementType{'c', 2 * known->second.bytes} : known->second;
        Variable variable = makeVariable(
            name, sourceOf(path, Mat_GetVersion(file.get()) == MAT_FT_MAT73, name, element, shape, stored));
        variable.storedType = element.name();
        variable.auxiliary = product(shape) == 1;
        dataset.variables.push_back(std::move(variable));
    }
    if (!others.empty())
        dataset.notes.push_back(fmt::format("Not numeric arrays, so not listed: {}.", listed(others)));
    return dataset;
}

} // namespace

Format matlabFormat()
{
    return {"MATLAB", [](const std::filesystem::path&, std::string_view head) { return head.starts_with("MATLAB "); },
            readMatlab};
}

} // namespace halocline
