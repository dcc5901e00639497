#include "compute/request/open_inputs.h"

#include "compute/core/error.h"
#include "compute/core/files.h"
#include "compute/io/arrays/foreign_array.h"
#include "compute/io/conventions/labelled.h"
#include "compute/io/formats/open.h"
#include "compute/io/formats/raw_binary.h"
#include "compute/io/join/grid_files.h"
#include "compute/io/join/join_files.h"
#include "compute/io/join/join_ranks.h"
#include "compute/io/join/join_tiles.h"
#include "compute/io/join/stack.h"
#include "compute/io/models/mds_reader.h"
#include "compute/io/models/models.h"
#include "compute/request/field_in_file.h"

#include <algorithm>

namespace halocline {
namespace {

bool isRaw(const Request& request)
{
    return request.rawShape.isGiven() || request.rawType.isGiven() || request.rawOrder.isGiven()
           || request.rawOffset.isGiven();
}

RawLayout rawLayoutOf(const Request& request)
{
    if (!request.rawShape.isGiven())
        throw UsageError("Raw binary needs --shape, such as 64,256,256.");
    if (!request.rawType.isGiven())
        throw UsageError("Raw binary needs --type, such as float32. Write >f4 or >f8 for big-endian floats.");
    return {*request.rawShape, *request.rawType, *request.rawOrder == RawOrder::FirstFastest, *request.rawOffset};
}

bool takesSamples(const Request& request)
{
    return request.analysis == Analysis::Fmap && request.files.size() > 1;
}

/// Together, since a field's tiles and its grid are files of their own.
Dataset openMds(const Names& paths)
{
    const std::string name = andMore(paths[0], paths.size());
    try {
        Dataset dataset = readMds({paths.begin(), paths.end()});
        dataset.name = name;
        return dataset;
    } catch (const Error& error) {
        throw Error("{} cannot be opened. {}", name, error.what());
    }
}

/// A restart appends to its file.
Dataset withTimesChecked(Dataset dataset)
{
    for (const Dimension& axis : dataset.axes())
        if (axis.role == Role::Time && !axis.ordered
            && std::ranges::none_of(axis.nodes, [](double time) { return std::isnan(time); }))
            dataset.warnings.emplace_back("Times repeat or step back, as after a restart. Every record counts; "
                                          "choose among them with --select.");
    return dataset;
}

/// The data as one dataset. Sets `grids` to the files that hold only a grid.
Dataset readAndJoin(const Request& request, std::vector<Dataset>& grids)
{
    Names paths = request.files;
    if (!std::ranges::all_of(paths, isAppleDouble))
        std::erase_if(paths, isAppleDouble);
    const bool allMds = std::ranges::all_of(paths, [](const std::string& path) { return isMds(path, {}); });
    if (paths.size() > 1 && !isRaw(request) && !takesSamples(request) && allMds)
        return openMds(paths);

    std::vector<Dataset> files;
    for (const std::string& path : paths)
        files.push_back(isRaw(request) ? readRawBinary(path, rawLayoutOf(request)) : readFileAlone(path));
    if (takesSamples(request) || (files.size() > 1 && files[0].geometry))
        return stackSamples(files);
    std::ranges::stable_sort(files, naturallyBefore, &Dataset::name);
    if (const auto twin = std::ranges::adjacent_find(files, {}, &Dataset::name); twin != files.end())
        throw UsageError("{} is given twice.", twin->name);
    grids = takeGridFiles(files);
    return withTimesChecked(joinFiles(joinTiles(joinRanks(files))));
}

/// The values of --mask and --weights that name files.
Names fieldsInFiles(const Request& request)
{
    Names texts;
    for (const std::string& text : {request.mask, request.weights})
        if (FieldInFile::parse(text))
            addOnce(texts, text);
    return texts;
}

/// `grids` are those that came with the data.
Dataset withSideInputs(Dataset dataset, std::vector<Dataset> grids, const Request& request)
{
    for (const std::string& path : request.grids)
        if (path != noGridFiles)
            grids.push_back(readFileAlone(path));
    for (Dataset& grid : joinTiles(std::move(grids)))
        addGridFile(dataset, std::move(grid));
    if (!request.files.empty() && !contains(request.grids, noGridFiles))
        addGridFilesBeside(dataset, std::filesystem::path(request.files[0]).parent_path());
    for (const std::string& text : fieldsInFiles(request))
        if (const auto named = FieldInFile::parse(text); named && !dataset.find(text))
            addFieldOfFile(dataset, readFileAlone(named->path), named->field, text);
    return withGridDescribed(std::move(dataset));
}

} // namespace

Dataset openFiles(const Request& request)
{
    checkReadingOptions(request);
    std::vector<Dataset> grids;
    Dataset dataset = readAndJoin(request, grids);
    return withSideInputs(std::move(dataset), std::move(grids), request);
}

Dataset openArrays(const LabelledFile& arrays, const Request& request)
{
    checkReadingOptions(request);
    if (isRaw(request))
        throw UsageError("--shape, --type, --order and --offset describe a file of raw binary, and not arrays.");
    Dataset dataset = interpret(arrays);
    dataset.name = "The data";
    if (dataset.variables.empty())
        throw UsageError("The data hold no numeric array.");
    noteMissingCoordinates(dataset);
    for (Variable& variable : dataset.variables) {
        if (const ForeignArray* array = ForeignArray::of(variable); array && array->startsFastest()) {
            variable.source = array->reversed();
            variable.columnMajor = true;
        }
    }
    return withSideInputs(withTimesChecked(std::move(dataset)), {}, request);
}

bool sameSideInputs(const Request& a, const Request& b)
{
    return a.grids == b.grids && fieldsInFiles(a) == fieldsInFiles(b);
}

bool sameInputs(const Request& a, const Request& b)
{
    const auto inputsOf = [](const Request& r) {
        return std::tuple(r.files, takesSamples(r), r.rawShape, r.rawType, r.rawOrder, r.rawOffset);
    };
    return inputsOf(a) == inputsOf(b) && sameSideInputs(a, b);
}

} // namespace halocline
