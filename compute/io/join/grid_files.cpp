#include "compute/io/join/grid_files.h"

#include "compute/core/error.h"
#include "compute/core/files.h"
#include "compute/field/derived.h"
#include "compute/field/units.h"
#include "compute/grid/conventions.h"
#include "compute/grid/facts.h"
#include "compute/grid/masks.h"
#include "compute/grid/positions.h"
#include "compute/io/arrays/pieces.h"
#include "compute/io/formats/open.h"
#include "compute/io/join/join_files.h"
#include "compute/io/join/join_tiles.h"
#include "compute/io/join/stack.h"
#include "compute/io/models/models.h"

#include <algorithm>
#include <fnmatch.h>

namespace halocline {
namespace {

namespace fs = std::filesystem;

bool describesCells(const Variable& field)
{
    return namesGridField(field.name)
           || contains({"cell_area", "cell_thickness", "ocean_volume"}, field.attributes.text("standard_name"));
}

/// NEMO's mesh has a time of one record, which means nothing.
bool hasTimes(const Dataset& file)
{
    const bool isNemoMesh = file.find("e1t") || file.find("e3t_0") || (file.find("tmask") && file.find("nav_lat"));
    return std::ranges::any_of(file.variables, [&](const Variable& field) {
        return field.axis(Role::Time) && (!isNemoMesh || field.spans(Role::Time));
    });
}

/// Beside files that run along time, any file that does not is the grid, if it holds a part of one.
bool isGridFile(const Dataset& file, bool besideSeries)
{
    const auto isPlace
        = [](const Variable& field) { return angleKindOf(field.name, field.attributes) != Metric::Linear; };
    const auto isCells = [&](const Variable& field) { return describesCells(field) && !isPlace(field); };
    const auto isGrid
        = [&](const Variable& field) { return field.auxiliary || describesCells(field) || isPlace(field); };
    return !hasTimes(file) && std::ranges::any_of(file.variables, isCells)
           && (besideSeries || std::ranges::all_of(file.variables, isGrid));
}

/// Where the dataset's axis begins among the elements of the grid's. None if it is no part of that.
std::optional<Index> placeWithin(const Dimension& grid, const Dimension& own)
{
    if (!grid.hasCoordinates() || !own.hasCoordinates())
        return grid.size == own.size ? std::optional<Index>(0) : std::nullopt;
    const double scale = Units(own.units).inMetres().value_or(1) / Units(grid.units).inMetres().value_or(1);
    const auto near = [&](double a, double b) {
        return std::abs(a - scale * b)
               <= 1e-5 * std::abs(a)
                      + 1e-4 * std::abs(grid.nodes.back() - grid.nodes[0]) / static_cast<double>(grid.size);
    };
    const auto found = std::ranges::search(grid.nodes, own.nodes, near);
    if (!found.empty())
        return found.begin() - grid.nodes.begin();
    // One file may count its cells from 0 and the other from 1.
    const auto isIndex = [](const Dimension& dim) {
        return contains({"", "1"}, dim.units) && (dim.nodes[0] == 0 || dim.nodes[0] == 1);
    };
    return grid.size == own.size && (isIndex(grid) || isIndex(own)) ? std::optional<Index>(0) : std::nullopt;
}

/// Puts the fields of another file on the axes of a dataset.
class AxisAdoption {
public:
    explicit AxisAdoption(const Dataset& dataset)
    {
        for (const Variable& field : dataset.variables)
            for (const Dimension& dim : field.dims)
                if (std::ranges::none_of(
                        m_own, [&](const Dimension& seen) { return seen.name == dim.name && lieAlike({seen}, {dim}); }))
                    m_own.push_back(dim);
    }

    /// Returns whether every horizontal axis that the dataset also has is the same, and there is one.
    bool adopt(Variable& field) const
    {
        if (const Dimension* time = field.axis(Role::Time); time && time->size == 1)
            field = sliceOf(field, time - field.dims.data(), 0);
        Box part = wholeBox(field.source->shape());
        bool shares = false;
        bool differs = false;
        for (std::size_t i = 0; i < field.dims.size(); ++i) {
            Dimension& dim = field.dims[i];
            const auto [own, begin] = counterpartOf(dim);
            differs = differs || (!own && conflicts(dim));
            if (!own)
                continue;
            shares = shares || own->isHorizontal() || dim.isMesh;
            part[field.storageAxis(i)] = {begin, begin + own->size};
            const bool lendsCoordinates
                = !own->hasCoordinates() && dim.hasCoordinates() && own->isSpatial() && own->halo == Halo();
            const bool isMesh = dim.isMesh || own->isMesh;
            const bool isGuess = dim.roleGuessed || !dim.isNamed;
            dim = lendsCoordinates ? dim : *own;
            dim.isMesh = isMesh;
            dim.roleGuessed = own->roleGuessed && isGuess;
        }
        if (shapeOf(part) != field.source->shape())
            field.source = windowSource(field.source, part);
        return shares && !differs;
    }

private:
    [[nodiscard]] std::pair<const Dimension*, Index> counterpartOf(const Dimension& dim) const
    {
        for (const Dimension& own : m_own) {
            const bool isSameMesh
                = (dim.isMesh || own.isMesh) && own.size == dim.size && own.role != Role::Z && own.role != Role::Time;
            const bool isSameAxis = own.key() == dim.key() && own.location == dim.location;
            if (const auto begin = isSameMesh ? 0 : isSameAxis ? placeWithin(dim, own) : std::nullopt)
                return {&own, *begin};
        }
        return {nullptr, 0};
    }

    [[nodiscard]] bool conflicts(const Dimension& dim) const
    {
        return dim.isHorizontal() && std::ranges::any_of(m_own, [&](const Dimension& own) {
                   return own.key() == dim.key() && (own.location == dim.location || std::abs(own.size - dim.size) > 1);
               });
    }

    std::vector<Dimension> m_own;
};

/// Whether most of the middle row of some latitudes or longitudes that both have is more than a degree apart.
bool liesElsewhere(const Dataset& dataset, const Dataset& grid)
{
    return std::ranges::any_of(grid.variables, [&](const Variable& angles) {
        const Variable* own = realField(dataset, angles.name);
        if (angleKindOf(angles.name, angles.attributes) == Metric::Linear || !own || own->shape() != angles.shape()
            || own->dims.size() != 2)
            return false;
        const Box row{{own->dims[0].size / 2, own->dims[0].size / 2 + 1}, {0, own->dims[1].size}};
        Values apart = degreesOf(*own, row);
        // NEMO leaves 0 or -1 where no process worked.
        std::ranges::transform(apart, degreesOf(angles, row), apart.begin(), [](double a, double b) {
            return a == 0 || a == -1 ? 0 : std::abs(std::remainder(a - b, 360));
        });
        return 2 * std::ranges::count_if(apart, [](double degrees) { return degrees > 1; }) > std::ssize(apart);
    });
}

std::string horizontalShapeOf(const Dataset& dataset)
{
    Names sizes;
    for (const Dimension& dim : dataset.axes())
        if (dim.isHorizontal())
            sizes.push_back(fmt::format("{} along {}", dim.size, dim.key()));
    return sizes.empty() ? "no horizontal axis" : join(sizes, " and ");
}

/// The dataset's axes gain the coordinates that they lack, and learn which of them is a mesh.
void learnAxes(Dataset& dataset, const Dataset& grid)
{

    std::vector<Dimension> known;
    for (const Variable& field : grid.variables)
        for (const Dimension& dim : field.dims)
            if ((dim.hasCoordinates() || dim.isMesh) && std::ranges::none_of(known, [&](const Dimension& seen) {
                    return lieAlike({seen}, {dim}) && seen.first == dim.first;
                }))
                known.push_back(dim);
    forEachDimension(dataset, [&](Dimension& own) {
        for (const Dimension& dim : known) {
            if (dim.key() != own.key() || dim.size != own.size || dim.location != own.location
                || dim.first != own.first)
                continue;
            own.isMesh = dim.isMesh;
            own.roleGuessed = own.roleGuessed && dim.roleGuessed;
            if (!own.hasCoordinates() && dim.hasCoordinates() && own.isSpatial() && own.halo == Halo()) {
                const std::string name = std::exchange(own, dim).name;
                own.name = name;
            }
        }
    });
}

/// In a file that was given as the grid, plain names say enough.
void takePlainNames(Dataset& dataset, Dataset& grid)
{
    const std::map<std::string, GridQuantity> plain{{"area", GridQuantity::Area},
                                                    {"volume", GridQuantity::Volume},
                                                    {"dx", GridQuantity::Dx},
                                                    {"dy", GridQuantity::Dy},
                                                    {"dz", GridQuantity::Dz}};
    for (const Variable& field : grid.variables)
        if (plain.contains(field.name) && !isComplex(field.source->type()))
            dataset.facts.push_back(factOf(field, plain.at(field.name)));
    Names masks;
    for (const Variable& field : grid.variables)
        if (contains({"mask", "tmask", "wet", "mask_rho"}, field.name)
            || field.attributes.text("standard_name") == "sea_binary_mask")
            masks.push_back(field.name);
    if (masks.empty() || modelOf(dataset))
        return;
    applyMasks(dataset, masksAmong(dataset, masks), "", [](const Variable& field) { return field.landMask.empty(); });
    dataset.gridNotes.push_back(fmt::format("Only the points count where {} of {} is not 0.", masks[0], grid.name));
}

/// The files of a folder that match a pattern, in order.
Names filesMatching(const fs::path& folder, const std::string& pattern)
{
    Names paths;
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, unreadable))
        if (fnmatch(pattern.c_str(), entry.path().filename().c_str(), FNM_PERIOD) == 0
            && entry.is_regular_file(unreadable))
            paths.push_back((folder / entry.path().filename()).string());
    std::ranges::sort(paths, naturallyBefore);
    return paths;
}

/// Those that open and hold a grid, with tiles joined.
std::vector<Dataset> gridsAmong(const Names& paths, const Dataset& dataset)
{
    std::vector<Dataset> grids;
    for (const std::string& path : paths) {
        try {
            Dataset file = readFileAlone(path);
            const auto isOfOtherModel = [&](const char* name) {
                return file.attributes.contains(name) && dataset.attributes.contains(name)
                       && file.attributes.text(name) != dataset.attributes.text(name);
            };
            if (isGridFile(file, true)
                && std::ranges::none_of(std::array{"source_id", "model_id", "grid_label", "uuidOfHGrid"},
                                        isOfOtherModel))
                grids.push_back(std::move(file));
        } catch (const Error&) {
            continue; // It was not asked for, and a warning will say what is lacking.
        }
    }
    try {
        return joinTiles(grids);
    } catch (const Error&) {
        return grids;
    }
}

void addFirstThatFits(Dataset& dataset, const fs::path& folder, const std::string& pattern)
{
    const Names paths = filesMatching(folder, pattern);
    for (Dataset& grid : gridsAmong(paths, dataset)) {
        const auto isNew = [&](const Variable& field) { return describesCells(field) && !dataset.find(field.name); };
        if (std::ranges::none_of(grid.variables, isNew))
            continue;
        try {
            const std::string name = grid.name;
            addGridFile(dataset, std::move(grid));
            std::ranges::copy(paths, std::back_inserter(dataset.foundFiles));
            dataset.gridNotes.push_back(
                fmt::format("The grid is taken from {}, which lies beside the data. --grid none prevents that.", name));
            return;
        } catch (const Error&) {
            continue; // It is of another grid.
        }
    }
}

} // namespace

std::vector<Dataset> takeGridFiles(std::vector<Dataset>& files)
{
    const bool besideSeries = std::ranges::any_of(files, hasTimes);
    const auto grids
        = std::ranges::stable_partition(files, [&](const Dataset& file) { return !isGridFile(file, besideSeries); });
    if (grids.size() == files.size())
        return {};
    std::vector<Dataset> taken(std::make_move_iterator(grids.begin()), std::make_move_iterator(grids.end()));
    files.erase(grids.begin(), grids.end());
    return taken;
}

void addGridFile(Dataset& dataset, Dataset grid)
{
    const std::string shape = horizontalShapeOf(grid);
    const AxisAdoption adoption(dataset);
    bool fits = false;
    for (Variable& field : grid.variables) {
        fits = adoption.adopt(field) || fits;
        field.auxiliary = true;
        if (field.name == "data")
            field.name = field.path = fs::path(grid.name).stem().string();
    }
    const bool isOfLevels
        = std::ranges::none_of(grid.axes(), &Dimension::isHorizontal)
          && std::ranges::any_of(grid.variables, [](const Variable& field) { return field.spans(Role::Z); });
    if (!fits && !isOfLevels)
        throw Error("{} is not the grid of {}: it has {}, and the data have {}, or their coordinates differ.",
                    grid.name, dataset.name, shape, horizontalShapeOf(dataset));
    if (liesElsewhere(dataset, grid))
        throw Error("{} is not the grid of {}: its cells lie elsewhere.", grid.name, dataset.name);
    learnAxes(dataset, grid);
    std::erase_if(grid.variables, [&](const Variable& field) {
        return std::ranges::count(dataset.variables, field.name, &Variable::name) > 0;
    });
    std::ranges::copy(grid.variables, std::back_inserter(dataset.variables));
    dataset.attributes.insert(grid.attributes.begin(), grid.attributes.end());
    dataset.axisAttributes.insert(grid.axisAttributes.begin(), grid.axisAttributes.end());
    dataset.scalars.insert(grid.scalars.begin(), grid.scalars.end());
    takePlainNames(dataset, grid);
}

void addGridFilesBeside(Dataset& dataset, const fs::path& folder)
{
    for (const std::string& measure : missingMeasures(dataset))
        if (measure.find_first_of("*?[\\") == std::string::npos)
            for (const char* ending : {".nc", "_*.nc"})
                addFirstThatFits(dataset, folder, measure + ending);
    const ModelEntry* model = modelOf(dataset);
    if (!model)
        return;
    Names patterns = model->gridFiles;
    // ROMS names the grid file that it ran with.
    if (const std::string named = fs::path(dataset.attributes.text("grd_file")).filename().string(); !named.empty())
        patterns.insert(patterns.begin(), named);
    for (const std::string& pattern : patterns)
        if (!std::ranges::all_of(model->gridMarks, [&](const std::string& name) { return dataset.find(name); }))
            addFirstThatFits(dataset, folder, pattern);
}

void addFieldOfFile(Dataset& dataset, const Dataset& file, const std::string& field, const std::string& name)
{
    const auto isField = [](const Variable& variable) { return !variable.auxiliary; };
    if (field.empty() && std::ranges::count_if(file.variables, isField) != 1 && file.variables.size() != 1)
        throw UsageError("{0} holds several fields, so name one, as in {0}:{1}. They are: {2}.", file.name,
                         file.fieldNames()[0], listed(file.fieldNames()));
    Variable added = file.at(field.empty() ? file.fieldNames()[0] : field);
    const auto inSpace = [](Variable variable) {
        std::erase_if(variable.dims, [](const Dimension& dim) { return !dim.isSpatial(); });
        return variable;
    };
    if (dataset.geometry || file.geometry)
        requireSameGrid(dataset, inSpace(dataset.variables[0]), file, inSpace(added));
    if (!AxisAdoption(dataset).adopt(added) && std::ranges::any_of(added.dims, &Dimension::isHorizontal))
        throw Error("{} does not lie on the grid of {}: it has {}, and the data have {}, or their coordinates differ.",
                    name, dataset.name, horizontalShapeOf(file), horizontalShapeOf(dataset));
    added.name = added.path = name;
    added.auxiliary = added.internal = true;
    dataset.variables.push_back(std::move(added));
}

} // namespace halocline
