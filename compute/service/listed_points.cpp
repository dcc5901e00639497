#include "compute/service/listed_points.h"

#include "compute/analysis/study.h"

namespace halocline {
namespace {

/// Each part has one entry along the axis, or lacks it.
Column joined(const std::vector<Result>& parts, std::size_t index, const std::string& key)
{
    Column whole = parts[0].columns[index];
    const auto axis = std::ranges::find(whole.axes, key, &ResultAxis::name) - whole.axes.begin();
    if (axis == std::ssize(whole.axes))
        return whole;
    const Index run = denseStrides(whole.shape())[axis];
    const Index size = product(whole.shape());
    whole.values.clear();
    whole.part.reset();
    for (Index first = 0; first < size; first += run)
        for (const Result& part : parts)
            for (Index i = first; i < first + run; ++i)
                whole.values.push_back(part.columns[index].at(i));
    for (const Result& part : std::span(parts).subspan(1)) {
        const Column& column = part.columns[index];
        whole.axes[axis].values.push_back(column.axes[axis].values[0]);
        if (column.parseval && std::abs(*column.parseval - 1) > std::abs(*whole.parseval - 1))
            whole.parseval = column.parseval;
    }
    whole.axes[axis].listed = true;
    return whole;
}

Result joined(const std::vector<Result>& parts, const std::string& key)
{
    Result whole = parts[0];
    for (std::size_t index = 0; index < whole.columns.size(); ++index)
        whole.columns[index] = joined(parts, index, key);
    for (const Result& part : parts)
        for (const auto remarks : {&Result::notes, &Result::warnings})
            for (const std::string& remark : part.*remarks)
                addOnce(whole.*remarks, remark);
    // Its voxels are no longer evenly spaced.
    if (contains({"x", "y", "z"}, key))
        whole.geometry.reset();
    return whole;
}

void requireKept(const Dataset& dataset, const Request& request, const std::string& key)
{
    if (request.analysis == Analysis::Fmap || request.analysis == Analysis::Histogram)
        throw UsageError("--select takes no list for an F map or a histogram, whose points depend on each other. Give "
                         "a range of {}.",
                         key);
    if (contains(transformedAxes(dataset, request), key)
        || (takesOption(request.analysis, "over") && contains(averagedAxes(dataset, request), key)))
        throw UsageError("--select takes a list only for an axis that is kept. Give a range of {}.", key);
}

using Entries = std::vector<std::pair<std::string, std::string>>;

Result runFrom(std::size_t next, Entries entries, const Dataset& dataset, Request request,
               const std::function<Result(const Request&)>& run)
{
    if (next == entries.size()) {
        request.select.clear();
        for (const auto& [axis, part] : entries)
            request.select.push_back(fmt::format("{}={}", axis, part));
        return run(request);
    }
    const Names points = split(entries[next].second, ",");
    if (points.size() == 1)
        return runFrom(next + 1, entries, dataset, request, run);
    const std::string key = dataset.axisKey(entries[next].first);
    requireKept(dataset, request, key);
    std::vector<Result> parts;
    for (const std::string& point : points) {
        // Listed twice, one point keeps its axis.
        entries[next].second = fmt::format("{0},{0}", point);
        parts.push_back(runFrom(next + 1, entries, dataset, request, run));
    }
    return joined(parts, key);
}

} // namespace

Result forListedPoints(const Dataset& dataset, const Request& request, const std::function<Result(const Request&)>& run)
{
    // This refuses a list that is not understood, as it was typed.
    const Selection checked(dataset, request.select);
    // A field view only outlines the selection.
    return request.analysis == Analysis::Field ? run(request)
                                               : runFrom(0, selectionEntries(request.select), dataset, request, run);
}

} // namespace halocline
