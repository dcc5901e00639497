#include "compute/io/arrays/library_lock.h"
#include "compute/io/arrays/sources.h"
#include "compute/io/formats/format.h"
#include "compute/io/formats/hdf5_objects.h"

#include <matio.h>

#include <algorithm>
#include <cstring>
#include <map>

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

/// matio would read the variables of a cut level-5 file up to the cut, and report nothing.
void requireWholeLevel5(const Bytes& file)
{
    const bool bigEndian = file.text(126, 2) == "MI";
    for (double offset = 128; offset < static_cast<double>(file.size());) {
        double length = 0;
        ElementType{'u', 4, bigEndian}.decode(
            reinterpret_cast<const std::byte*>(file.text(static_cast<Index>(offset) + 4, 4).data()), 1,
            reinterpret_cast<std::byte*>(&length));
        file.require(offset, 8 + length);
        offset += 8 + length;
    }
}

SourcePtr readArray(const std::filesystem::path& path, const std::string& name, ElementType element, const Shape& shape)
{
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
                   const Shape& shape)
{
    if (isHdf5) {
        const Hdf5Id file = openHdf5(path);
        if (const auto array = Hdf5Array::of(openObject(file, name)); array && array->shape == shape)
            return array->source(file, name);
    }
    return lazySource(element.scalar(), shape,
                      std::bind_front(readArray, std::filesystem::absolute(path), name, element, shape));
}

/// The numeric and logical arrays of a MATLAB file of level 5 or 7.3.
Dataset readMatlab(const std::filesystem::path& path)
{
    const LibraryLock lock;
    const MatFile file = openMat(path);
    if (Mat_GetVersion(file.get()) == MAT_FT_MAT5)
        requireWholeLevel5(*fileBytes(path));
    Dataset dataset{.format = Mat_GetVersion(file.get()) == MAT_FT_MAT73 ? "MATLAB 7.3" : "MATLAB level 5",
                    .fastestFirst = true};
    Names others;
    while (const MatVariable array{Mat_VarReadNextInfo(file.get()), Mat_VarFree}) {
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
        Variable variable
            = makeVariable(name, sourceOf(path, Mat_GetVersion(file.get()) == MAT_FT_MAT73, name, element, shape));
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
