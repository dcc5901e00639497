#include "compute/io/write/netcdf_writer.h"

#include "compute/io/formats/netcdf_handle.h"

#include <algorithm>

namespace halocline {
namespace {

class NetcdfWriter {
public:
    explicit NetcdfWriter(OutputFile& file)
        : m_handle(file.path(), NetcdfHandle::Mode::Create)
    {
        setText(NC_GLOBAL, "Conventions", "CF-1.8");
    }

    void setText(int variable, const char* name, const std::string& text)
    {
        if (!text.empty())
            checkNetcdf(nc_put_att_text(m_handle.id(), variable, name, text.size(), text.data()));
    }

    /// Equal axes share a dimension.
    int dimension(const ResultAxis& axis, Halo halo = {})
    {
        const auto known = std::ranges::find(m_axes, axis, &std::pair<ResultAxis, int>::first);
        if (known != m_axes.end())
            return known->second;
        const std::string name = legalName(
            axis.location == Location::Face && contains(m_names, axis.name) ? axis.name + "_face" : axis.name);
        int id = 0;
        int coordinate = 0;
        checkNetcdf(nc_def_dim(m_handle.id(), name.c_str(), axis.values.size(), &id));
        checkNetcdf(nc_def_var(m_handle.id(), name.c_str(), NC_DOUBLE, 1, &id, &coordinate));
        checkNetcdf(nc_put_var_double(m_handle.id(), coordinate, axis.values.data()));
        setText(coordinate, "units", axis.units);
        setText(coordinate, "long_name", axis.caption);
        setText(coordinate, "axis", std::array{"X", "Y", "Z", "T", ""}[static_cast<std::size_t>(axis.role)]);
        setText(coordinate, "positive", axis.role != Role::Z ? "" : axis.downward ? "down" : "up");
        if (axis.role <= Role::Z) {
            setText(coordinate, "halocline_location", nameOf(axis.location));
            setText(coordinate, "halocline_topology", axis.periodic ? "periodic" : "bounded");
        }
        if (const std::array extents{static_cast<int>(halo.low), static_cast<int>(halo.high)}; halo != Halo())
            checkNetcdf(
                nc_put_att_int(m_handle.id(), coordinate, "halocline_halo", NC_INT, extents.size(), extents.data()));
        return m_axes.emplace_back(axis, id).second;
    }

    int variable(const std::string& name, const std::vector<int>& dimensions, bool single, const void* values,
                 const std::string& description, const std::string& units)
    {
        int id = 0;
        const nc_type type = single ? NC_FLOAT : NC_DOUBLE;
        checkNetcdf(nc_def_var(m_handle.id(), legalName(name).c_str(), type, static_cast<int>(dimensions.size()),
                               dimensions.data(), &id));
        checkNetcdf(nc_put_att_double(m_handle.id(), id, "_FillValue", type, 1, &gap));
        setText(id, "long_name", description);
        setText(id, "units", units);
        checkNetcdf(nc_put_var(m_handle.id(), id, values));
        return id;
    }

    void close() { checkNetcdf(m_handle.close()); }

private:
    /// As typed where NetCDF allows it, and never one that is taken.
    std::string legalName(const std::string& typed)
    {
        constexpr std::size_t longest = 200;
        std::size_t length = std::min(typed.size(), longest);
        while (length < typed.size() && (static_cast<unsigned char>(typed[length]) & 0xC0) == 0x80)
            --length;
        std::string name = trimmed(typed.substr(0, length));
        std::ranges::replace_if(
            name, [](unsigned char letter) { return letter == '/' || letter < ' ' || letter == 127; }, '_');
        if (const unsigned char first = name[0]; first < 128 && std::isalnum(first) == 0 && first != '_')
            name.insert(0, "_");
        std::string unique = name;
        for (int serial = 2; contains(m_names, unique); ++serial)
            unique = fmt::format("{}_{}", name, serial);
        return m_names.emplace_back(unique);
    }

    LibraryLock m_lock;
    NetcdfHandle m_handle;
    Names m_names;
    std::vector<std::pair<ResultAxis, int>> m_axes;
};

template <class Write>
void write(OutputFile& file, Write content)
{
    try {
        NetcdfWriter writer(file);
        content(writer);
        writer.close();
    } catch (const Error& error) {
        throw Error("{} cannot be written. {}", file.target().string(), error.what());
    }
}

} // namespace

void writeNetcdf(const Result& result, OutputFile& file, const std::string& recipe)
{
    write(file, [&](NetcdfWriter& writer) {
        writer.setText(NC_GLOBAL, "source", result.source);
        writer.setText(NC_GLOBAL, "title", result.caption());
        writer.setText(NC_GLOBAL, "comment", trimmed(join(result.notes, " ") + " " + join(result.warnings, " ")));
        writer.setText(NC_GLOBAL, "halocline_recipe", recipe.empty() ? result.recipe : recipe);
        // Centres are defined first, so that they get the plain names.
        for (const Column& column : result.columns)
            for (const ResultAxis& axis : column.axes)
                if (axis.location == Location::Centre)
                    writer.dimension(axis);
        for (const Column& column : result.columns) {
            std::vector<int> dimensions;
            for (const ResultAxis& axis : column.axes)
                dimensions.push_back(writer.dimension(axis));
            const Values widened = column.part ? column.doubles() : Values();
            const int id = writer.variable(column.name, dimensions, false,
                                           (column.part ? widened : column.values).data(), column.name, column.units);
            writer.setText(id, "labels", join(column.labels, "\n"));
            writer.setText(id, "parseval_ratio", column.parseval ? fmt::format("{}", *column.parseval) : "");
        }
    });
}

void writeNetcdf(const Dataset& dataset, OutputFile& file)
{
    write(file, [&](NetcdfWriter& writer) {
        writer.setText(NC_GLOBAL, "title", dataset.name);
        writer.setText(NC_GLOBAL, "comment", join(dataset.notes, " "));
        for (const Variable& variable : dataset.variables) {
            std::vector<int> dimensions;
            for (const Dimension& dim : variable.dims)
                dimensions.push_back(writer.dimension(resultAxis(dim, {0, dim.size}), dim.halo));
            const ArraySource& source = *variable.source;
            std::vector<std::byte> values(product(source.shape()) * bytesOf(source.type()));
            source.read(wholeBox(source.shape()), values.data());
            writer.variable(variable.name, dimensions, isSingle(source.type()), values.data(), variable.description,
                            variable.units);
        }
    });
}

} // namespace halocline
