#include "compute/io/formats/hdf5_objects.h"

#include "compute/core/error.h"
#include "compute/io/formats/hdf5_storage.h"

#include <array>

namespace halocline {
namespace {

Hdf5Id memoryType(hid_t stored, Scalar type)
{
    const hid_t real = isSingle(type) ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
    if (!isComplex(type))
        return Hdf5Id(H5Tcopy(real));
    const Hdf5Id pair(H5Tcreate(H5T_COMPOUND, bytesOf(type)));
    for (const unsigned part : {0U, 1U})
        checkHdf5(H5Tinsert(pair, memberName(stored, part).c_str(), part * bytesOf(type) / 2, real));
    return pair;
}

class Hdf5Source final : public ArraySource {
public:
    Hdf5Source(const Hdf5Id& file, std::string path, const Hdf5Array& array)
        : ArraySource(array.element.scalar(), array.shape)
        , m_file(file)
        , m_path(std::move(path))
        , m_granule(array.granule)
    {
    }

    [[nodiscard]] Shape granule() const override { return m_granule; }

    void read(const Box& box, std::byte* out) const override
    {
        const LibraryLock lock;
        try {
            readBox(box, out);
        } catch (const Error& error) {

            throw Error("'{}' of {} cannot be read. {}", m_path, fileOf(m_file).string(), error.what());
        }
    }

private:
    void readBox(const Box& box, std::byte* out) const
    {
        const Hdf5Id dataset = openObject(m_file, m_path);
        const Hdf5Id space(H5Dget_space(dataset));
        if (shapeOfSpace(space) != shape())
            throw Error("Its shape differs from that of the first record.");
        std::vector<hsize_t> start;
        std::vector<hsize_t> count;
        for (const Range& range : box) {
            start.push_back(range.begin);
            count.push_back(range.size());
        }
        if (!box.empty())
            checkHdf5(H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr));
        const Hdf5Id memory(H5Screate_simple(static_cast<int>(count.size()), count.data(), nullptr));
        checkHdf5(H5Dread(dataset, memoryType(Hdf5Id(H5Dget_type(dataset)), type()), memory, space, H5P_DEFAULT, out));
    }

    Hdf5Id m_file;
    std::string m_path;
    Shape m_granule;
};

} // namespace

Hdf5Id::Hdf5Id(hid_t id)
    : m_id(id)
{
    checkHdf5(id);
}

Hdf5Id::Hdf5Id(const Hdf5Id& other)
    : m_id(other.m_id)
{
    const LibraryLock lock;
    H5Iinc_ref(m_id);
}

Hdf5Id::~Hdf5Id()
{
    const LibraryLock lock;
    H5Idec_ref(m_id);
}

void checkHdf5(std::int64_t status)
{
    if (status >= 0)
        return;
    std::string reason = "no reason given";
    const auto keepInnermost = [](unsigned depth, const H5E_error2_t* error, void* text) {
        if (depth == 0 && error->desc)
            *static_cast<std::string*>(text) = error->desc;
        return 0;
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keepInnermost, &reason);
    if (reason.starts_with("bad version number"))
        throw Error(
            "It is in a newer form of HDF5 than version {0}.{1}, which Halocline reads, or else it is damaged ({2}). "
            "Write it for {0}.{1}, as h5py does with libver='v{0}{1}', or convert it with a newer h5repack.",
            H5_VERS_MAJOR, H5_VERS_MINOR, reason);
    throw Error("{} (HDF5: {}).",
                reason.starts_with("truncated") ? "It is cut short"
                                                : "It is damaged, or uses a feature that is missing",
                reason);
}

Hdf5Id openHdf5(const std::filesystem::path& path)
{
    // A model that is running, or was killed, leaves its file marked as open. This passes over the mark, as h5clear
    // does.
    const Hdf5Id access(H5Pcreate(H5P_FILE_ACCESS));
    bool ignoresMark = true;
    checkHdf5(H5Pset(access, "clear_status_flags", &ignoresMark));
    return Hdf5Id(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access));
}

Hdf5Id openObject(hid_t parent, const std::string& path)
{
    return Hdf5Id(H5Oopen(parent, path.c_str(), H5P_DEFAULT));
}

bool hasObject(hid_t parent, const std::string& path)
{
    return H5Oexists_by_name(parent, path.c_str(), H5P_DEFAULT) > 0;
}

std::filesystem::path fileOf(hid_t object)
{
    std::array<char, 4096> name{};
    H5Fget_name(object, name.data(), name.size());
    return name.data();
}

Names childrenOf(hid_t group)
{
    Names names;
    const auto add = [](hid_t, const char* name, const H5L_info2_t* link, void* list) {
        if (link->type == H5L_TYPE_HARD)
            static_cast<Names*>(list)->emplace_back(name);
        return 0;
    };
    checkHdf5(H5Literate2(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &names));
    return names;
}

std::string memberName(hid_t compound, unsigned index)
{
    const std::unique_ptr<char, decltype(&H5free_memory)> name(H5Tget_member_name(compound, index), H5free_memory);
    return name ? name.get() : "";
}

Names datasetsUnder(hid_t group)
{
    Names paths;
    const auto add = [](hid_t, const char* name, const H5O_info2_t* object, void* list) {
        if (object->type == H5O_TYPE_DATASET)
            static_cast<Names*>(list)->emplace_back(name);
        return 0;
    };
    checkHdf5(H5Ovisit3(group, H5_INDEX_NAME, H5_ITER_INC, add, &paths, H5O_INFO_BASIC));
    return paths;
}

std::optional<Shape> shapeOfSpace(hid_t space)
{
    if (H5Sget_simple_extent_type(space) == H5S_NULL)
        return std::nullopt;
    std::array<hsize_t, H5S_MAX_RANK> extents{};
    const int rank = H5Sget_simple_extent_dims(space, extents.data(), nullptr);
    checkHdf5(rank);
    return Shape(extents.begin(), extents.begin() + rank);
}

std::optional<ElementType> elementOf(hid_t type)
{
    const auto bytes = static_cast<Index>(H5Tget_size(type));
    const bool plainSize = bytes == 1 || bytes == 2 || bytes == 4 || bytes == 8;
    const H5T_class_t kind = H5Tget_class(type);
    if (kind == H5T_FLOAT && bytes > 1 && (plainSize || bytes == 16))
        return ElementType{'f', bytes};
    if ((kind == H5T_INTEGER || kind == H5T_ENUM) && plainSize)
        return ElementType{H5Tget_sign(type) == H5T_SGN_NONE ? 'u' : 'i', bytes};
    const bool isPair = kind == H5T_COMPOUND && H5Tget_nmembers(type) == 2 && H5Tget_member_class(type, 0) == H5T_FLOAT;
    if (isPair && (bytes == 8 || bytes == 16)
        && contains({"r i", "re im", "real imag"}, memberName(type, 0) + " " + memberName(type, 1)))
        return ElementType{'c', bytes};
    return std::nullopt;
}

std::optional<Hdf5Array> Hdf5Array::of(hid_t dataset)
{
    if (H5Iget_type(dataset) != H5I_DATASET)
        return std::nullopt;
    const auto element = elementOf(Hdf5Id(H5Dget_type(dataset)));
    const auto shape = shapeOfSpace(Hdf5Id(H5Dget_space(dataset)));
    if (!element || !shape)
        return std::nullopt;
    const Hdf5Id creation(H5Dget_create_plist(dataset));
    requireOuterStorage(dataset, creation);
    std::vector<hsize_t> chunk(shape->size(), 1);
    if (H5Pget_layout(creation) == H5D_CHUNKED && H5Pget_nfilters(creation) > 0)
        checkHdf5(H5Pget_chunk(creation, static_cast<int>(chunk.size()), chunk.data()));
    return Hdf5Array{*element, *shape, {chunk.begin(), chunk.end()}};
}

SourcePtr Hdf5Array::source(const Hdf5Id& file, std::string path) const
{
    return std::make_shared<Hdf5Source>(file, std::move(path), *this);
}

} // namespace halocline
