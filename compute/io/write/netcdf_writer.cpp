#include "compute/io/write/netcdf_writer.h"

#include "compute/field/dates.h"
#include "compute/field/values.h"
#include "compute/io/formats/netcdf_handle.h"

#include <algorithm>

namespace halocline {
namespace {

class NetcdfWriter {
public:
    explicit NetcdfWriter(OutputFile& file)
        : m_handle(file.path(), NetcdfHandle::Mode::Create)
    {
        // Every value is written, so filling first would write the file twice.
        checkNetcdf(nc_set_fill(m_handle.id(), NC_NOFILL, nullptr));
        setText(NC_GLOBAL, "Conventions", "CF-1.8");
    }

    void setText(int variable, const char* name, const std::string& text)
    {
        if (!text.empty())
            checkNetcdf(nc_put_att_text(m_handle.id(), variable, name, text.size(), text.data()));
    }

    /// Axes that look alike share a dimension.
    int dimension(const Dimension& axis)
    {
        for (const auto& [known, id] : m_axes)
            if (looksAlike(*known, axis) && known->halo == axis.halo)
                return id;
        const bool needsSuffix = axis.location == Location::Face && contains(m_names, axis.key());
        const std::string name = legalName(needsSuffix ? axis.key() + "_face" : axis.key());
        int id = 0;
        int coordinate = 0;
        checkNetcdf(nc_def_dim(m_handle.id(), name.c_str(), axis.size, &id));
        const bool isText = axis.keepsName && !axis.labels.empty();
        checkNetcdf(nc_def_var(m_handle.id(), name.c_str(), isText ? NC_STRING : NC_DOUBLE, 1, &id, &coordinate));
        for (const Box& run : runsOf({axis.size}, usualRun)) {
            Values nodes;
            std::vector<const char*> texts;
            for (Index i = run[0].begin; i < run[0].end; ++i) {
                nodes.push_back(axis.node(i));
                texts.push_back(isText ? axis.labels[i].c_str() : nullptr);
            }
            put(coordinate, run, isText ? static_cast<const void*>(texts.data()) : nodes.data());
        }
        describe(coordinate, axis);
        return m_axes.emplace_back(&axis, id).second;
    }

    void variable(const Variable& variable)
    {
        const ArraySource& source = *variable.source;
        std::vector<int> dimensions(variable.dims.size());
        for (std::size_t dim = 0; dim < dimensions.size(); ++dim)
            dimensions[variable.storageAxis(dim)] = dimension(variable.dims[dim]);
        int id = 0;
        const nc_type type = isSingle(source.type()) ? NC_FLOAT : NC_DOUBLE;
        checkNetcdf(nc_def_var(m_handle.id(), legalName(variable.name).c_str(), type,
                               static_cast<int>(dimensions.size()), dimensions.data(), &id));
        checkNetcdf(nc_put_att_double(m_handle.id(), id, "_FillValue", type, 1, &gap));
        setText(id, "long_name", variable.description.empty() ? variable.name : variable.description);
        setText(id, "units", variable.units);
        setText(id, "labels", join(variable.labels, "\n"));
        setText(id, "parseval_ratio", variable.parseval ? fmt::format("{}", *variable.parseval) : "");

        std::vector<std::byte> values;
        for (const Box& run : runsOf(source.shape(), usualRun)) {
            values.resize(product(shapeOf(run)) * bytesOf(source.type()));
            source.read(run, values.data());
            put(id, run, values.data());
        }
    }

    void close() { checkNetcdf(m_handle.close()); }

private:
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

    void describe(int coordinate, const Dimension& axis)
    {
        setText(coordinate, "units", axis.nodeUnits());
        if (intervalUnits(axis.nodeUnits()) != axis.nodeUnits())
            setText(coordinate, "calendar", nameOf(axis.calendar));
        setText(coordinate, "long_name", axis.caption);
        setText(coordinate, "axis", std::array{"X", "Y", "Z", "T", ""}[static_cast<std::size_t>(axis.role)]);
        if (axis.role == Role::Z)
            setText(coordinate, "positive", axis.downward ? "down" : "up");
        if (axis.isSpatial()) {
            setText(coordinate, "halocline_location", nameOf(axis.location));
            setText(coordinate, "halocline_topology", axis.isPeriodic() ? "periodic" : "bounded");
        }
        const std::array extents{static_cast<int>(axis.halo.low), static_cast<int>(axis.halo.high)};
        if (axis.halo != Halo())
            checkNetcdf(
                nc_put_att_int(m_handle.id(), coordinate, "halocline_halo", NC_INT, extents.size(), extents.data()));
    }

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
    std::vector<std::pair<const Dimension*, int>> m_axes;
};

} // namespace

void writeNetcdf(const Dataset& dataset, const NetcdfAttributes& attributes, OutputFile& file)
{
    try {
        NetcdfWriter writer(file);
        writer.setText(NC_GLOBAL, "source", attributes.source);
        writer.setText(NC_GLOBAL, "title", attributes.title);
        writer.setText(NC_GLOBAL, "comment", trimmed(join(dataset.notes, " ") + " " + join(dataset.warnings, " ")));
        writer.setText(NC_GLOBAL, "halocline_recipe", attributes.recipe);
        // Centres are defined first, so that they get the plain names.
        for (const Variable& variable : dataset.variables)
            for (const Dimension& axis : variable.dims)
                if (axis.location == Location::Centre)
                    writer.dimension(axis);
        for (const Variable& variable : dataset.variables)
            if (!isComplex(variable.source->type()))
                writer.variable(variable);
        writer.close();
    } catch (const Error& error) {
        throw Error("{} cannot be written. {}", file.target().string(), error.what());
    }
}

} // namespace halocline
