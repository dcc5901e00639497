#include "compute/io/formats/nifti.h"

#include "compute/io/arrays/gzip.h"
#include "compute/io/arrays/sources.h"
#include "compute/io/formats/format.h"
#include "compute/io/formats/nifti_header.h"

#include <algorithm>

namespace halocline {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longestNiftiHeader = 544;

std::string pairExtension(const fs::path& path)
{
    return lowerCase((lowerCase(path.extension().string()) == ".gz" ? path.stem() : path).extension().string());
}

fs::path otherHalf(fs::path path, const std::string& extension)
{
    if (lowerCase(path.extension().string()) == ".gz")
        path.replace_extension();
    const bool upper = path.extension() == ".HDR" || path.extension() == ".IMG";
    path.replace_extension(!upper ? extension : extension == ".hdr" ? ".HDR" : ".IMG");
    return fs::exists(path) || !fs::exists(path.string() + ".gz") ? path : fs::path(path.string() + ".gz");
}

SourcePtr voxelsOf(const NiftiHeader& header, const fs::path& path, const Shape& shape)
{
    const auto over = [element = header.element, offset = static_cast<Index>(header.dataOffset),
                       shape](BytesPtr bytes) { return rawSource(std::move(bytes), offset, element, shape); };
    if (readFile(path, 2) != "\x1f\x8b")
        return over(fileBytes(path));
    return lazySource(header.element.scalar(), shape, [over, file = fs::absolute(path)] {
        try {
            return over(inflatedBytes(file));
        } catch (const Error& error) {
            throw Error("{} cannot be read. {}", file.string(), error.what());
        }
    });
}

/// An axis has coordinates if it runs along the world axis of its name, and nothing else moves along that.
void placeAxis(Dimension& dim, const NiftiHeader& header)
{
    const ImageGeometry& geometry = header.geometry;
    const auto axis = static_cast<std::size_t>(dim.role);
    dim.why.role = "by position, from the front";
    if (dim.role == Role::Other || !(geometry.pixdim[axis + 1] > 0))
        return;
    const bool isTime = dim.role == Role::Time;
    dim.spacing = geometry.pixdim[axis + 1];
    dim.units = isTime ? std::array{"", "s", "ms", "us", "Hz", "ppm", "rad/s", ""}[geometry.units >> 3 & 7]
                       : std::array{"mm", "m", "mm", "µm"}[geometry.units & 3];
    const auto offAxis = [&](std::size_t other) {
        return std::abs(geometry.affine[axis][other % 3]) + std::abs(geometry.affine[other % 3][axis]);
    };
    const bool aligned = !isTime && geometry.isOriented() && offAxis(axis + 1) + offAxis(axis + 2) < 1e-6 * dim.spacing;
    constexpr Index longestLabelled = Index{1} << 24;
    for (Index i = 0; i < dim.size && dim.size <= longestLabelled && (isTime || aligned); ++i)
        dim.nodes.push_back(isTime ? header.timeOffset + dim.spacing * static_cast<double>(i)
                                   : geometry.affine[axis][3] + geometry.affine[axis][axis] * static_cast<double>(i));
}

/// The geometry of a result whose axes may start past the input's first voxel.
ImageGeometry shifted(ImageGeometry geometry, const std::array<Index, 3>& origin)
{
    for (ImageGeometry::Affine* affine : {&geometry.sform, &geometry.qform})
        for (auto& row : *affine)
            for (std::size_t axis = 0; axis < 3; ++axis)
                row[3] += row[axis] * static_cast<double>(origin[axis]);
    return geometry;
}

/// The F intent holds one pair of degrees of freedom, so it is set only if all tested voxels share them.
void describeStatistic(const Result& result, const Column& column, NiftiHeader& header)
{
    constexpr int fTest = 4;
    constexpr int pValue = 22;
    constexpr int log10PValue = 24;
    header.intent = column.name == "p" || column.name == "q" || column.name == "p_fwe" ? pValue
                    : column.name == "logp"                                            ? log10PValue
                                                                                       : 0;
    if (column.name != "F")
        return;
    header.intent = fTest;
    for (std::size_t i = 0; i < 2; ++i) {
        Values freedoms = result.column(i == 0 ? "df1" : "df2").values;
        std::erase_if(freedoms, [](double df) { return std::isnan(df); });
        header.intentParameters[i] = freedoms.empty() ? 0 : std::ranges::max(freedoms);
        header.intent = freedoms.empty() || std::ranges::min(freedoms) < header.intentParameters[i] ? 0 : header.intent;
    }
}

} // namespace

bool isNifti(const fs::path& path, std::string_view head)
{
    if (pairExtension(path) == ".img")
        return fs::exists(otherHalf(path, ".hdr"));
    return NiftiHeader::recognises(head.starts_with("\x1f\x8b") ? readInflated(path, 4) : head);
}

Dataset readNifti(const fs::path& path)
{
    const NiftiHeader header = NiftiHeader::parse(
        readInflated(pairExtension(path) == ".img" ? otherHalf(path, ".hdr") : path, longestNiftiHeader));
    Shape shape = header.shape;
    while (shape.size() > 3 && shape.back() == 1)
        shape.pop_back();
    std::ranges::reverse(shape);
    // A slope of 0 or NaN means unscaled.
    const bool scaled = std::isfinite(header.slope) && header.slope != 0;
    const Packing packing{.scale = scaled ? header.slope : 1,
                          .offset = scaled && std::isfinite(header.intercept) ? header.intercept : 0};
    Variable image = makeVariable(
        "data", unpackedSource(voxelsOf(header, header.paired ? otherHalf(path, ".img") : path, shape), packing));
    image.description = header.description;
    image.storedType = header.element.name() + (packing.scales() ? ", scaled" : "");
    for (Dimension& dim : image.dims)
        placeAxis(dim, header);
    const ImageGeometry& geometry = header.geometry;
    const std::string note = geometry.isOriented()
                                 ? fmt::format("The voxel axes x, y, z run toward {}, by the {}.",
                                               geometry.orientation(), geometry.sformCode > 0 ? "sform" : "qform")
                                 : "The header has neither sform nor qform, so left and right are unknown.";
    return {.format = fmt::format("NIfTI-{}", header.version),
            .variables = {image},
            .notes = {note},
            .fastestFirst = true,
            .geometry = geometry};
}

void writeNifti(const Result& result, const Column& column, OutputFile& file)
{
    NiftiHeader header{.element = {'f', 8},
                       .shape = column.shape(),
                       .description = "Halocline " + column.name,
                       .geometry = {.pixdim = {1, 1, 1, 1, 1, 1, 1, 1}}};
    if (header.shape.size() > 7 || result.complexType)
        throw Error("{} cannot be written: NIfTI output takes a real array of at most 7 axes.", file.target().string());
    std::vector<Walk> walks;
    for (const Index stride : denseStrides(header.shape))
        walks.emplace_back(header.shape[walks.size()], 0, stride);
    if (result.fastestFirst)
        std::ranges::reverse(header.shape);
    else
        std::ranges::reverse(walks);
    if (result.geometry && std::ranges::none_of(column.axes, [](const ResultAxis& axis) {
            return axis.cycle > 0 || !axis.labels.empty();
        })) {
        // An axis that was selected or averaged away stays, with one voxel.
        for (const Role role : {Role::X, Role::Y, Role::Z})
            if (std::ranges::count(column.axes, role, &ResultAxis::role) == 0)
                header.shape.insert(header.shape.begin() + static_cast<int>(role), 1);
        header.geometry = shifted(*result.geometry, result.origin);
    }
    header.shape.resize(std::max<std::size_t>(header.shape.size(), 1), 1);
    header.version = std::ranges::max(header.shape) > 32767 ? 2 : 1;
    if (result.analysis == Analysis::Fmap)
        describeStatistic(result, column, header);
    const Values values = gathered(column.values, walks);
    writeDeflated(file, header.bytes().append(reinterpret_cast<const char*>(values.data()), 8 * values.size()));
}

Format niftiFormat()
{
    return {"NIfTI", isNifti, readNifti};
}

} // namespace halocline
