#include "compute/io/formats/netcdf_reader.h"

#include "compute/io/arrays/pieces.h"
#include "compute/io/conventions/labelled.h"
#include "compute/io/formats/format.h"
#include "compute/io/formats/hdf5_chunks.h"
#include "compute/io/formats/hdf5_storage.h"
#include "compute/io/formats/netcdf_classic.h"
#include "compute/io/formats/netcdf_handle.h"
#include "compute/io/formats/netcdf_texts.h"

#include <netcdf_filter.h>

#include <array>

namespace halocline {
namespace {

constexpr int deepestGroup = 16;

using NameBuffer = std::array<char, NC_MAX_NAME + 1>;

struct NumericType {
    ElementType element;
    std::optional<double> defaultFill; ///< What unwritten values hold. Bytes use every value, so have none.
};

std::optional<NumericType> numericType(nc_type type)
{
    static const std::map<nc_type, NumericType> types{{NC_BYTE, {{'i', 1}, {}}},
                                                      {NC_UBYTE, {{'u', 1}, {}}},
                                                      {NC_SHORT, {{'i', 2}, NC_FILL_SHORT}},
                                                      {NC_USHORT, {{'u', 2}, NC_FILL_USHORT}},
                                                      {NC_INT, {{'i', 4}, NC_FILL_INT}},
                                                      {NC_UINT, {{'u', 4}, NC_FILL_UINT}},
                                                      {NC_INT64, {{'i', 8}, static_cast<double>(NC_FILL_INT64)}},
                                                      {NC_UINT64, {{'u', 8}, static_cast<double>(NC_FILL_UINT64)}},
                                                      {NC_FLOAT, {{'f', 4}, NC_FILL_FLOAT}},
                                                      {NC_DOUBLE, {{'f', 8}, NC_FILL_DOUBLE}}};
    return types.contains(type) ? std::optional(types.at(type)) : std::nullopt;
}

struct Place {
    std::shared_ptr<NetcdfHandle> file;
    int group = 0;
    int variable = 0;
    std::string name; ///< For messages.
};

void readVariableBox(int group, int variable, const Box& box, Scalar type, std::byte* out, const std::string& name)
{
    std::vector<std::size_t> start;
    std::vector<std::size_t> count;
    for (const Range& range : box) {
        start.push_back(range.begin);
        count.push_back(range.size());
    }
    const LibraryLock lock;
    const int status
        = isSingle(type)
              ? nc_get_vara_float(group, variable, start.data(), count.data(), reinterpret_cast<float*>(out))
              : nc_get_vara_double(group, variable, start.data(), count.data(), reinterpret_cast<double*>(out));
    if (status != NC_NOERR)
        throw Error("{} cannot be read, so the file may be damaged: {}.", name, nc_strerror(status));
}

class NetcdfSource final : public ArraySource {
public:
    NetcdfSource(Place place, Scalar type, Shape shape)
        : ArraySource(type, std::move(shape))
        , m_place(std::move(place))
        , m_granule(ArraySource::granule())
    {
        int storage = NC_CONTIGUOUS;
        std::size_t filters = 0;
        std::vector<std::size_t> chunk(m_granule.size() + 1);
        if (nc_inq_var_chunking(m_place.group, m_place.variable, &storage, chunk.data()) != NC_NOERR
            || storage != NC_CHUNKED)
            return;
        checkNetcdf(nc_inq_var_filter_ids(m_place.group, m_place.variable, &filters, nullptr));
        if (filters > 0)
            m_granule.assign(chunk.begin(), chunk.end() - 1);
        else // A cache would only add a copy, and would grow with the number of files.
            checkNetcdf(nc_set_var_chunk_cache(m_place.group, m_place.variable, 0, 1, 0));
    }

    [[nodiscard]] Shape granule() const override { return m_granule; }

    void read(const Box& box, std::byte* out) const override
    {
        readVariableBox(m_place.group, m_place.variable, box, type(), out, m_place.name);
    }

private:
    Place m_place;
    Shape m_granule;
};

/// Opens its file for each read, which a classic header makes cheap. So thousands of files can be one dataset.
class ClassicSource final : public ArraySource {
public:
    ClassicSource(const std::filesystem::path& path, std::string variable, Scalar type, Shape shape)
        : ArraySource(type, std::move(shape))
        , m_path(std::filesystem::absolute(path))
        , m_variable(std::move(variable))
        , m_bytes(std::filesystem::file_size(path))
    {
    }

    void read(const Box& box, std::byte* out) const override
    {
        const std::string name = fmt::format("'{}' of {}", m_variable, m_path.string());
        std::optional<NetcdfHandle> file;
        int variable = 0;
        try {
            const LibraryLock lock;
            int rank = 0;
            checkNetcdf(
                nc_inq_varid(file.emplace(m_path, NetcdfHandle::Mode::Read).id(), m_variable.c_str(), &variable));
            checkNetcdf(nc_inq_varndims(file->id(), variable, &rank));
            if (rank != std::ssize(box))
                throw Error("It has changed since it was opened.");
        } catch (const Error& error) {
            throw Error("{} cannot be read. {}", name, error.what());
        }
        readVariableBox(file->id(), variable, box, type(), out, name);
        // The library reads what lies past the end as zeros.
        if (std::error_code gone; std::filesystem::file_size(m_path, gone) < m_bytes)
            throw Error("{} cannot be read. The file has been cut short since it was opened.", name);
    }

private:
    std::filesystem::path m_path;
    std::string m_variable;
    std::uintmax_t m_bytes;
};

Attribute readAttribute(int group, int variable, const char* name)
{
    nc_type type = NC_NAT;
    std::size_t length = 0;
    checkNetcdf(nc_inq_att(group, variable, name, &type, &length));
    Attribute attribute;
    if (type == NC_CHAR) {
        std::vector<char> text(length + 1);
        checkNetcdf(nc_get_att_text(group, variable, name, text.data()));
        attribute.text = text.data();
    } else if (type == NC_STRING && length > 0) {
        std::vector<char*> texts(length);
        checkNetcdf(nc_get_att_string(group, variable, name, texts.data()));
        for (const char* text : texts)
            attribute.text += fmt::format("{}{}", attribute.text.empty() ? "" : " ", text ? text : "");
        nc_free_string(length, texts.data());
    } else if (const auto numeric = numericType(type); numeric && length > 0) {
        attribute.numbers.resize(length);
        attribute.isInteger = numeric->element.kind != 'f';
        checkNetcdf(nc_get_att_double(group, variable, name, attribute.numbers.data()));
    }
    return attribute;
}

void readAttributes(int group, int variable, const std::string& prefix, Attributes& attributes)
{
    int count = 0;
    checkNetcdf(nc_inq_varnatts(group, variable, &count));
    for (int index = 0; index < count; ++index) {
        NameBuffer name{};
        checkNetcdf(nc_inq_attname(group, variable, index, name.data()));
        attributes[prefix + name.data()] = readAttribute(group, variable, name.data());
    }
}

template <class List>
std::vector<int> idsOf(int group, List list)
{
    int count = 0;
    checkNetcdf(list(group, &count, nullptr));
    std::vector<int> ids(count);
    checkNetcdf(list(group, &count, ids.data()));
    return ids;
}

class Reader {
public:
    explicit Reader(const std::filesystem::path& path)
        : m_path(path)
        , m_handle(std::make_shared<NetcdfHandle>(path, NetcdfHandle::Mode::Read))
    {
    }

    LabelledFile read()
    {
        const LibraryLock lock;
        int format = 0;
        checkNetcdf(nc_inq_format(m_handle->id(), &format));
        m_isClassic = format != NC_FORMAT_NETCDF4 && format != NC_FORMAT_NETCDF4_CLASSIC;
        m_file.format = m_isClassic ? "NetCDF classic" : "NetCDF-4";
        readGroup(m_handle->id(), "", 0);
        return std::move(m_file);
    }

private:
    void readGroup(int group, const std::string& prefix, int depth)
    {
        if (depth > deepestGroup)
            throw Error("Its groups nest deeper than the limit of {}.", deepestGroup);
        readAttributes(group, NC_GLOBAL, prefix, m_file.attributes);
        NameBuffer name{};
        for (const int dimension :
             idsOf(group, [](int id, int* count, int* ids) { return nc_inq_dimids(id, count, ids, 0); })) {
            std::size_t length = 0;
            checkNetcdf(nc_inq_dim(group, dimension, name.data(), &length));
            m_dimensions[dimension] = {prefix + name.data(), length};
        }
        for (const int variable : idsOf(group, nc_inq_varids))
            readVariable(group, variable, prefix);
        for (const int child : idsOf(group, nc_inq_grps)) {
            checkNetcdf(nc_inq_grpname(child, name.data()));
            readGroup(child, prefix + name.data() + "/", depth + 1);
        }
    }

    void readVariable(int group, int variable, const std::string& prefix)
    {
        NameBuffer name{};
        nc_type type = NC_NAT;
        int rank = 0;
        checkNetcdf(nc_inq_var(group, variable, name.data(), &type, &rank, nullptr, nullptr));
        const auto numeric = numericType(type);
        std::vector<int> dimensions(rank);
        checkNetcdf(nc_inq_vardimid(group, variable, dimensions.data()));
        LabelledArray array{.path = prefix + name.data(), .element = numeric ? numeric->element : ElementType()};
        Shape shape;
        for (const int dimension : dimensions) {
            array.dimensions.push_back(m_dimensions[dimension].first);
            shape.push_back(m_dimensions[dimension].second);
        }
        readAttributes(group, variable, "", array.attributes);
        if (!numeric)
            return addText(std::move(array), {m_handle, group, variable, ""}, type, shape);
        addDefaultFill(array);
        if (m_isClassic)
            array.source = std::make_shared<ClassicSource>(m_path, array.path, array.element.scalar(), shape);
        else
            array.source = std::make_shared<NetcdfSource>(
                Place{m_handle, group, variable, fmt::format("'{}' of {}", array.path, m_path.string())},
                array.element.scalar(), shape);
        int unfilled = 0;
        checkNetcdf(nc_inq_var_fill(group, variable, &unfilled, nullptr));
        if (!m_isClassic && (rank > 1 || unfilled != 0))
            array.source = throughHdf5(array);
        m_file.arrays.push_back(std::move(array));
    }

    /// A list of texts may be coordinates, and a single one may carry attributes, as a grid mapping does.
    void addText(LabelledArray array, const Place& place, nc_type type, const Shape& shape)
    {
        const std::size_t rankOfOne = type == NC_CHAR ? 1 : 0;
        if (type != NC_CHAR && type != NC_STRING)
            return;
        if (shape.size() == rankOfOne + 1) {
            m_file.texts.push_back({array.path, array.dimensions[0],
                                    [place, shape] { return readTextList(place.group, place.variable, shape); }});
        } else if (shape.size() <= rankOfOne && array.attributes.contains("grid_mapping_name")) {
            array.dimensions.clear();
            array.source = constantSource(Scalar::Float64, {}, gap);
            m_file.arrays.push_back(std::move(array));
        }
    }

    /// A variable that is named as a dimension is stored under another name.
    SourcePtr throughHdf5(const LabelledArray& array)
    {
        if (!m_hdf5)
            m_hdf5.emplace(openHdf5(std::filesystem::absolute(m_path)));
        std::string stored = array.path;
        stored.insert(stored.rfind('/') + 1, "_nc4_non_coord_");
        if (!hasObject(*m_hdf5, stored))
            stored = array.path;
        if (!hasObject(*m_hdf5, stored))
            return array.source;
        const Hdf5Id dataset = openObject(*m_hdf5, stored);
        return withUnwrittenAsGaps(dataset, withParallelReads(dataset, array.source));
    }

    std::filesystem::path m_path;
    std::shared_ptr<NetcdfHandle> m_handle;
    std::map<int, std::pair<std::string, Index>> m_dimensions;
    std::optional<Hdf5Id> m_hdf5;
    bool m_isClassic = false;
    LabelledFile m_file;
};

} // namespace

void addDefaultFill(LabelledArray& array)
{
    // Packed integers use their whole range, the default fill included.
    if (array.element.kind != 'f' && array.attributes.contains("scale_factor"))
        return;
    for (nc_type type = NC_BYTE; type <= NC_UINT64; ++type) {
        const auto numeric = numericType(type);
        if (numeric && numeric->defaultFill && numeric->element.kind == array.element.kind
            && numeric->element.bytes == array.element.bytes)
            array.attributes.try_emplace("_FillValue", Attribute{.numbers = {*numeric->defaultFill}});
    }
}

Dataset readNetcdf(const std::filesystem::path& path)
{
    if (const BytesPtr bytes = fileBytes(path); bytes->text(0, 3) == "CDF")
        requireWholeClassicFile(*bytes);
    return interpret(Reader(path).read());
}

Format netcdfFormat()
{
    return {"NetCDF", [](const std::filesystem::path&, std::string_view head) { return head.starts_with("CDF"); },
            readNetcdf};
}

} // namespace halocline
