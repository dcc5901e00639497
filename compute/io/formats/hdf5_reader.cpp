#include "compute/io/formats/hdf5_reader.h"

#include "compute/core/error.h"
#include "compute/io/conventions/labelled.h"
#include "compute/io/formats/format.h"
#include "compute/io/formats/hdf5_chunks.h"
#include "compute/io/formats/hdf5_record.h"
#include "compute/io/formats/hdf5_storage.h"
#include "compute/io/formats/netcdf_reader.h"

#include <hdf5_hl.h>

#include <algorithm>
#include <array>
#include <fmt/format.h>

namespace halocline {
namespace {

Attributes attributesOf(hid_t object)
{
    Attributes attributes;
    const auto add = [](hid_t owner, const char* name, const H5A_info_t*, void* list) {
        const Hdf5Id type(H5Aget_type(Hdf5Id(H5Aopen(owner, name, H5P_DEFAULT))));
        const H5T_class_t kind = H5Tget_class(type);
        if (kind == H5T_INTEGER || kind == H5T_FLOAT || kind == H5T_STRING)
            (*static_cast<Attributes*>(list))[name].isInteger = kind == H5T_INTEGER;
        return 0;
    };
    checkHdf5(H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &attributes));
    for (auto& [name, attribute] : attributes) {
        Record record = readAttributeRecord(object, name);
        attribute.text = std::move(record.text);
        attribute.numbers = std::move(record.numbers);
    }
    return attributes;
}

/// The path of the first scale on an axis, or else its label, or else nothing.
std::string dimensionName(hid_t dataset, unsigned axis)
{
    using Text = std::array<char, 1024>;
    Text name{};
    const auto takeFirst = [](hid_t, unsigned, hid_t scale, void* text) {
        return H5Iget_name(scale, static_cast<Text*>(text)->data(), sizeof(Text)) > 0 ? 1 : 0;
    };
    if (H5DSget_num_scales(dataset, axis) > 0 && H5DSiterate_scales(dataset, axis, nullptr, takeFirst, &name) > 0)
        return name.data() + 1;
    H5DSget_label(dataset, axis, name.data(), name.size());
    return name.data();
}

/// Dedalus names a scale by its resolution or by a hash, and the axis by a label. Components have no label.
void applyDedalus(hid_t dataset, LabelledArray& array, std::map<std::string, std::string>& labels)
{
    for (unsigned axis = 0; axis < array.dimensions.size(); ++axis) {
        std::array<char, 64> label{};
        H5DSget_label(dataset, axis, label.data(), label.size());
        if (array.dimensions[axis].empty())
            array.dimensions[axis] = "component";
        else if (label[0] != 0 && array.dimensions[axis] != "scales/constant")
            labels.try_emplace(array.dimensions[axis], fmt::format("scales/{}/{}", labels.size(), label.data()));
    }
}

/// A dimension goes by the last part of its scale's path.
void renameScales(LabelledFile& file, const std::map<std::string, std::string>& labels)
{
    const auto rename = [&](std::string& path) { path = labels.contains(path) ? labels.at(path) : path; };
    for (LabelledArray& array : file.arrays) {
        rename(array.path);
        std::ranges::for_each(array.dimensions, rename);
    }
}

/// Old NetCDF-4 files mark a dimension that has no coordinates with an empty scale.
bool isBareDimension(const LabelledArray& array)
{
    return array.attributes.text("NAME").starts_with("This is a netCDF dimension");
}

/// By which a NetCDF-4 file from before _NCProperties is known.
bool hasNetcdfMarks(hid_t dataset, const LabelledArray& array)
{
    if (isBareDimension(array) || array.attributes.contains("_Netcdf4Dimid")
        || array.attributes.contains("_Netcdf4Coordinates"))
        return true;
    constexpr double defaultFloatFill = 9.9692099683868690e+36;
    double fill = 0;
    return array.element.kind == 'f'
           && H5Pget_fill_value(Hdf5Id(H5Dget_create_plist(dataset)), H5T_NATIVE_DOUBLE, &fill) >= 0
           && fill == defaultFloatFill;
}

LabelledFile labelled(const Hdf5Id& file)
{
    LabelledFile result{.format = "HDF5", .attributes = attributesOf(openObject(file, "/"))};
    std::map<std::string, std::string> labels;
    bool isNetcdf = result.attributes.contains("_nc3_strict");
    for (const std::string& path : datasetsUnder(file)) {
        const Hdf5Id dataset = openObject(file, path);
        const auto stored = Hdf5Array::of(dataset);
        if (!stored)
            continue;
        LabelledArray array{path,
                            {},
                            attributesOf(dataset),
                            stored->element,
                            withUnwrittenAsGaps(dataset, withParallelReads(dataset, stored->source(file, path)))};
        isNetcdf = isNetcdf || hasNetcdfMarks(dataset, array);

        if (isBareDimension(array))
            continue;
        for (unsigned axis = 0; axis < stored->shape.size(); ++axis)
            array.dimensions.push_back(
                H5DSis_scale(dataset) > 0 && stored->shape.size() == 1 ? path : dimensionName(dataset, axis));
        if (join(array.dimensions, "").empty())
            array.dimensions.clear();
        if (path.starts_with("tasks/"))
            applyDedalus(dataset, array, labels);
        result.arrays.push_back(std::move(array));
    }
    renameScales(result, labels);
    if (isNetcdf) {
        result.format = "NetCDF-4";
        std::ranges::for_each(result.arrays, addDefaultFill);
    }
    return result;
}

/// A piece that one of Dedalus's processes wrote has no scales. Those are in the file that is named as its folder.
Dataset withAxesOfSet(Dataset piece, const Dataset& set)
{
    for (Variable& field : piece.variables) {
        const Variable* whole = set.find(field.path);
        if (!whole || whole->dims.size() != field.dims.size())
            throw Error("It does not fit the file of its set.");
        for (std::size_t i = 0; i < field.dims.size(); ++i) {
            const Index begin = field.dims[i].tileStart.value_or(0);
            if (begin + field.dims[i].size > whole->dims[i].size)
                throw Error("It does not fit the file of its set.");
            field.dims[i] = whole->dims[i].window({begin, begin + field.dims[i].size});
        }
    }
    piece.warnings = set.warnings;
    return piece;
}

/// The signature may follow a user block.
bool isHdf5(const std::filesystem::path&, std::string_view head)
{
    const auto at = head.find("\x89HDF\r\n\x1a\n");
    return at != std::string_view::npos && at % 512 == 0;
}

} // namespace

Dataset readHdf5(const std::filesystem::path& path)
{
    std::optional<LabelledFile> plain;
    {
        const LibraryLock lock;
        if (const Hdf5Id file = openHdf5(path); H5Aexists(file, "_NCProperties") <= 0)
            plain = labelled(file);
    }
    if (!plain)
        return readNetcdf(path);
    Dataset dataset = interpret(*plain);
    const auto isPiece
        = [](const Variable& field) { return field.attributes.contains("local_start") && field.dims.back().tileStart; };
    const auto set = std::filesystem::absolute(path).parent_path() += ".h5";
    if (std::ranges::none_of(dataset.variables, isPiece) || !std::filesystem::exists(set))
        return dataset;
    const LibraryLock lock;
    return withAxesOfSet(std::move(dataset), interpret(labelled(openHdf5(set))));
}

Format hdf5Format()
{
    return {"HDF5", isHdf5, readHdf5};
}

} // namespace halocline
