#include "compute/modules/vtk.h"
#include "compute/core/error.h"
#include "compute/core/files.h"
#include "compute/core/modules.h"
#include "compute/grid/facts.h"
#include "compute/io/arrays/pieces.h"
#include "compute/io/formats/format.h"
#include "compute/io/formats/open.h"
#include "compute/io/join/join_files.h"
#include "compute/io/join/join_tiles.h"
#include "compute/io/vtk/vtk_cells.h"

#include <algorithm>

namespace halocline {
namespace {

/// The type of the file's root element, without the P of a parallel one. Empty for a file that is no VTK XML.
std::string vtkTypeOf(std::string_view head)
{
    const auto root = head.find("<VTKFile");
    const Names words
        = root == std::string_view::npos ? Names() : split(head.substr(root, head.find('>', root) - root), "\"' =\n\t");
    const auto key = std::ranges::find(words, "type");
    const auto type = std::find_if(key == words.end() ? key : key + 1, words.end(),
                                   [](const std::string& word) { return !word.empty(); });
    if (type == words.end())
        return "";
    return type->size() > 1 && (*type)[0] == 'P' && std::isupper((*type)[1]) != 0 ? type->substr(1) : *type;
}

/// z, y, x. Where a file has values on both, its points are the faces of its cells.
std::vector<Dimension> vtkAxes(const VtkContents& contents, bool ofCells)
{
    const bool hasCells = std::ranges::any_of(contents.arrays, &VtkContents::Array::onCells);
    std::vector<Dimension> dims;
    for (const Role role : {Role::Z, Role::Y, Role::X}) {
        const auto axis = static_cast<std::size_t>(role);
        Dimension& dim = dims.emplace_back(Dimension{.name = nameOf(role),
                                                     .role = role,
                                                     .size = contents.points[axis],
                                                     .nodes = contents.coordinates[axis],
                                                     .why = {.role = "VTK stores z, y, x"}});
        if (dim.size == 1 || !hasCells)
            continue;
        dim.location = Location::Face;
        dim.why.location = "VTK's points bound its cells";
        if (!ofCells)
            continue;
        const Values corners = dim.nodes;
        dim = dim.interior().dual();
        dim.edges = corners;
        if (corners.size() == 2)
            dim.nodes = {(corners[0] + corners[1]) / 2};
    }
    return dims;
}

/// VTK reads an array whole, so each component is one chunk.
SourcePtr vtkSource(const std::string& path, const VtkContents::Array& array, int component, const Shape& shape)
{
    const auto fetch = [=](const Shape&) {
        Values values;
        try {
            HALOCLINE_FROM_MODULE("vtk", haloclineReadVtkArray)(path, array, values);
        } catch (const std::runtime_error& error) {
            throw Error("{} cannot be read. {}", path, error.what());
        }
        if (std::ssize(values) != product(shape) * array.components)
            throw Error("{} cannot be read. '{}' does not fill its grid.", path, array.name);
        for (Index i = 0; i < product(shape); ++i)
            values[i] = values[i * array.components + component];
        values.resize(product(shape));
        return array.isSingle ? memorySource(std::vector<float>(values.begin(), values.end()), shape)
                              : memorySource(std::move(values), shape);
    };
    return chunkedSource({array.isSingle ? Scalar::Float32 : Scalar::Float64, shape, shape, true, fetch});
}

/// A vector gives a field for each component.
void addVtkArray(Dataset& dataset, const std::string& path, const VtkContents& contents,
                 const VtkContents::Array& array)
{
    const std::vector<Dimension> dims = vtkAxes(contents, array.onCells);
    const std::string stem
        = array.onCells && std::ranges::count(contents.arrays, array.name, &VtkContents::Array::name) > 1
              ? array.name + "_cells"
              : array.name;
    const bool isVelocity = array.components == 3 && contains({"u", "v", "vel", "velocity"}, lowerCase(array.name));
    for (int component = 0; component < array.components; ++component) {
        const std::string suffix = array.components <= 3 ? std::string(1, "xyz"[component]) : std::to_string(component);
        Variable& field = dataset.variables.emplace_back(
            makeVariable(array.components == 1 ? stem : fmt::format("{}_{}", stem, suffix),
                         vtkSource(path, array, component, shapeOf(dims))));
        field.dims = dims;
        if (isVelocity)
            dataset.velocity.try_emplace(std::string(1, "uvw"[component]), field.name);
    }
}

void describeCurvedGrid(Dataset& dataset, const VtkContents& contents, const std::shared_ptr<const CurvedGrid>& grid,
                        bool ofCells)
{
    const std::vector<Dimension> dims = vtkAxes(contents, ofCells);
    const auto add = [&](GridQuantity what, std::vector<int> axes, const char* remark) {
        std::erase_if(axes, [&](int axis) { return grid->points[axis] < 2; });
        if (!axes.empty())
            dataset.facts.push_back({what, Provenance::Derived,
                                     addLazyInternal(dataset, dims, [=] { return grid->sizes(axes, ofCells); }),
                                     remark});
    };
    add(GridQuantity::Dx, {0}, "cell length (from the points)");
    add(GridQuantity::Dy, {1}, "cell length (from the points)");
    add(GridQuantity::Dz, {2}, "cell length (from the points)");
    add(GridQuantity::Area, {0, 1}, "cell area (from the points)");
    add(GridQuantity::Volume, {0, 1, 2}, "cell volume (from the points)");
    addOnce(dataset.warnings,
            "The grid is curved, so x, y and z are its own directions, and the components of its vectors may "
            "not follow them. Its lengths are taken to be metres.");
}

Dataset readVtkGrid(const std::string& path, std::optional<double> time)
{
    VtkContents contents;
    HALOCLINE_FROM_MODULE("vtk", haloclineReadVtk)(path, contents);
    if (std::ranges::min(contents.points) < 1)
        throw Error("Its grid has no points.");
    const auto curved
        = std::make_shared<CurvedGrid>(std::array<Index, 3>{contents.points[0], contents.points[1], contents.points[2]},
                                       std::move(contents.positions));
    const auto straight = curved->positions.empty() ? contents.coordinates : curved->rectilinear();
    contents.coordinates = straight.value_or(std::array<Values, 3>());
    Dataset dataset{.name = path, .format = "VTK XML"};
    for (const VtkContents::Array& array : contents.arrays)
        addVtkArray(dataset, path, contents, array);
    for (const bool ofCells : {false, true})
        if (!straight && std::ranges::count(contents.arrays, ofCells, &VtkContents::Array::onCells) > 0)
            describeCurvedGrid(dataset, contents, curved, ofCells);
    if (time = time ? time : contents.time; time && !dataset.variables.empty()) {
        Variable& stated
            = dataset.variables.emplace_back(makeVariable("stated_time", memorySource(Values{*time}, {1})));
        stated.dims = {{.name = "time", .role = Role::Time, .nodes = {*time}}};
        stated.auxiliary = true;
    }
    return dataset;
}

void requireStructured(const std::filesystem::path& path)
{
    const std::string type = vtkTypeOf(readFile(path, 4096));
    if (!contains({"ImageData", "RectilinearGrid", "StructuredGrid"}, type))
        throw Error("{} holds VTK's {}, and Halocline reads structured grids: .vti, .vtr and .vts. Resample it to an "
                    "image first.",
                    path.filename().string(), type.empty() ? "legacy format, or none" : type);
}

Dataset readVtk(const std::filesystem::path& given)
{
    const std::filesystem::path path = std::filesystem::absolute(given);
    if (vtkTypeOf(readFile(path, 4096)) != "Collection") {
        requireStructured(path);
        return readVtkGrid(path.string(), std::nullopt);
    }
    std::vector<VtkStep> steps;
    HALOCLINE_FROM_MODULE("vtk", haloclineReadVtkCollection)(path.string(), steps);
    std::vector<Dataset> files;
    for (const VtkStep& step : steps) {
        requireStructured(path.parent_path() / step.file);
        files.push_back(readVtkGrid((path.parent_path() / step.file).string(), step.time));
    }
    return files.empty() ? Dataset() : joinFiles(joinTiles(std::move(files)));
}

} // namespace

Format vtkFormat()
{
    return {"VTK XML",
            [](const std::filesystem::path&, std::string_view head) {
                return !vtkTypeOf(head).empty() || head.starts_with("# vtk DataFile");
            },
            readVtk};
}

} // namespace halocline
