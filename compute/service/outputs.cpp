#include "compute/service/outputs.h"

#include "compute/demo/demo.h"
#include "compute/io/write/array_writers.h"
#include "compute/io/write/csv_writer.h"
#include "compute/io/write/netcdf_writer.h"
#include "compute/service/run_results.h"

#include <algorithm>
#include <list>

namespace halocline {
namespace {

enum class FileFormat { Csv, Netcdf, Npy, Nifti, Picture, Json };

struct Extension {
    std::string_view text;
    FileFormat format;
    OutputKind kind;
};

constexpr auto extensions = std::to_array<Extension>({
    {".csv", FileFormat::Csv, OutputKind::Table},
    {".nc", FileFormat::Netcdf, OutputKind::Table},
    {".npy", FileFormat::Npy, OutputKind::Array},
    {".nii", FileFormat::Nifti, OutputKind::Array},
    {".nii.gz", FileFormat::Nifti, OutputKind::Array},
    {".png", FileFormat::Picture, OutputKind::Figure},
    {".svg", FileFormat::Picture, OutputKind::Figure},
    {".pdf", FileFormat::Picture, OutputKind::Figure},
    {".json", FileFormat::Json, OutputKind::Recipe},
});

const Extension& extensionOf(const std::string& path)
{
    Names known;
    for (const Extension& extension : extensions) {
        if (lowerCase(path).ends_with(extension.text))
            return extension;
        known.emplace_back(extension.text);
    }
    throw UsageError("The format of {} is unknown. The name must end in one of: {}.", path, join(known));
}

std::optional<Threshold> thresholdOf(const Recipe& recipe)
{
    return *parseFigureOptions({{"threshold", setting(recipe.figure, "threshold")}}, recipe.request.analysis).threshold;
}

/// For the formats that hold one array.
Variable chosenArray(const Result& result, const Recipe& recipe)
{
    const Statistic map = *recipe.request.map;
    if (!result.runs.empty()) {
        Result each = result;
        for (Result::Run& run : each.runs) {
            Result one{{.variables = {chosenArray(*run.result, recipe)}}};
            each.variables = one.variables;
            run.result = std::make_shared<const Result>(std::move(one));
        }
        if (each = stackedRuns(each); each.variables.size() > 1)
            throw UsageError("The runs' axes differ, so they cannot be one array. Write CSV or NetCDF.");
        return each.variables[0];
    }
    switch (result.report.analysis) {
    case Analysis::Fmap:
        return map == Statistic::Thresholded ? thresholdOf(recipe).value().passing(result) : result.at(map);
    case Analysis::Fft: return result.at(Statistic::Value);
    case Analysis::Modes: return result.at(Statistic::Pattern);
    default: return result.variables.front();
    }
}

void checkPath(const std::string& path, const Request& request)
{
    const Extension& extension = extensionOf(path);
    if (extension.kind == OutputKind::Table || extension.kind == OutputKind::Array)
        requireNumbers(request);
    if (extension.format == FileFormat::Nifti && request.analysis == Analysis::Fft)
        throw Error("{} cannot be written: NIfTI output takes a real array, and a transform is complex.", path);
    std::error_code absent;
    const bool isZarrHead
        = std::filesystem::path(path).filename() == "zarr.json" && std::filesystem::exists(path, absent);
    for (const std::string& input : inputPaths(request))
        if (isZarrHead || std::filesystem::equivalent(path, input, absent))
            throw UsageError("{} is an input, and is never overwritten. Choose another name.", path);
    const OutputFile trial(path);
}

void writePeaks(const Result& result, std::ostream& out)
{
    std::vector<std::pair<std::string, const Dataset*>> tables;
    for (const auto& [name, run] : result.runs)
        if (run->report.peaks)
            tables.emplace_back(name, &*run->report.peaks);
    if (!tables.empty())
        writeCsv(tables, out);
    else if (result.report.peaks)
        writeCsv(*result.report.peaks, out);
}

void writeOne(const Result& result, const Recipe& recipe, const std::function<void(OutputFile&)>& drawFigure,
              OutputFile& file)
{
    switch (extensionOf(file.target().string()).format) {
    case FileFormat::Csv: return file.stream([&](std::ostream& out) { writeTable(result, out); });
    case FileFormat::Netcdf:
        return writeNetcdf(stackedRuns(result), {result.name, result.report.caption(), recipeText(recipe, {})}, file);
    case FileFormat::Npy: return writeNpy(result, chosenArray(result, recipe), file);
    case FileFormat::Nifti: return writeNifti(result, chosenArray(result, recipe), file);
    case FileFormat::Picture: return drawFigure(file);
    case FileFormat::Json:
        return file.stream([&](std::ostream& out) { out << recipeText(recipe, file.path().parent_path()); });
    }
}

} // namespace

OutputKind kindOf(const std::string& path)
{
    return extensionOf(path).kind;
}

bool Outputs::include(OutputKind kind) const
{
    return std::ranges::count(paths, kind, kindOf) > 0;
}

std::string Outputs::folder() const
{
    return paths.empty()
               ? ""
               : std::filesystem::weakly_canonical(std::filesystem::absolute(paths[0])).parent_path().string();
}

void requireNumbers(const Request& request)
{
    if (request.analysis == Analysis::Field)
        throw UsageError("A field view is for drawing, so name a figure, such as -o field.png. For every value, take a "
                         "profile with --over none.");
}

void checkOutputs(const Outputs& outputs, const Recipe& recipe)
{
    const Request& request = recipe.request;
    if (!outputs.peaks.empty())
        checkPath(outputs.peaks, request);
    for (const std::string& path : outputs.paths)
        checkPath(path, request);
    if (outputs.include(OutputKind::Figure))
        parseFigureOptions(recipe.figure, request.analysis);
    // A recipe alone may be saved with settings that are not yet right.
    if (outputs.paths.size() == 1 && outputs.include(OutputKind::Recipe))
        return;
    const std::optional<Threshold> threshold = thresholdOf(recipe);
    if (threshold && threshold->tested == Statistic::FamilyWiseP && *request.permutations == 0)
        throw UsageError("A family-wise threshold needs --permutations.");
    if (!threshold && outputs.include(OutputKind::Array) && *request.map == Statistic::Thresholded)
        throw UsageError("A thresholded map needs --threshold.");
}

Names notesOnNumbers(const Outputs& outputs, const Recipe& recipe)
{
    Names notes;
    const bool hasArray = outputs.include(OutputKind::Array);
    if (recipe.figure.contains("at") && (outputs.paths.empty() || hasArray || outputs.include(OutputKind::Table)))
        notes.emplace_back(
            "--at chooses only what is drawn. For the numbers, give a list such as --select z=@-8,@-20.");
    if (recipe.figure.contains("threshold") && hasArray && *recipe.request.map != Statistic::Thresholded)
        notes.emplace_back("The saved map holds every voxel. For only those that pass, give --map thresholded.");
    return notes;
}

void writeOutputs(const Outputs& outputs, const Result& result, const Recipe& recipe,
                  const std::function<void(OutputFile&)>& drawFigure)
{
    std::list<OutputFile> files;
    if (!outputs.peaks.empty() && result.report.peaks)
        files.emplace_back(outputs.peaks).stream([&](std::ostream& out) { writePeaks(result, out); });
    for (const std::string& path : outputs.paths)
        writeOne(result, recipe, drawFigure, files.emplace_back(path));
    for (OutputFile& file : files)
        file.commit();
}

void writeTable(const Dataset& table, std::ostream& out)
{
    writeCsv(table, out);
}

void writeTable(const Result& result, std::ostream& out)
{
    std::vector<std::pair<std::string, const Dataset*>> tables;
    for (const auto& [name, run] : result.runs)
        tables.emplace_back(name, run.get());
    return tables.empty() ? writeCsv(result, out) : writeCsv(tables, out);
}

void writeDemo(const std::string& path)
{
    if (!lowerCase(path).ends_with(".nc"))
        throw UsageError("The demo is written as NetCDF, so {} should end in .nc.", path);
    OutputFile file(path);
    const Dataset demo = makeDemo();
    writeNetcdf(demo, {.title = demo.name}, file);
    file.commit();
}

} // namespace halocline
