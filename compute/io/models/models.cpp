#include "compute/io/models/models.h"

#include "compute/field/units.h"
#include "compute/grid/conventions.h"
#include "compute/grid/facts.h"
#include "compute/grid/masks.h"
#include "compute/grid/positions.h"
#include "compute/io/models/vectors.h"

#include <algorithm>
#include <set>

namespace halocline {
namespace {

const std::vector<ModelEntry>& models()
{
    static const std::vector<ModelEntry> all = [] {
        std::vector list{romsModel(), wrfModel(), nemoModel(), mitgcmModel()};
        std::ranges::move(tabulatedModels(), std::back_inserter(list));
        return list;
    }();
    return all;
}

std::string adviceOf(const ModelEntry& model)
{
    return model.gridFiles.empty() ? "Give a file that has the grid with --grid"
                                   : fmt::format("Give the grid file, usually {}, with --grid", model.gridFiles[0]);
}

void describeModel(const ModelEntry& model, Dataset& dataset)
{
    for (const auto& [what, names] : model.fields)
        stateFields(dataset, what, names);
    const std::string landWarning = fmt::format("{} stores land as 0, and no mask is at hand for it, so land counts as "
                                                "water. {}, or leave land out with --mask.",
                                                model.name, adviceOf(model));
    if (!model.masks.empty())
        applyMasks(dataset, masksAmong(dataset, model.masks), model.storesLandAsZero ? landWarning : "",
                   [](const Variable& field) { return !namesGridField(field.name); });
    if (model.describeGrid)
        model.describeGrid(dataset);
}

/// These count only where no fact fits.
void assumeTheRest(const ModelEntry& model, Dataset& dataset)
{
    const std::vector<Dimension> axes = dataset.axes();
    const bool hasOwnLengths = std::ranges::any_of(axes, [](const Dimension& dim) {
        return dim.isHorizontal() && (dim.metric != Metric::Linear || Units(dim.units).inMetres());
    });
    if (hasOwnLengths || model.gridMarks.empty())
        return;
    assume(dataset, GridQuantity::Area,
           fmt::format("The areas of {}'s cells are not at hand, so horizontal means are "
                       "unweighted. {}.",
                       model.name, adviceOf(model)));
    for (const GridQuantity length : {GridQuantity::Dx, GridQuantity::Dy})
        assume(dataset, length,
               fmt::format("The lengths of {}'s cells are not at hand, so they are taken to be 1. {}.", model.name,
                           adviceOf(model)));
}

/// The faces of a cube, or other tiles, are horizontal too if the grid runs along them.
void markTiles(Dataset& dataset)
{
    Names tiles;
    for (const Variable& field : dataset.variables)
        if (namesGridField(field.name) || angleKindOf(field.name, field.attributes) != Metric::Linear)
            for (const Dimension& dim : field.dims)
                if (dim.role == Role::Other && contains({"face", "tile", "nf", "block"}, dim.name))
                    addOnce(tiles, dim.name);
    forEachDimension(dataset, [&](Dimension& dim) { dim.isMesh = dim.isMesh || contains(tiles, dim.name); });
}

} // namespace

const ModelEntry* modelOf(const Dataset& dataset)
{
    std::set<std::string> names;
    for (const Variable& variable : dataset.variables) {
        names.insert(variable.name);
        for (const Dimension& dim : variable.dims)
            names.insert(dim.name);
    }
    for (const auto& [name, attribute] : dataset.attributes)
        names.insert(name);
    const auto found = std::ranges::find_if(models(), [&](const ModelEntry& model) {
        return std::ranges::any_of(model.marks, [&](const std::string& mark) {
            return std::ranges::all_of(split(mark, "+"), [&](const std::string& name) { return names.contains(name); });
        });
    });
    return found == models().end() ? nullptr : &*found;
}

void applyModelAxes(const LabelledFile& file, Dataset& dataset)
{
    placeOceananigans(file, dataset);
    placeDedalus(dataset);
    const ModelEntry* model = modelOf(dataset);
    if (!model)
        return;
    dataset.format += ", " + model->name;
    if (model->placeAxes)
        model->placeAxes(file, dataset);
}

Dataset withGridDescribed(Dataset dataset)
{
    const ModelEntry* model = modelOf(dataset);
    describeOceananigans(dataset);
    addVectorComponents(dataset);
    if (model)
        describeModel(*model, dataset);
    describeMeasures(dataset);
    markTiles(dataset);
    describeHorizontal(dataset);
    describeMeshes(dataset);
    describeVertical(dataset);
    if (model)
        assumeTheRest(*model, dataset);
    return dataset;
}

bool namesGridField(const std::string& name)
{
    static const std::set<std::string> names = [] {
        std::set<std::string> all{"area",  "areacella", "areacello", "cell_area", "volcello", "thkcello", "deptho",
                                  "sftlf", "sftof",     "mask",      "volume",    "dx",       "dy",       "dz"};
        for (const ModelEntry& model : models()) {
            all.insert(model.masks.begin(), model.masks.end());
            all.insert(model.gridMarks.begin(), model.gridMarks.end());
            for (const auto& [what, list] : model.fields)
                all.insert(list.begin(), list.end());
        }
        return all;
    }();
    return names.contains(name) || angleKindOf(name, {}) != Metric::Linear;
}

void placeOnHighFaces(Variable& field, const std::vector<Role>& roles, const char* reason)
{
    for (Dimension& dim : field.dims) {
        if (std::ranges::count(roles, dim.role) == 0 || dim.location == Location::Face)
            continue;
        dim.location = Location::Face;
        dim.first += 1;
        dim.why.location = reason;
    }
}

void markBounded(Dataset& dataset, const std::string& model)
{
    forEachDimension(dataset, [&](Dimension& dim) {
        if (dim.isSpatial()) {
            dim.topology = Topology::Bounded;
            dim.why.topology = model + " output is taken as a limited area";
        }
    });
}

} // namespace halocline
