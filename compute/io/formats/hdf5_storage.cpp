#include "compute/io/formats/hdf5_storage.h"

#include "compute/core/error.h"
#include "compute/io/arrays/pieces.h"

#include <algorithm>
#include <array>

namespace halocline {
namespace {

using PathText = std::array<char, 4096>;

class UnwrittenAsGaps final : public ArraySource {
public:
    UnwrittenAsGaps(const Hdf5Id& dataset, SourcePtr values, Shape chunk)
        : ArraySource(values->type(), values->shape())
        , m_dataset(dataset)
        , m_values(std::move(values))
        , m_chunk(std::move(chunk))
    {
    }

    [[nodiscard]] Shape granule() const override { return m_values->granule(); }

    void read(const Box& box, std::byte* out) const override
    {
        m_values->read(box, out);
        Box fromCorner = box;
        for (std::size_t axis = 0; axis < box.size(); ++axis)
            fromCorner[axis].begin -= box[axis].begin % m_chunk[axis];
        for (const Box& chunk : tiles(fromCorner, m_chunk))
            if (!isWritten(chunk))
                blank(chunk, box, out);
    }

private:
    [[nodiscard]] bool isWritten(const Box& chunk) const
    {
        std::vector<hsize_t> corner;
        for (const Range& range : chunk)
            corner.push_back(range.begin);
        const LibraryLock lock;
        hsize_t bytes = 0;
        return H5Dget_chunk_storage_size(m_dataset, corner.data(), &bytes) >= 0 && bytes > 0;
    }

    void blank(Box part, const Box& box, std::byte* out) const
    {
        for (std::size_t axis = 0; axis < box.size(); ++axis)
            part[axis].begin = std::max(part[axis].begin, box[axis].begin);
        std::vector<std::byte> gaps(product(shapeOf(part)) * bytesOf(type()));
        constantSource(type(), shape(), {gap, gap})->read(part, gaps.data());
        copyOverlap(gaps.data(), part, out, box, bytesOf(type()));
    }

    Hdf5Id m_dataset;
    SourcePtr m_values;
    Shape m_chunk;
};

bool hasFill(hid_t creation)
{
    H5D_fill_time_t when = H5D_FILL_TIME_IFSET;
    H5D_fill_value_t value = H5D_FILL_VALUE_DEFAULT;
    checkHdf5(H5Pget_fill_time(creation, &when));
    checkHdf5(H5Pfill_value_defined(creation, &value));
    return when != H5D_FILL_TIME_NEVER && value != H5D_FILL_VALUE_UNDEFINED;
}

void requireExternalFiles(hid_t dataset, hid_t creation)
{
    auto left = static_cast<hsize_t>(H5Sget_simple_extent_npoints(Hdf5Id(H5Dget_space(dataset))))
                * H5Tget_size(Hdf5Id(H5Dget_type(dataset)));
    PathText prefix{};
    H5Pget_efile_prefix(Hdf5Id(H5Dget_access_plist(dataset)), prefix.data(), prefix.size());
    for (int i = 0; i < H5Pget_external_count(creation) && left > 0; ++i) {
        PathText name{};
        off_t offset = 0;
        hsize_t room = 0;
        checkHdf5(H5Pget_external(creation, i, name.size() - 1, name.data(), &offset, &room));
        const hsize_t needed = std::min(left, room);
        left -= needed;
        // HDF5 itself reports a file that is missing, when it is read.
        std::error_code missing;
        const auto size = std::filesystem::file_size(std::filesystem::path(prefix.data()) / name.data(), missing);
        if (!missing && size < offset + needed)
            throw Error("Its data are in {}, which is cut short: it has {} bytes of {}.", name.data(), size,
                        offset + needed);
    }
}

/// Whether a source has all that a mapping takes of it. A mapping that grows without limit ends where its source does.
bool coversMapping(hid_t source, hid_t creation, std::size_t mapping)
{
    const Hdf5Id space(H5Dget_space(source));
    const Hdf5Id taken(H5Pget_virtual_srcspace(creation, mapping));
    const hssize_t points = H5Sget_select_npoints(Hdf5Id(H5Pget_virtual_vspace(creation, mapping)));
    if (points <= 0)
        return true;
    if (H5Sget_select_type(taken) == H5S_SEL_ALL)
        return H5Sget_simple_extent_npoints(space) >= points;
    std::array<hsize_t, H5S_MAX_RANK> first{};
    std::array<hsize_t, H5S_MAX_RANK> last{};
    checkHdf5(H5Sget_select_bounds(taken, first.data(), last.data()));
    const Shape extents = shapeOfSpace(space).value_or(Shape{0});
    return std::equal(extents.begin(), extents.end(), last.begin(),
                      [](Index extent, hsize_t index) { return std::cmp_less(index, extent); });
}

void requireVirtualSource(hid_t dataset, hid_t creation, std::size_t mapping)
{
    PathText fileName{};
    PathText name{};
    checkHdf5(H5Pget_virtual_filename(creation, mapping, fileName.data(), fileName.size()));
    checkHdf5(H5Pget_virtual_dsetname(creation, mapping, name.data(), name.size()));
    // A name with % is a pattern, which ends at the first source that is missing.
    if (fmt::format("{}{}", fileName.data(), name.data()).find('%') != std::string::npos)
        return;
    const std::filesystem::path own = fileOf(dataset);
    const std::filesystem::path given = std::string_view(fileName.data()) == "." ? own.filename() : fileName.data();
    const std::array places{own.parent_path() / given, given, own.parent_path() / given.filename()};
    const auto* const place
        = std::ranges::find_if(places, [](const auto& each) { return std::filesystem::exists(each); });
    if (place == places.end())
        throw Error("Its data are in {}, which is missing.", given.string());
    const Hdf5Id file = openHdf5(*place);
    if (!hasObject(file, name.data()) || !coversMapping(openObject(file, name.data()), creation, mapping))
        throw Error("Its data are in '{}' of {}, which is missing or cut short.", name.data(), given.string());
}

} // namespace

SourcePtr withUnwrittenAsGaps(const Hdf5Id& dataset, SourcePtr values)
{
    const Hdf5Id creation(H5Dget_create_plist(dataset));

    if (hasFill(creation))
        return values;
    if (H5Pget_layout(creation) == H5D_CONTIGUOUS && H5Dget_storage_size(dataset) == 0)
        return constantSource(values->type(), values->shape(), {gap, gap});
    if (H5Pget_layout(creation) != H5D_CHUNKED)
        return values;
    std::vector<hsize_t> chunk(values->shape().size());
    checkHdf5(H5Pget_chunk(creation, static_cast<int>(chunk.size()), chunk.data()));
    return std::make_shared<UnwrittenAsGaps>(dataset, std::move(values), Shape(chunk.begin(), chunk.end()));
}

void requireOuterStorage(hid_t dataset, hid_t creation)
{
    if (H5Pget_external_count(creation) > 0)
        requireExternalFiles(dataset, creation);
    std::size_t mappings = 0;
    if (H5Pget_layout(creation) == H5D_VIRTUAL)
        checkHdf5(H5Pget_virtual_count(creation, &mappings));
    for (std::size_t mapping = 0; mapping < mappings; ++mapping)
        requireVirtualSource(dataset, creation, mapping);
}

} // namespace halocline
