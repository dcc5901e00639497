#include "compute/io/formats/nifti_header.h"

#include "compute/core/error.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

namespace halocline {
namespace {

/// Where a field starts, and its type.
struct Field {
    std::size_t offset;
    char kind;
    Index bytes;
};

struct Layout {
    std::int32_t size;
    std::size_t magic, description;
    Field dim, intentParameters, intent, datatype, bitpix, pixdim, dataOffset, scaling, units, timeOffset, formCodes,
        quaternion, sform;
};

constexpr std::array<Layout, 2> layouts{{
    {348,
     344,
     148,
     {40, 'i', 2},
     {56, 'f', 4},
     {68, 'i', 2},
     {70, 'i', 2},
     {72, 'i', 2},
     {76, 'f', 4},
     {108, 'f', 4},
     {112, 'f', 4},
     {123, 'u', 1},
     {136, 'f', 4},
     {252, 'i', 2},
     {256, 'f', 4},
     {280, 'f', 4}},
    {540,
     4,
     240,
     {16, 'i', 8},
     {80, 'f', 8},
     {504, 'i', 4},
     {12, 'i', 2},
     {14, 'i', 2},
     {104, 'f', 8},
     {168, 'i', 8},
     {176, 'f', 8},
     {500, 'i', 4},
     {216, 'f', 8},
     {344, 'i', 4},
     {352, 'f', 8},
     {400, 'f', 8}},
}};

const std::map<int, ElementType> datatypes{{2, {'u', 1}},   {4, {'i', 2}},    {8, {'i', 4}},    {16, {'f', 4}},
                                           {32, {'c', 8}},  {64, {'f', 8}},   {256, {'i', 1}},  {512, {'u', 2}},
                                           {768, {'u', 4}}, {1024, {'i', 8}}, {1280, {'u', 8}}, {1792, {'c', 16}}};

double numberAt(std::string_view bytes, Field field, bool bigEndian, std::size_t index = 0)
{
    const ElementType element{field.kind, field.bytes, bigEndian};
    double wide = 0;
    float narrow = 0;
    const bool single = isSingle(element.scalar());
    element.decode(reinterpret_cast<const std::byte*>(&bytes[field.offset + index * field.bytes]), 1,
                   single ? reinterpret_cast<std::byte*>(&narrow) : reinterpret_cast<std::byte*>(&wide));
    return single ? narrow : wide;
}

/// The version, and whether the file is big-endian.
std::optional<std::pair<int, bool>> formOf(std::string_view bytes)
{
    for (const int version : {1, 2})
        for (const bool bigEndian : {false, true})
            if (bytes.size() >= 4 && numberAt(bytes, {0, 'i', 4}, bigEndian) == layouts[version - 1].size)
                return std::pair(version, bigEndian);
    return std::nullopt;
}

ImageGeometry::Affine rotationOf(const ImageGeometry& geometry)
{
    const auto [b, c, d] = geometry.quaternion;
    const double a = std::sqrt(std::max(0.0, 1 - b * b - c * c - d * d));
    ImageGeometry::Affine affine{{{a * a + b * b - c * c - d * d, 2 * (b * c - a * d), 2 * (b * d + a * c)},
                                  {2 * (b * c + a * d), a * a + c * c - b * b - d * d, 2 * (c * d - a * b)},
                                  {2 * (b * d - a * c), 2 * (c * d + a * b), a * a + d * d - b * b - c * c}}};
    for (auto& row : affine)
        for (std::size_t axis = 0; axis < 3; ++axis)
            row[axis] *= geometry.pixdim[axis + 1] * (axis == 2 && geometry.pixdim[0] < 0 ? -1 : 1);
    return affine;
}

template <class Number>
ImageGeometry geometryOf(const Layout& layout, Number number)
{
    ImageGeometry geometry{.sformCode = static_cast<int>(number(layout.formCodes, 1)),
                           .qformCode = static_cast<int>(number(layout.formCodes, 0)),
                           .units = static_cast<int>(number(layout.units, 0))};
    geometry.lengthUnits = std::array{"mm", "m", "mm", "µm"}[geometry.units & 3];
    for (std::size_t i = 0; i < geometry.pixdim.size(); ++i)
        geometry.pixdim[i] = number(layout.pixdim, i);
    for (std::size_t i = 0; i < 3; ++i)
        geometry.quaternion[i] = number(layout.quaternion, i);
    geometry.qform = rotationOf(geometry);
    for (std::size_t row = 0; row < 3; ++row) {
        geometry.qform[row][3] = number(layout.quaternion, 3 + row);
        for (std::size_t column = 0; column < 4; ++column)
            geometry.sform[row][column] = number(layout.sform, 4 * row + column);
        geometry.affine[row][row] = geometry.pixdim[row + 1] > 0 ? geometry.pixdim[row + 1] : 1;
    }
    geometry.affine = geometry.sformCode > 0   ? geometry.sform
                      : geometry.qformCode > 0 ? geometry.qform
                                               : geometry.affine;
    return geometry;
}

void put(std::string& bytes, Field field, std::size_t index, double value)
{
    const auto narrow = static_cast<float>(value);
    const auto whole = field.kind == 'f' ? 0 : static_cast<std::int64_t>(value);
    const void* source = field.kind != 'f'  ? static_cast<const void*>(&whole)
                         : field.bytes == 4 ? static_cast<const void*>(&narrow)
                                            : &value;
    std::memcpy(&bytes[field.offset + index * field.bytes], source, field.bytes);
}

} // namespace

bool NiftiHeader::recognises(std::string_view bytes)
{
    return formOf(bytes).has_value();
}

NiftiHeader NiftiHeader::parse(std::string_view bytes)
{
    const auto form = formOf(bytes);
    if (!form || std::ssize(bytes) < layouts[form->first - 1].size)
        throw Error("Its NIfTI header is {}.", form ? "cut short" : "damaged");
    const Layout& layout = layouts[form->first - 1];
    const auto number = [&](Field field, std::size_t index = 0) { return numberAt(bytes, field, form->second, index); };
    const std::string_view magic = bytes.substr(layout.magic, 2);
    if (magic != "n+" && magic != "ni")
        throw Error("It is an Analyze 7.5 image, which does not say which side is left. Convert it to NIfTI first.");
    const auto datatype = datatypes.find(static_cast<int>(number(layout.datatype)));
    if (datatype == datatypes.end())
        throw Error("Its voxels are of NIfTI type {}, which is not a plain number.", number(layout.datatype));
    const std::string_view description = bytes.substr(layout.description, 80);
    NiftiHeader header{form->first,
                       magic == "ni",
                       {datatype->second.kind, datatype->second.bytes, form->second},
                       {},
                       number(layout.dataOffset),
                       number(layout.scaling),
                       number(layout.scaling, 1),
                       number(layout.timeOffset),
                       static_cast<int>(number(layout.intent)),
                       {number(layout.intentParameters), number(layout.intentParameters, 1)},
                       std::string(description.substr(0, description.find('\0'))),
                       geometryOf(layout, number)};
    const double rank = number(layout.dim);
    for (std::size_t axis = 1; rank <= 7 && static_cast<double>(axis) <= rank; ++axis)
        header.shape.push_back(static_cast<Index>(std::clamp(number(layout.dim, axis), 0.0, 1e15)));
    if (header.shape.empty() || std::ranges::min(header.shape) < 1
        || !(header.dataOffset >= 0 && header.dataOffset < 1e15))
        throw Error("The sizes in its NIfTI header are impossible.");
    // Old writers leave the offset of a single file at 0.
    header.dataOffset = header.paired ? header.dataOffset : std::max(header.dataOffset, layout.size + 4.0);
    return header;
}

std::string NiftiHeader::bytes() const
{
    const Layout& layout = layouts[version - 1];
    std::string out(layout.size + 4, '\0');
    put(out, {0, 'i', 4}, 0, layout.size);
    out.replace(layout.magic, version == 1 ? 4 : 8, version == 1 ? "n+1" : "n+2\0\r\n\032\n", version == 1 ? 4 : 8);
    description.copy(&out[layout.description], 79);
    put(out, layout.dim, 0, static_cast<double>(shape.size()));
    for (std::size_t i = 0; i < 8; ++i) {
        put(out, layout.pixdim, i, geometry.pixdim[i]);
        if (i > 0)
            put(out, layout.dim, i, i <= shape.size() ? static_cast<double>(shape[i - 1]) : 1);
    }
    for (std::size_t row = 0; row < 3; ++row) {
        put(out, layout.quaternion, row, geometry.quaternion[row]);
        put(out, layout.quaternion, 3 + row, geometry.qform[row][3]);
        for (std::size_t column = 0; column < 4; ++column)
            put(out, layout.sform, 4 * row + column, geometry.sform[row][column]);
    }
    put(out, layout.datatype, 0, element.bytes == 4 ? 16 : 64);
    put(out, layout.bitpix, 0, 8 * static_cast<double>(element.bytes));
    put(out, layout.dataOffset, 0, static_cast<double>(out.size()));
    put(out, layout.scaling, 0, 1);
    put(out, layout.units, 0, geometry.units);
    put(out, layout.formCodes, 0, geometry.qformCode);
    put(out, layout.formCodes, 1, geometry.sformCode);
    put(out, layout.intent, 0, intent);
    put(out, layout.intentParameters, 0, intentParameters[0]);
    put(out, layout.intentParameters, 1, intentParameters[1]);
    return out;
}

} // namespace halocline
