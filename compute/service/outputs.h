#pragma once

#include "compute/core/files.h"
#include "compute/field/result.h"
#include "compute/service/recipe.h"

namespace halocline {

/// What a file holds, by its extension.
enum class OutputKind {
    Table, ///< Every variable: CSV or NetCDF.
    Array, ///< One of them: .npy or NIfTI.
    Figure,
    Recipe,
};

/// Throws UsageError for an unknown extension.
OutputKind kindOf(const std::string& path);

struct Outputs {
    Names paths; ///< An array's name with "{map}" in it stands for one file for each map.
    std::string peaks; ///< Takes an F map's peaks as CSV.
    std::string clusters; ///< Likewise.

    [[nodiscard]] bool include(OutputKind kind) const;

    /// Where a result that passes the memory limit can wait to be written. Empty if there is no file.
    [[nodiscard]] std::string folder() const;
};

/// Refuses, before any work is done, what could not be written: an unknown extension, a format that cannot hold the
/// result, a figure whose options are wrong, a folder that cannot be written and a path that is an input.
void checkOutputs(const Outputs& outputs, const Recipe& recipe);

/// Throws UsageError for a field view, whose numbers are thinned.
void requireNumbers(const Request& request);

/// Says what the files leave out, and which settings of the figure they ignore. With no path, they go to standard
/// output.
Names notesOnNumbers(const Outputs& outputs, const Recipe& recipe);

/// Writes each path in the format of its extension. Either all appear, whole, or none does. CSV takes `everyCurve`, if
/// that is given.
void writeOutputs(const Outputs& outputs, const Result& result, const Recipe& recipe,
                  const std::function<void(OutputFile&)>& drawFigure = {}, const Result* everyCurve = nullptr);

/// Those of an F map's peaks that pass a threshold.
Dataset peaksThatPass(const Result& map, const std::optional<Threshold>& threshold);

void writeTable(const Dataset& table, std::ostream& out);

/// With every run that it has.
void writeTable(const Result& result, std::ostream& out, const FigureSettings& settings = {});

/// As NetCDF, with its halos.
void writeDemo(const std::string& path);

} // namespace halocline
