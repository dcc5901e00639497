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
                       : geometry.lengthUnits;
    const auto offAxis = [&](std::size_t other) {
        return std::abs(geometry.affine[axis][other % 3]) + std::abs(geometry.affine[other % 3][axis]);
    };
    const bool aligned = !isTime && geometry.isOriented() && offAxis(axis + 1) + offAxis(axis + 2) < 1e-6 * dim.spacing;
    constexpr Index longestLabelled = Index{1} << 24;
    for (Index i = 0; i < dim.size && dim.size <= longestLabelled && (isTime || aligned); ++i)
        dim.nodes.push_back(isTime ? header.timeOffset + dim.spacing * static_cast<double>(i)
                                   : geometry.affine[axis][3] + geometry.affine[axis][axis] * static_cast<double>(i));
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

Format niftiFormat()
{
    return {"NIfTI", isNifti, readNifti};
}

} // namespace halocline
