#include "app/outputs.h"

#include "compute/io/formats/nifti.h"
#include "compute/io/formats/npy.h"
#include "compute/io/write/csv_writer.h"
#include "compute/io/write/netcdf_writer.h"
#include "widgets/figure/threshold.h"
#include "widgets/plot/figure_export.h"

#include <list>

namespace halocline {
namespace {

namespace fs = std::filesystem;

struct Content {
    const Result& result;
    const Recipe& recipe;
    const std::optional<Figure>& shown;

    /// For the formats that hold one array.
    [[nodiscard]] Column array() const
    {
        if (recipe.request.map == thresholdedMapName) {
            const Threshold threshold(result, recipe.figure);
            return threshold.isSet() ? threshold.passing() : throw UsageError("A thresholded map needs --threshold.");
        }
        return (recipe.request.map.empty() ? result.columns.front() : result.column(recipe.request.map)).inInputOrder();
    }
};

struct Writer {
    std::string_view extension;
    void (*write)(const Content&, OutputFile&);
};

void writeFigure(const Content& content, OutputFile& file)
{
    const FigureSettings& settings = content.recipe.figure;
    exportFigure(content.shown ? *content.shown : figureOf(content.result, settings), settings,
                 recipeText(content.recipe, {}), file);
}

void writeImage(const Content& content, OutputFile& file)
{
    writeNifti(content.result, content.array(), file);
}

constexpr auto writers = std::to_array<Writer>({
    {".csv", [](const Content& content,
                OutputFile& file) { file.stream([&](std::ostream& out) { writeCsv(content.result, out); }); }},
    {".nc", [](const Content& content,
               OutputFile& file) { writeNetcdf(content.result, file, recipeText(content.recipe, {})); }},
    {".npy", [](const Content& content, OutputFile& file) { writeNpy(content.result, content.array(), file); }},
    {".nii", writeImage},
    {".nii.gz", writeImage},
    {".png", writeFigure},
    {".svg", writeFigure},
    {".pdf", writeFigure},
    {".json",
     [](const Content& content, OutputFile& file) {
         file.stream([&](std::ostream& out) { out << recipeText(content.recipe, file.path().parent_path()); });
     }},
});

const Writer& writerFor(const std::string& path)
{
    Names extensions;
    for (const Writer& writer : writers) {
        if (lowerCase(path).ends_with(writer.extension))
            return writer;
        extensions.emplace_back(writer.extension);
    }
    throw UsageError("The format of {} is unknown. The name must end in one of: {}.", path, join(extensions));
}

} // namespace

bool isFigurePath(const std::string& path)
{
    return writerFor(path).write == writeFigure;
}

bool isArrayPath(const std::string& path)
{
    return writerFor(path).write == writeImage || writerFor(path).extension == ".npy";
}

void requireNumbers(const Request& request)
{
    if (request.analysis == Analysis::Field)
        throw UsageError("A field view is for drawing, so name a figure, such as -o field.png. For every value, take a "
                         "profile with --over none.");
}

void checkOutputs(const Names& paths, const Request& request)
{
    for (const std::string& path : paths) {
        if (!isFigurePath(path) && writerFor(path).extension != ".json")
            requireNumbers(request);
        std::error_code absent;
        for (const std::string& input : inputPaths(request))
            if (fs::equivalent(path, input, absent)
                || (fs::path(path).filename() == "zarr.json" && fs::exists(path, absent)))
                throw UsageError("{} is an input, and is never overwritten. Choose another name.", path);
        const OutputFile trial(path);
    }
}

void writeOutputs(const Names& paths, const Result& result, const Recipe& recipe, const std::optional<Figure>& shown,
                  const std::string& peaksPath)
{
    std::list<OutputFile> files;
    if (!peaksPath.empty() && result.peaks)
        files.emplace_back(peaksPath).stream([&](std::ostream& out) { writeCsv(*result.peaks, out); });
    for (const std::string& path : paths)
        writerFor(path).write({result, recipe, shown}, files.emplace_back(path));
    for (OutputFile& file : files)
        file.commit();
}

} // namespace halocline
