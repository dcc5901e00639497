#include "compute/io/models/mitgcm_grid.h"

#include "compute/core/files.h"
#include "compute/io/arrays/pieces.h"
#include "compute/io/conventions/labelled.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace halocline {
namespace {

/// As available_diagnostics.log gives it: c or f for x, y and z, with units and a description.
struct Entry {
    std::string location = "ccc";
    std::string units;
    std::string description;
    bool surface = false; ///< It has one level in the model.
};

const std::vector<std::pair<const char*, Names>> usualLocations{
    {"fcc",
     {"U", "UVEL", "Uvel", "uVeltave", "UVELMASS", "UVELSQ", "UTHMASS", "GuNm1", "GuNm2", "oceTAUX", "hFacW", "RAW",
      "DXC", "DYG", "maskInW", "siUICE", "SIuice"}},
    {"cfc",
     {"V", "VVEL", "Vvel", "vVeltave", "VVELMASS", "VVELSQ", "VTHMASS", "GvNm1", "GvNm2", "oceTAUY", "hFacS", "RAS",
      "DYC", "DXG", "maskInS", "siVICE", "SIvice"}},
    {"ccf",
     {"W", "WVEL", "Wvel", "wVeltave", "WVELMASS", "WVELSQ", "WTHMASS", "GwNm1", "GwNm2", "RF", "DRC", "PHrefF"}},
    {"ffc", {"XG", "YG", "RAZ", "momVort3", "DXV", "DYU"}}};

/// The code of a diagnostic has its horizontal place second, and its vertical place ninth.
std::map<std::string, Entry> entriesIn(const std::filesystem::path& log)
{
    std::map<std::string, Entry> entries;
    for (const auto& [location, names] : usualLocations)
        for (const std::string& name : names)
            entries[name] = {location};
    for (const std::string& line : split(std::filesystem::exists(log) ? readFile(log) : "", "\n")) {
        const Names cells = split(line, "|");
        if (cells.size() < 7 || cells[4].size() < 9)
            continue;
        const auto letter = [](bool face) { return face ? 'f' : 'c'; };
        const char place = cells[4][1];
        entries[cells[1]]
            = {{letter(place == 'U' || place == 'Z'), letter(place == 'V' || place == 'Z'), letter(cells[4][8] == 'L')},
               cells[5],
               cells[6],
               cells[2] == "1"};
    }
    return entries;
}

class MitgcmGrid {
public:
    explicit MitgcmGrid(const Dataset& dataset)
        : m_dataset(dataset)
    {
        readVertical();
        readHorizontal();
    }

    /// Returns false if the grid has another size along this axis.
    bool place(Dimension& dim, Location location) const
    {
        const Dimension& known = m_axes[static_cast<std::size_t>(dim.role)][location == Location::Face ? 1 : 0];
        const bool fits = known.size == dim.size;
        if (fits) {
            const Dimension own = std::exchange(dim, known);
            std::tie(dim.name, dim.role, dim.why.role) = std::tie(own.name, own.role, own.why.role);
        }
        dim.isNamed = true;
        dim.location = location;
        dim.why.location = "the field's name";
        return fits || known.nodes.empty();
    }

private:
    /// The values along one axis of a grid file, at the first or the last index of the other.
    [[nodiscard]] std::vector<double> line(const char* name, Role role, bool last = false) const
    {
        const Variable* file = m_dataset.find(name);
        Box box;
        for (const Dimension& dim : file ? file->dims : std::vector<Dimension>())
            box.push_back(dim.role == role ? Range{0, dim.size} : last ? Range{dim.size - 1, dim.size} : Range{0, 1});
        return file ? file->source->readDoubles(box) : std::vector<double>();
    }

    /// A face is the low side of its cell, so there are as many faces as centres.
    void setAxis(Role role, const std::vector<double>& centres, std::vector<double> edges, const Dimension& blank)
    {
        if (centres.empty() || edges.size() < centres.size() || std::isnan(std::reduce(centres.begin(), centres.end())))
            return;
        auto& [cells, faces] = m_axes[static_cast<std::size_t>(role)] = {blank, blank};
        edges.resize(centres.size() + 1, 2 * centres.back() - edges[centres.size() - 1]);
        cells.size = faces.size = std::ssize(centres);
        cells.nodes = centres;
        faces.nodes.assign(edges.begin(), edges.end() - 1);
        if (blank.metric == Metric::Longitude && std::abs(edges.back() - edges.front() - 360) < 1e-3) {
            cells.topology = faces.topology = Topology::Periodic;
            cells.why.topology = faces.why.topology = "the longitudes span 360°";
        }
        shareEdges(cells, faces);
        cells.edges = edges;
    }

    void readVertical()
    {
        const std::vector<double> centres = line("RC", Role::Z);
        const bool pressure = !centres.empty() && centres[0] > 0;
        setAxis(Role::Z, centres, line("RF", Role::Z), {.units = pressure ? "Pa" : "m", .downward = pressure});
    }

    /// No file says whether the coordinates are degrees, but then a cell's area is far more than their product.
    void readHorizontal()
    {
        const std::vector<double> x = line("XC", Role::X);
        const std::vector<double> y = line("YC", Role::Y);
        const std::vector<double> west = line("XG", Role::X);
        const std::vector<double> south = line("YG", Role::Y);
        const std::vector<double> area = line("RAC", Role::X);
        if (x.empty() || y.empty() || west.empty() || south.empty() || area.empty() || x != line("XC", Role::X, true)
            || y != line("YC", Role::Y, true))
            return;
        const bool degrees = area[0] > 1e6 * std::abs(4 * (x[0] - west[0]) * (y[0] - south[0]));
        constexpr double radius = 6370e3;
        setAxis(Role::X, x, west,
                {.metric = degrees ? Metric::Longitude : Metric::Linear,
                 .radius = radius,
                 .units = degrees ? "degrees_east" : "m"});
        setAxis(Role::Y, y, south,
                {.metric = degrees ? Metric::Latitude : Metric::Linear,
                 .radius = radius,
                 .units = degrees ? "degrees_north" : "m"});
    }

    const Dataset& m_dataset;
    std::array<std::array<Dimension, 2>, 3> m_axes; ///< Centres and faces.
};

/// A flat diagnostic may be any one level of a deep field.
bool hasUnknownLevel(const Variable& field, const Entry& entry, const Dataset& dataset)
{
    const Variable* cells = dataset.find("hFacC");
    const std::string name = lowerCase(split(field.path, "/").back());
    const bool usual = std::ranges::any_of(Names{"eta", "deta", "oce", "si", "exf", "mxldepth", "phibot", "phi_rlow",
                                                 "tflux", "sflux", "shi", "dphinh", "kpphbl", "sithick"},
                                           [&](const std::string& start) { return name.starts_with(start); });
    return cells && cells->locationCode()[2] != '-' && cells->dims[0].size > 1 && field.locationCode()[2] == '-'
           && field.path.find('/') != std::string::npos && !entry.surface && !usual;
}

} // namespace

bool isMitgcmGridFile(const std::string& name)
{
    return contains({"XC",     "YC",     "XG",     "YG",      "RC",      "RF",      "DRC",   "DRF",   "DXC",   "DYC",
                     "DXG",    "DYG",    "RAC",    "RAW",     "RAS",     "RAZ",     "hFacC", "hFacW", "hFacS", "Depth",
                     "PHrefC", "PHrefF", "RhoRef", "maskInC", "maskInW", "maskInS", "DXF",   "DYF",   "DXV",   "DYU"},
                    name);
}

void applyMitgcmGrid(Dataset& dataset, const std::filesystem::path& folder)
{
    for (Variable& variable : dataset.variables)
        variable.auxiliary = isMitgcmGridFile(variable.path);
    std::ranges::stable_partition(dataset.variables, std::logical_not{}, &Variable::auxiliary);
    assignShortNames(dataset.variables);
    const MitgcmGrid grid(dataset);
    std::map<std::string, Entry> entries = entriesIn(folder / "available_diagnostics.log");
    Names unplaced;
    for (Variable& field : dataset.variables) {
        const Entry& entry = entries[split(field.path, "/").back()];
        if (hasUnknownLevel(field, entry, dataset))
            unplaced.push_back(field.name);
        field.units = entry.units;
        field.description = entry.description;
        for (Dimension& dim : field.dims) {
            const bool face = dim.isSpatial() && entry.location[static_cast<std::size_t>(dim.role)] == 'f';
            if (dim.isSpatial() && !grid.place(dim, face ? Location::Face : Location::Centre) && !field.auxiliary)
                unplaced.push_back(field.name);
        }
    }
    for (Variable& field : dataset.variables)
        if (contains(unplaced, field.name))
            field.attributes[mitgcmUnknownLevels] = {};
    dataset.attributes[mitgcmBinary] = {};
    dataset.notes.emplace_back("Time is the iteration. MITgcm does not record which axes wrap: give --periodic.");
    if (!unplaced.empty())
        dataset.warnings.push_back(fmt::format(
            "Only some levels of {} are stored, and the files do not say which, so land is not left out of them.",
            listed(unplaced)));
    for (const auto& [file, loss] : {std::pair{"hFacC", "land, stored as 0, counts in means. Leave it out with --mask"},
                                     {"RAC", "horizontal means are unweighted"},
                                     {"RF", "levels are taken to be equally thick"}})
        if (!dataset.find(file))
            dataset.warnings.push_back(fmt::format("The grid file {} is not in the folder, so {}.", file, loss));
}

} // namespace halocline
