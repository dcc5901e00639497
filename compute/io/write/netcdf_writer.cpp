#include "compute/io/write/netcdf_writer.h"

#include "compute/field/values.h"
#include "compute/io/formats/netcdf_handle.h"

namespace halocline {
namespace {

class NetcdfWriter {
public:
    explicit NetcdfWriter(OutputFile& file)
        : m_handle(file.path(), NetcdfHandle::Mode::Create)
    {
        // Every value is written, so filling first would write the file twice.
        checkNetcdf(nc_set_fill(m_handle.id(), NC_NOFILL, nullptr));
    }

    void describe(int variable, const AttributeList& attributes)
    {
        for (const auto& [name, value] : attributes)
            checkNetcdf(
                value.numbers.empty()
                    ? nc_put_att_text(m_handle.id(), variable, name.c_str(), value.text.size(), value.text.data())
                    : nc_put_att_double(m_handle.id(), variable, name.c_str(), value.isInteger ? NC_INT : NC_DOUBLE,
                                        value.numbers.size(), value.numbers.data()));
    }

    void add(const CfLayout::Array& array)
    {
        const int id = define(array);
        const ArraySource& source = *array.source;
        std::vector<const char*> texts;
        for (const std::string& text : array.texts)
            texts.push_back(text.c_str());
        if (!texts.empty())
            return put(id, wholeBox(source.shape()), static_cast<const void*>(texts.data()));
        std::vector<std::byte> values;
        for (const Box& run : runsOf(source.shape(), usualRun)) {
            values.resize(product(shapeOf(run)) * bytesOf(source.type()));
            source.read(run, values.data());
            put(id, run, values.data());
        }
    }

    void close() { checkNetcdf(m_handle.close()); }

private:
    int define(const CfLayout::Array& array)
    {
        if (array.isCoordinate)
            checkNetcdf(
                nc_def_dim(m_handle.id(), array.name.c_str(), array.source->shape()[0], &m_dimensions[array.name]));
        std::vector<int> dimensions;
        for (const std::string& name : array.dimensions)
            dimensions.push_back(m_dimensions.at(name));
        int id = 0;
        const nc_type type = isSingle(array.source->type()) ? NC_FLOAT : NC_DOUBLE;
        checkNetcdf(nc_def_var(m_handle.id(), array.name.c_str(), array.texts.empty() ? type : NC_STRING,
                               static_cast<int>(dimensions.size()), dimensions.data(), &id));
        if (!array.isCoordinate)
            checkNetcdf(nc_put_att_double(m_handle.id(), id, "_FillValue", type, 1, &gap));
        describe(id, array.attributes);
        return id;
    }

    void put(int variable, const Box& box, const void* values)
    {
        std::vector<std::size_t> starts;
        std::vector<std::size_t> counts;
        for (const Range& range : box) {
            starts.push_back(range.begin);
            counts.push_back(range.size());
        }
        checkNetcdf(nc_put_vara(m_handle.id(), variable, starts.data(), counts.data(), values));
    }

    LibraryLock m_lock;
    NetcdfHandle m_handle;
    std::map<std::string, int> m_dimensions;
};

} // namespace

void writeNetcdf(const Dataset& dataset, const NetcdfAttributes& attributes, OutputFile& file)
{
    try {
        const CfLayout layout = cfLayoutOf({std::shared_ptr<const Dataset>(), &dataset}, attributes);
        NetcdfWriter writer(file);
        writer.describe(NC_GLOBAL, layout.attributes);
        for (const CfLayout::Array& array : layout.arrays)
            writer.add(array);
        writer.close();
    } catch (const Error& error) {
        throw Error("{} cannot be written. {}", file.target().string(), error.what());
    }
}

} // namespace halocline
