#include "compute/io/formats/hdf5_record.h"

#include "compute/core/error.h"

#include <boost/scope/defer.hpp>

#include <cstring>

namespace halocline {
namespace {

// References can form cycles, and a damaged size must not decide an allocation.
constexpr int deepestRecord = 24;
constexpr int mostRecords = 100000;
constexpr double largestValueBytes = 1 << 30;

template <class T>
T loaded(const std::byte* data)
{
    T value{};
    std::memcpy(static_cast<void*>(&value), data, sizeof(T));
    return value;
}

class RecordReader {
public:
    explicit RecordReader(hid_t anywhere)
        : m_file(H5Iget_file_id(anywhere))
    {
    }

    Record object(hid_t id, int depth)
    {
        if (H5Iget_type(id) == H5I_DATATYPE)
            return attribute(id, "julia_type", depth);
        if (H5Iget_type(id) == H5I_DATASET)
            return stored(Hdf5Id(H5Dget_type(id)), Hdf5Id(H5Dget_space(id)), depth,
                          [&](hid_t type, void* out) { return H5Dread(id, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, out); });
        Record group;
        for (const std::string& child : exhausted(depth) ? Names() : childrenOf(id))
            group.members[child] = object(openObject(id, child), depth + 1);
        return group;
    }

    Record attribute(hid_t owner, const std::string& name, int depth)
    {
        if (H5Aexists(owner, name.c_str()) <= 0)
            return {};
        const Hdf5Id id(H5Aopen(owner, name.c_str(), H5P_DEFAULT));
        return stored(Hdf5Id(H5Aget_type(id)), Hdf5Id(H5Aget_space(id)), depth,
                      [&](hid_t type, void* out) { return H5Aread(id, type, out); });
    }

private:
    bool exhausted(int depth) { return depth > deepestRecord || ++m_records > mostRecords; }

    template <class Read>
    Record stored(hid_t type, hid_t space, int depth, Read read)
    {
        const Index count = H5Sget_simple_extent_npoints(space);
        if (count <= 0 || exhausted(depth)
            || static_cast<double>(count) * static_cast<double>(H5Tget_size(type)) > largestValueBytes)
            return {};
        Record record;
        if (H5Tget_class(type) == H5T_BITFIELD && H5Tget_size(type) == 1) {
            // As Julia's Bool is stored.
            std::vector<unsigned char> flags(count);
            checkHdf5(read(type, flags.data()));
            return {.numbers = {flags.begin(), flags.end()}, .shape = shapeOfSpace(space).value_or(Shape())};
        }
        if (H5Tget_class(type) == H5T_INTEGER || H5Tget_class(type) == H5T_FLOAT) {
            record.numbers.resize(count);
            record.shape = shapeOfSpace(space).value_or(Shape());
            checkHdf5(read(H5T_NATIVE_DOUBLE, record.numbers.data()));
            return record;
        }
        const Hdf5Id native(H5Tget_native_type(type, H5T_DIR_ASCEND));
        const std::size_t size = H5Tget_size(native);
        std::vector<std::byte> data(count * size);
        checkHdf5(read(native, data.data()));
        BOOST_SCOPE_DEFER[&]
        {
            H5Treclaim(native, space, H5P_DEFAULT, data.data());
        };
        if (count == 1)
            return value(native, data.data(), depth);
        for (Index i = 0; i < count && m_records < mostRecords; ++i)
            record.items.push_back(value(native, &data[i * size], depth));
        return record;
    }

    Record value(hid_t type, const std::byte* data, int depth)
    {
        if (exhausted(depth))
            return {};
        switch (H5Tget_class(type)) {
        case H5T_INTEGER:
        case H5T_FLOAT: return {.numbers = {number(type, data)}};
        case H5T_STRING: return {.text = text(type, data)};
        case H5T_COMPOUND: return compound(type, data, depth);
        case H5T_VLEN: return list(Hdf5Id(H5Tget_super(type)), loaded<hvl_t>(data), depth);
        case H5T_REFERENCE: {
            const bool followable = H5Tequal(type, H5T_STD_REF_OBJ) > 0 && loaded<hobj_ref_t>(data) != 0;
            return followable ? object(Hdf5Id(H5Rdereference2(m_file, H5P_DEFAULT, H5R_OBJECT, data)), depth + 1)
                              : Record();
        }
        default: return {};
        }
    }

    static double number(hid_t type, const std::byte* data)
    {
        std::vector<std::byte> converted(data, data + H5Tget_size(type));
        converted.resize(converted.size() + sizeof(double));
        checkHdf5(H5Tconvert(type, H5T_NATIVE_DOUBLE, 1, converted.data(), nullptr, H5P_DEFAULT));
        return loaded<double>(converted.data());
    }

    static std::string text(hid_t type, const std::byte* data)
    {
        const char* letters = reinterpret_cast<const char*>(data);
        if (H5Tis_variable_str(type) <= 0)
            return {letters, strnlen(letters, H5Tget_size(type))};
        letters = loaded<const char*>(data);
        return letters ? letters : "";
    }

    Record compound(hid_t type, const std::byte* data, int depth)
    {
        Record record;
        for (int member = 0; member < H5Tget_nmembers(type); ++member)
            record.members[memberName(type, member)]
                = value(Hdf5Id(H5Tget_member_type(type, member)), data + H5Tget_member_offset(type, member), depth + 1);
        return record;
    }

    Record list(hid_t type, hvl_t entries, int depth)
    {
        Record record;
        for (std::size_t i = 0; i < entries.len && m_records < mostRecords; ++i)
            record.items.push_back(
                value(type, static_cast<const std::byte*>(entries.p) + i * H5Tget_size(type), depth + 1));
        return record;
    }

    Hdf5Id m_file;
    int m_records = 0;
};

} // namespace

const Record& Record::operator[](std::string_view member) const
{
    static const Record nothing;
    const auto found = members.find(member);
    return found == members.end() ? nothing : found->second;
}

Record readRecord(hid_t parent, const std::string& path)
{
    return hasObject(parent, path) ? RecordReader(parent).object(openObject(parent, path), 0) : Record();
}

Record readAttributeRecord(hid_t object, const std::string& name)
{
    return RecordReader(object).attribute(object, name, 0);
}

Record juliaTypeOf(hid_t parent, const std::string& path)
{
    if (!hasObject(parent, path))
        return {};
    const Hdf5Id object = openObject(parent, path);
    if (H5Iget_type(object) != H5I_DATASET)
        return {};
    const Hdf5Id type(H5Dget_type(object));
    return H5Tcommitted(type) > 0 ? RecordReader(parent).attribute(type, "julia_type", 0) : Record();
}

} // namespace halocline
