#include "compute/request/open_inputs.h"

#include "compute/core/error.h"
#include "compute/io/formats/open.h"
#include "compute/io/formats/raw_binary.h"
#include "compute/io/join/join_files.h"
#include "compute/io/join/join_ranks.h"
#include "compute/io/join/stack.h"
#include "compute/io/models/mds_reader.h"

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

} // namespace

Dataset openFiles(const Request& request)
{
    checkReadingOptions(request);
    const bool allMds = std::ranges::all_of(request.files, [](const std::string& path) { return isMds(path, {}); });
    if (request.files.size() > 1 && !isRaw(request) && !takesSamples(request) && allMds)
        return openMds(request.files);

    std::vector<Dataset> files;
    for (const std::string& path : request.files)
        files.push_back(isRaw(request) ? readRawBinary(path, rawLayoutOf(request)) : openFile(path));
    if (takesSamples(request) || (files.size() > 1 && files[0].geometry))
        return stackSamples(files);
    std::ranges::stable_sort(files, naturallyBefore, &Dataset::name);
    if (const auto twin = std::ranges::adjacent_find(files, {}, &Dataset::name); twin != files.end())
        throw UsageError("{} is given twice.", twin->name);
    return withTimesChecked(joinFiles(joinRanks(files)));
}

bool sameInputs(const Request& a, const Request& b)
{
    const auto inputsOf = [](const Request& r) {
        return std::tuple(r.files, takesSamples(r), r.rawShape, r.rawType, r.rawOrder, r.rawOffset);
    };
    return inputsOf(a) == inputsOf(b);
}

} // namespace halocline
