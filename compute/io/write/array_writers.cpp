#include "compute/io/write/array_writers.h"

#include "compute/core/error.h"
#include "compute/io/arrays/gzip.h"
#include "compute/io/arrays/sink.h"
#include "compute/io/formats/nifti_header.h"

#include <algorithm>
#include <fmt/ranges.h>

namespace halocline {
namespace {

/// For each axis of the file, slowest first, the variable's own.
Shape inputOrder(const Variable& variable)
{
    Shape order = indicesIn({0, std::ssize(variable.dims)});
    if (!variable.inputPlaces.empty())
        std::ranges::sort(order, {}, [&](Index axis) { return variable.inputPlaces[axis]; });
    return order;
}

Shape extentsIn(const Shape& order, const Variable& variable)
{
    Shape extents;
    for (const Index axis : order)
        extents.push_back(variable.dims[axis].size);
    return extents;
}

void putValues(const Variable& variable, Shape order, const OutputFile& file, const PutBytes& put)
{
    constexpr Index mostHeld = Index{16} << 20;
    SourcePtr source = variable.source;
    for (Index& axis : order)
        axis = static_cast<Index>(variable.storageAxis(axis));
    if (!std::ranges::is_sorted(order)) {
        Sink copy = permuted(*source, order, {source->bytes() > mostHeld, file.path().parent_path()});
        source = copy.source(copy.shape());
    }
    std::string bytes;
    for (const Box& run : runsOf(source->shape(), usualRun)) {
        bytes.resize(product(shapeOf(run)) * bytesOf(source->type()));
        source->read(run, reinterpret_cast<std::byte*>(bytes.data()));
        put(bytes);
    }
}

std::string npyHeader(Scalar type, const Shape& shape, bool fortranOrder)
{
    constexpr std::size_t alignment = 64;
    constexpr std::size_t preamble = 10;
    std::string header = fmt::format("{{'descr': '<{}{}', 'fortran_order': {}, 'shape': ({}{}), }}",
                                     isComplex(type) ? 'c' : 'f', bytesOf(type), fortranOrder ? "True" : "False",
                                     fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
    header.resize(header.size() + alignment - (preamble + header.size()) % alignment, ' ');
    header.back() = '\n';
    return std::string("\x93NUMPY\1") + '\0' + static_cast<char>(header.size() & 255)
           + static_cast<char>(header.size() >> 8) + header;
}

/// For a part that may start past the image's first voxel.
ImageGeometry fromOwnOrigin(ImageGeometry geometry)
{
    for (ImageGeometry::Affine* affine : {&geometry.sform, &geometry.qform})
        for (auto& row : *affine)
            for (std::size_t axis = 0; axis < 3; ++axis)
                row[3] += row[axis] * static_cast<double>(geometry.origin[axis]);
    return geometry;
}

/// An intent holds one set of degrees of freedom, so it is set only if all tested voxels share them.
void describeTest(const Dataset& map, int intent, const std::vector<Statistic>& freedoms, NiftiHeader& header)
{
    header.intent = intent;
    for (std::size_t i = 0; const Statistic freedom : freedoms) {
        const Extremes found = extremesOf(*map.at(freedom).source);
        header.intentParameters[i++] = found.count > 0 ? found.high : 0;
        if (found.low != found.high)
            header.intent = 0;
    }
}

void describeStatistic(const Dataset& map, Statistic statistic, NiftiHeader& header)
{
    enum Intent { TTest = 3, FTest = 4, ZScore = 5, PValue = 22, Log10PValue = 24 };
    if (statistic == Statistic::F)
        describeTest(map, FTest, {Statistic::Df1, Statistic::Df2}, header);
    else if (statistic == Statistic::T)
        describeTest(map, TTest, {Statistic::Df2}, header);
    else if (statistic == Statistic::Score)
        header.intent = ZScore;
    else if (isProbability(statistic))
        header.intent = PValue;
    else if (statistic == Statistic::LogP)
        header.intent = Log10PValue;
}

bool liesInSpace(const Variable& variable)
{
    return std::ranges::none_of(variable.dims,
                                [](const Dimension& axis) { return axis.bins.areSpectral() || !axis.labels.empty(); });
}

} // namespace

void writeNpy(const Dataset& dataset, const Variable& variable, OutputFile& file)
{
    const Shape order = inputOrder(variable);
    file.stream([&](std::ostream& out) {
        out << npyHeader(variable.source->type(), dataset.asListed(extentsIn(order, variable)), dataset.fastestFirst);
        putValues(variable, order, file, [&](std::string_view bytes) { out << bytes; });
    });
}

void writeNifti(const Dataset& dataset, const Variable& variable, OutputFile& file)
{
    const Scalar type = variable.source->type();
    if (variable.dims.size() > 7 || isComplex(type))
        throw Error("{} cannot be written: NIfTI output takes a real array of at most 7 axes.", file.target().string());
    // NIfTI's first axis is its fastest, and it must be the one that the dataset's users list first.
    const Shape fastestFirst = dataset.asListed(inputOrder(variable));
    NiftiHeader header{.element = {'f', bytesOf(type)},
                       .shape = extentsIn(fastestFirst, variable),
                       .description = "Halocline " + variable.name,
                       .geometry = {.pixdim = {1, 1, 1, 1, 1, 1, 1, 1}}};
    if (dataset.geometry && liesInSpace(variable)) {
        // An axis that was selected or averaged away stays, with one voxel.
        for (const Role role : {Role::X, Role::Y, Role::Z})
            if (std::ranges::count(variable.dims, role, &Dimension::role) == 0)
                header.shape.insert(header.shape.begin() + static_cast<int>(role), 1);
        header.geometry = fromOwnOrigin(*dataset.geometry);
    }
    header.shape.resize(std::max<std::size_t>(header.shape.size(), 1), 1);
    header.version = std::ranges::max(header.shape) > 32767 ? 2 : 1;
    describeStatistic(dataset, variable.statistic, header);
    writeDeflated(file, [&](const PutBytes& put) {
        put(header.bytes());
        putValues(variable, {fastestFirst.rbegin(), fastestFirst.rend()}, file, put);
    });
}

} // namespace halocline
