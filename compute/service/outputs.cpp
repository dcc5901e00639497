#include "compute/service/outputs.h"

#include "compute/demo/demo.h"
#include "compute/io/write/array_writers.h"
#include "compute/io/write/csv_writer.h"
#include "compute/io/write/netcdf_writer.h"
#include "compute/service/run_results.h"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <list>

namespace halocline {
namespace {

constexpr std::string_view mapMark = "{map}";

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
        if (map == Statistic::Thresholded)
            return thresholdOf(recipe).value().passing(result, mainStatistic(result));
        return mapNamed(result, recipe.request.map.isGiven() ? map : mainStatistic(result));
    case Analysis::Fft: return result.at(Statistic::Value);
    case Analysis::Modes: return result.at(Statistic::Pattern);
    default: return result.variables.front();
    }
}

void refuseInputs(const std::string& path, const Names& inputs)
{
    std::error_code absent;
    const bool isZarrHead
        = std::filesystem::path(path).filename() == "zarr.json" && std::filesystem::exists(path, absent);
    for (const std::string& input : inputs)
        if (isZarrHead || std::filesystem::equivalent(path, input, absent))
            throw UsageError("{} is an input, and is never overwritten. Choose another name.", path);
}

/// One table would silently replace the other.
void refuseSharedName(const std::string& path, const Names& others)
{
    const auto placeOf
        = [](const std::string& name) { return std::filesystem::weakly_canonical(std::filesystem::absolute(name)); };
    for (const std::string& other : others)
        if (!path.empty() && !other.empty() && placeOf(path) == placeOf(other))
            throw UsageError("{} is named for two different tables.", path);
}

void checkPath(const std::string& path, const Recipe& recipe)
{
    const Request& request = recipe.request;
    const Extension& extension = extensionOf(path);
    const bool holdsNumbers = extension.kind == OutputKind::Table || extension.kind == OutputKind::Array;
    if (holdsNumbers && !recipe.page.empty() && extension.format != FileFormat::Csv)
        throw UsageError("{} cannot be written: the numbers of a page go in one table, as CSV.", path);
    if (holdsNumbers && recipe.page.empty())
        requireNumbers(request);
    if (extension.format == FileFormat::Nifti && request.analysis == Analysis::Fft)
        throw Error("{} cannot be written: NIfTI output takes a real array, and a transform is complex.", path);
    refuseInputs(path, allInputPaths(recipe));
    const OutputFile trial(path);
}

bool namesEachMap(const std::string& path, const Request& request)
{
    return request.analysis == Analysis::Fmap && path.find(mapMark) != std::string::npos
           && extensionOf(path).kind == OutputKind::Array;
}

std::string pathOfMap(const std::string& path, Statistic map)
{
    return boost::replace_all_copy(path, mapMark, nameOf(map));
}

/// Those that a path with the mark writes, or before there is a result, all that it might.
std::vector<Statistic> mapsToWrite(const Recipe& recipe, const Result* result)
{
    std::vector maps(mapStatistics.begin(), mapStatistics.end());
    std::erase_if(maps, [&](Statistic map) { return result ? !result->find(map) : !mayGive(recipe.request, map); });
    if (thresholdOf(recipe))
        maps.push_back(Statistic::Thresholded);
    return maps;
}

/// With every run that has the table. `tableOf` gives none for one that lacks it.
void writeReportTable(const std::string& path, const Result& result, std::list<OutputFile>& files,
                      const std::function<std::optional<Dataset>(const Result&)>& tableOf)
{
    std::list<Dataset> held;
    std::vector<std::pair<std::string, const Dataset*>> tables;
    for (const auto& [name, run] : result.runs)
        if (auto table = tableOf(*run))
            tables.emplace_back(name, &held.emplace_back(std::move(*table)));
    if (!tables.empty())
        files.emplace_back(path).stream([&](std::ostream& out) { writeCsv(tables, out); });
    else if (const auto table = tableOf(result))
        files.emplace_back(path).stream([&](std::ostream& out) { writeCsv(*table, out); });
}

void checkMapsExist(const Outputs& outputs, const Recipe& recipe)
{
    const Request& request = recipe.request;
    const std::optional<Threshold> threshold = thresholdOf(recipe);
    if (threshold && !mayGive(request, threshold->tested))
        throw UsageError("The threshold {} needs {}.", threshold->text, optionsThatGive(threshold->tested));
    if (!threshold && outputs.include(OutputKind::Array) && *request.map == Statistic::Thresholded)
        throw UsageError("A thresholded map needs --threshold.");
    if (!outputs.clusters.empty() && !*request.cluster)
        throw UsageError("--clusters needs --cluster, such as --cluster \"p<0.001\".");
    if (!outputs.include(OutputKind::Figure))
        return;
    const FigureOptions options = parseFigureOptions(recipe.figure, request.analysis);
    if (options.stipple && !threshold)
        throw UsageError("--stipple marks the voxels that pass, so it needs --threshold.");
    for (const Statistic map : mapStatistics)
        if (nameOf(map) == *options.show && !mayGive(request, map))
            throw UsageError("--show {} needs {}.", *options.show, optionsThatGive(map));
}

void writeOne(const Result& result, const Recipe& recipe, const std::function<void(OutputFile&)>& drawFigure,
              OutputFile& file)
{
    switch (extensionOf(file.target().string()).format) {
    case FileFormat::Csv:
        return file.stream([&](std::ostream& out) {
            writeTable(result, out, recipe.page.empty() ? recipe.figure : recipe.pageFigure);
        });
    case FileFormat::Netcdf:
        return writeNetcdf(stackedRuns(result), {result.name, result.report.caption().plain, recipeText(recipe, {})},
                           file);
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
    for (const std::string& path : {outputs.peaks, outputs.clusters})
        if (!path.empty())
            checkPath(path, recipe);
    refuseSharedName(outputs.peaks, followedBy(outputs.paths, Names{outputs.clusters}));
    refuseSharedName(outputs.clusters, outputs.paths);
    for (const std::string& path : outputs.paths) {
        checkPath(path, recipe);
        for (const Statistic map :
             namesEachMap(path, request) ? mapsToWrite(recipe, nullptr) : std::vector<Statistic>())
            checkPath(pathOfMap(path, map), recipe);
    }
    if (!recipe.page.empty())
        return;
    if (outputs.include(OutputKind::Figure))
        parseFigureOptions(recipe.figure, request.analysis);
    // A recipe alone may be saved with settings that are not yet right.
    if (outputs.paths.size() != 1 || !outputs.include(OutputKind::Recipe))
        checkMapsExist(outputs, recipe);
}

Names notesOnNumbers(const Outputs& outputs, const Recipe& recipe)
{
    Names notes;
    const bool hasArray = outputs.include(OutputKind::Array);
    if (recipe.figure.contains("at") && (outputs.paths.empty() || hasArray || outputs.include(OutputKind::Table)))
        notes.emplace_back(
            "--at chooses only what is drawn. For the numbers, give a list such as --select z=@-8,@-20.");
    const auto isOtherTable = [](const std::string& path) {
        return kindOf(path) == OutputKind::Array || extensionOf(path).format == FileFormat::Netcdf;
    };
    if (!recipe.pins.empty() && std::ranges::any_of(outputs.paths, isOtherTable))
        notes.emplace_back("Of the tables, only CSV holds the pinned curves.");
    const Request& request = recipe.request;
    if (hasArray && (request.quantities.size() > 1 || request.stats.isGiven() || !request.cross.empty()))
        notes.emplace_back("An array file holds only the first column. CSV and NetCDF hold them all.");
    const auto isEveryMap = [&](const std::string& path) { return namesEachMap(path, recipe.request); };
    if (recipe.figure.contains("threshold") && hasArray && *recipe.request.map != Statistic::Thresholded
        && std::ranges::none_of(outputs.paths, isEveryMap))
        notes.emplace_back("The saved map holds every voxel. For only those that pass, give --map thresholded.");
    return notes;
}

void writeOutputs(const Outputs& outputs, const Result& result, const Recipe& recipe,
                  const std::function<void(OutputFile&)>& drawFigure, const Result* everyCurve)
{
    std::list<OutputFile> files;
    if (!outputs.peaks.empty())
        writeReportTable(outputs.peaks, result, files, [&](const Result& map) {
            return map.report.peaks ? std::optional(peaksThatPass(map, thresholdOf(recipe))) : std::nullopt;
        });
    if (!outputs.clusters.empty())
        writeReportTable(outputs.clusters, result, files, [](const Result& map) { return map.report.clusters; });
    for (const std::string& path : outputs.paths) {
        if (!namesEachMap(path, recipe.request)) {
            const bool isCsv = extensionOf(path).format == FileFormat::Csv;
            writeOne(everyCurve && isCsv ? *everyCurve : result, recipe, drawFigure, files.emplace_back(path));
            continue;
        }
        for (Recipe each = recipe; const Statistic map : mapsToWrite(recipe, &result)) {
            each.request.map = nameOf(map);
            writeOne(result, each, drawFigure, files.emplace_back(pathOfMap(path, map)));
        }
    }
    for (const OutputFile& file : files) {
        refuseInputs(file.target(), result.foundFiles);
        for (const Result::Run& run : result.runs)
            refuseInputs(file.target(), run.result->foundFiles);
    }
    for (OutputFile& file : files)
        file.commit();
}

Dataset peaksThatPass(const Result& map, const std::optional<Threshold>& threshold)
{
    const Dataset& peaks = *map.report.peaks;
    if (!threshold || peaks.find(threshold->tested))
        return threshold ? threshold->passingRows(peaks) : peaks;
    // The peak of a grouping has no q. It passes if its p is among those that do.
    const double largest = extremesOf(*threshold->passing(map, Statistic::P).source).high;
    return Threshold{Statistic::P, Threshold::Side::Below, std::nextafter(largest, 2)}.passingRows(peaks);
}

void writeTable(const Dataset& table, std::ostream& out)
{
    writeCsv(table, out);
}

void writeTable(const Result& result, std::ostream& out, const FigureSettings& settings)
{
    const CsvStyle style{!setting(settings, "csv-units").empty(), !setting(settings, "csv-dates").empty(),
                         result.report.mixesRequests};
    std::vector<std::pair<std::string, const Dataset*>> tables;
    for (const auto& [name, run] : result.runs)
        tables.emplace_back(name, run.get());
    return tables.empty() ? writeCsv(result, out, style) : writeCsv(tables, out, style);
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
