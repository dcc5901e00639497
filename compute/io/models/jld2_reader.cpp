#include "compute/core/error.h"
#include "compute/io/arrays/sources.h"
#include "compute/io/conventions/labelled.h"
#include "compute/io/formats/format.h"
#include "compute/io/formats/hdf5_reader.h"
#include "compute/io/models/immersed.h"
#include "compute/io/models/jld2_grid.h"
#include "compute/io/models/models.h"

#include <algorithm>

namespace halocline {
namespace {

/// JLD2 output stores no units. These are what Oceananigans' own NetCDF writer assumes.
std::string customaryUnits(const std::string& name)
{
    static const std::map<std::string, std::string> units{{"u", "m/s"}, {"v", "m/s"},  {"w", "m/s"}, {"b", "m/s2"},
                                                          {"T", "°C"},  {"S", "g/kg"}, {"η", "m"}};
    return units.contains(name) ? units.at(name) : "";
}

std::optional<Range> indexRange(const Record& record)
{
    const double start = record["start"].number(record.number(gap));
    const double stop = record["stop"].number(start);
    if (!(std::abs(start) < 1e9 && std::abs(stop) < 1e9))
        return std::nullopt;
    return Range{static_cast<Index>(start) - 1, static_cast<Index>(stop)};
}

class Jld2Reader {
public:
    explicit Jld2Reader(const std::filesystem::path& path)
        : m_file(openHdf5(path))
    {
    }

    /// Empty if the file has neither layout.
    Dataset read()
    {
        Dataset dataset{.format = "Oceananigans JLD2", .namedByRank = true};
        if (hasObject(m_file, "timeseries/t")) {
            readTimes();
            for (const std::string& name : childrenOf(openObject(m_file, "timeseries")))
                if (auto variable = name == "t" ? std::nullopt : series(name))
                    dataset.variables.push_back(*std::move(variable));
        } else {
            dataset.format += " checkpoint";
            for (const std::string& path : datasetsUnder(m_file))
                if (auto variable = path.ends_with("/data") ? checkpointed(path) : std::nullopt)
                    dataset.variables.push_back(*std::move(variable));
        }
        std::ranges::stable_partition(dataset.variables, std::logical_not{}, &Variable::auxiliary);
        assignShortNames(dataset.variables);
        for (Variable& variable : dataset.variables)
            variable.units = customaryUnits(variable.name);
        for (const auto& [name, grid] : m_grids) {
            std::ranges::copy(grid.warnings(), std::back_inserter(dataset.warnings));
            if (grid.solidCells() && m_grids.size() > 1)
                dataset.warnings.emplace_back(immersedWarning);
            else
                grid.describeBoundary(dataset);
        }
        dataset.notes.emplace_back("The file stores no units. Those shown are the SI units that Oceananigans assumes.");
        return dataset;
    }

private:
    /// Sorted as numbers: 10 comes after 9.
    std::vector<Index> iterationsIn(const std::string& group) const
    {
        std::vector<Index> iterations;
        const Hdf5Id object = openObject(m_file, group);
        for (const std::string& child : H5Iget_type(object) == H5I_GROUP ? childrenOf(object) : Names())
            if (const auto iteration = parseInteger(child))
                iterations.push_back(*iteration);
        std::ranges::sort(iterations);
        return iterations;
    }

    void readTimes()
    {
        for (const Index iteration : iterationsIn("timeseries/t")) {
            const Record time = readRecord(m_file, fmt::format("timeseries/t/{}", iteration));
            // A calendar clock counts milliseconds from the day before 0001-01-01.
            const double milliseconds = time["instant"]["periods"]["value"].number(gap);
            constexpr double secondsAt2000 = 730120.0 * 86400;
            m_times[iteration] = time.number(milliseconds / 1000 - secondsAt2000);
            m_timeUnits = time.numbers.empty() ? "seconds since 2000-01-01" : "s";
        }
    }

    std::optional<Variable> series(const std::string& name)
    {
        const std::string group = "timeseries/" + name;
        std::vector<Index> iterations = iterationsIn(group);
        std::erase_if(iterations, [&](Index iteration) { return !m_times.contains(iteration); });
        const auto array = iterations.empty()
                               ? std::nullopt
                               : Hdf5Array::of(openObject(m_file, fmt::format("{}/{}", group, iterations[0])));
        if (!array)
            return std::nullopt;
        Dimension time{.name = "time",
                       .role = Role::Time,
                       .size = std::ssize(iterations),
                       .units = m_timeUnits,
                       .why = {.role = "one record for each saved iteration"}};
        std::vector<Layer> layers;
        for (const Index iteration : iterations) {
            layers.push_back({array->source(m_file, fmt::format("{}/{}", group, iteration))});
            time.nodes.push_back(m_times.at(iteration));
        }
        Variable variable = makeVariable(group, stackedSource(std::move(layers)));
        variable.dims = spatialDimensions(group + "/serialized", name, array->shape);
        variable.dims.insert(variable.dims.begin(), std::move(time));
        return variable;
    }

    std::optional<Variable> checkpointed(const std::string& path)
    {
        const auto array = Hdf5Array::of(openObject(m_file, path));
        if (!array || array->shape.size() != 3)
            return std::nullopt;
        const std::string group = path.substr(0, path.rfind('/'));
        Variable variable = makeVariable(path, array->source(m_file, path));
        variable.dims = spatialDimensions(group, group.substr(group.rfind('/') + 1), array->shape);
        variable.auxiliary = path.find("timestepper") != std::string::npos;
        return variable;
    }

    /// `details` is the group that holds the field's location, indices and grid number.
    std::vector<Dimension> spatialDimensions(const std::string& details, const std::string& name, const Shape& shape)
    {
        if (shape.size() != 3)
            return namelessDimensions(shape);
        const Record location = readRecord(m_file, details + "/location");
        const Record locationType = location.empty() ? juliaTypeOf(m_file, details + "/location") : Record();
        const Record indices = readRecord(m_file, details + "/indices");
        const std::string numbered = fmt::format("grid_{}", readRecord(m_file, details + "/grid_index").number(0));
        const std::string gridName = hasObject(m_file, "serialized/" + numbered) ? numbered : "grid";
        const Jld2Grid& grid = m_grids.try_emplace(gridName, m_file, gridName).first->second;
        std::vector<Dimension> dims;
        for (std::size_t axis = 3; axis-- > 0;) {
            const std::string member = std::to_string(axis + 1);
            const std::vector<Record>& parameters = locationType["parameters"].items;
            const std::string type = shortTypeName(axis < parameters.size() ? parameters[axis] : location[member]);
            Placement placement{.reduced = type == "Nothing",
                                .indices = indexRange(indices[member]),
                                .isVelocityComponent = name == std::string(1, "uvw"[axis])};
            if (type == "Face" || type == "Center" || type == "Cell")
                placement.location = type == "Face" ? Location::Face : Location::Centre;
            dims.push_back(grid.dimension(static_cast<Role>(axis), shape[2 - axis], placement));
        }
        return dims;
    }

    Hdf5Id m_file;
    std::map<Index, double> m_times;
    std::string m_timeUnits;
    std::map<std::string, Jld2Grid> m_grids;
};

/// Oceananigans time series and checkpoints. Other JLD2 files are read as plain HDF5.
Dataset readJld2(const std::filesystem::path& path)
{
    const Dataset dataset = [&] {
        const LibraryLock lock;
        return Jld2Reader(path).read();
    }();
    return dataset.variables.empty() ? readHdf5(path) : dataset;
}

} // namespace

Format jld2Format()
{
    return {"Oceananigans JLD2",
            [](const std::filesystem::path&, std::string_view head) {
                return head.starts_with("HDF5-based Julia Data Format") || head.starts_with("Julia data file (HDF5)");
            },
            readJld2};
}

} // namespace halocline
