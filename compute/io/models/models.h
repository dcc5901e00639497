#pragma once

#include "compute/io/conventions/labelled.h"

namespace halocline {

constexpr auto immersedWarning = "The grid has an immersed boundary, whose solid cells are stored as 0 and count in "
                                 "means. Leave them out with --mask.";

/// What only a model can tell of its output. Every part but the name may be left out.
struct ModelEntry {
    std::string name;
    Names marks; ///< Any of these shows its output: a dimension, variable or attribute, or several joined by +.
    Names gridFiles; ///< Patterns for the usual names of its grid files.
    Names gridMarks; ///< The fields that make a grid file needless, if it has them all.
    std::vector<std::pair<GridQuantity, Names>> fields; ///< The names under which it states its grid.
    Names masks; ///< Those that are not 0 in the water.
    bool storesLandAsZero = false;

    /// Gives the fields of one file their staggering, halos and topology.
    void (*placeAxes)(const LabelledFile&, Dataset&) = nullptr;

    /// Adds the facts and masks that take more than a name, once the files are joined.
    void (*describeGrid)(Dataset&) = nullptr;
};

/// The first model whose marks a dataset has, or null.
const ModelEntry* modelOf(const Dataset& dataset);

/// For each file, as it is read.
void applyModelAxes(const LabelledFile& file, Dataset& dataset);

/// Adds all that is known of the grid: the model's facts, then those of the conventions, then what must be assumed.
Dataset withGridDescribed(Dataset dataset);

/// Whether some model or convention keeps a part of its grid under this name.
bool namesGridField(const std::string& name);

/// Each of these does nothing to the files of other models.
void placeOceananigans(const LabelledFile& file, Dataset& dataset);
void describeOceananigans(Dataset& dataset);

// The entries of the table of models that take code.
ModelEntry mitgcmModel();
ModelEntry nemoModel();
ModelEntry romsModel();
ModelEntry wrfModel();
std::vector<ModelEntry> tabulatedModels();

/// Makes a field's points those of the high faces along these axes, as on a B grid or in NEMO.
void placeOnHighFaces(Variable& field, const std::vector<Role>& roles, const char* reason);

/// A regional model's axes do not wrap.
void markBounded(Dataset& dataset, const std::string& model);

} // namespace halocline
