#include "compute/service/service.h"

#include "compute/analysis/linear_model/underlay.h"
#include "compute/demo/demo.h"
#include "compute/request/open_inputs.h"
#include "compute/request/runs.h"
#include "compute/service/analyse.h"
#include "compute/service/borrowed.h"
#include "compute/service/recipe.h"
#include "compute/service/run_results.h"

#include <set>

namespace halocline {
namespace {

Request firstRunOf(const Request& request)
{
    const auto isWhole = [](const Setting<RunFiles>& run) { return run.isGiven() && run.fault().empty(); };
    Request first = request;
    first.minus.clear();
    std::erase_if(first.runs, std::not_fn(isWhole));
    first.files = first.files.empty() && !first.runs.empty() ? runsOf(first)[0].request.files : first.files;
    first.runs.clear();
    return first;
}

bool shareAFile(const Request& a, const Request& b)
{
    const auto filesOf = [](const Request& request) {
        std::set<std::filesystem::path> files;
        std::error_code unreachable;
        for (const std::string& path : inputPaths(request))
            files.insert(std::filesystem::weakly_canonical(path, unreachable));
        return files;
    };
    return std::ranges::any_of(filesOf(a), [others = filesOf(b)](const auto& file) { return others.contains(file); });
}

Result withOtherUnderlay(Result map, const Request& request)
{
    checkOptions(request);
    for (Result::Run& run : map.runs)
        run.result = std::make_shared<const Result>(withUnderlay(*run.result, request));
    map.report.recipe = recipeText({request}, {});
    return withUnderlay(std::move(map), request);
}

} // namespace

Service::Service(DevicePool::GpuFinder gpus)
    : m_devices(std::move(gpus))
{
}

void Service::expectManyRequests()
{
    m_expectsMany = true;
    m_devices.cpu().cache().setCapacity(m_devices.cpu().info().memory / 8);
}

Dataset Service::open(const Request& request)
{
    const Request first = firstRunOf(request);
    // HDF5 would share what it knows of a file that is open already, though the file may have changed since.
    const bool staysOpen = m_opened && shareAFile(*m_opened, request) && close();
    Dataset dataset = first.files.empty() ? makeDemo() : openFiles(first);
    close();
    m_dataset = std::move(dataset);
    if (staysOpen && !m_dataset.geometry)
        m_dataset.warnings.emplace_back("An earlier result keeps this file open, so new sizes or coordinates may not "
                                        "show. If the file has changed, start Halocline again.");
    m_opened = request;
    if (m_expectsMany)
        m_devices.keepGpuReady();
    return m_dataset;
}

bool Service::close()
{
    std::vector<std::weak_ptr<const ArraySource>> sources;
    for (const Variable& variable : m_dataset.variables)
        sources.emplace_back(variable.source);
    m_opened.reset();
    m_dataset = {};
    m_lent.reset();
    m_otherRuns.clear();
    m_lastMap.reset();
    m_scenery.forget();
    if (m_expectsMany)
        m_devices.forgetFields();
    return m_expectsMany && !std::ranges::all_of(sources, &std::weak_ptr<const ArraySource>::expired);
}

void Service::release()
{
    close();
    m_devices.release();
}

Dataset Service::lend()
{
    return borrowedFrom(m_lent = std::make_shared<const Dataset>(m_dataset));
}

const Dataset& Service::datasetFor(const Request& request)
{
    checkOptions(request);
    if (!m_opened || !servesBoth(m_dataset, *m_opened, request))
        open(request);
    return m_dataset;
}

Result Service::run(const Request& request, const Job& job)
{
    if (m_lastMap && differOnlyInBackground(m_lastMap->first, request)) {
        const Result last = m_lastMap->second;
        const Dataset& dataset = datasetFor(request);
        return remembered(request, withScenery(withOtherUnderlay(last, request), dataset, request, job));
    }
    return remembered(request, request.runs.empty() ? run(datasetFor(request), request, job) : runEach(request, job));
}

Result Service::remembered(const Request& request, Result result)
{
    if (m_expectsMany && request.analysis == Analysis::Fmap)
        m_lastMap = {request, result};
    return result;
}

/// Every run is opened before any is computed, so that a wrong name costs no wait.
Result Service::runEach(const Request& request, const Job& job)
{
    checkOptions(request);
    const std::vector<RunRequest> runs = runsOf(request);
    datasetFor(request);
    std::vector<std::pair<Request, Dataset>> opened{{runs[0].request, m_dataset}};
    for (const RunRequest& each : std::span(runs).subspan(1)) {
        const auto kept = std::ranges::find_if(
            m_otherRuns, [&](const auto& other) { return servesBoth(other.second, other.first, each.request); });
        opened.emplace_back(each.request, kept == m_otherRuns.end() ? openFiles(each.request) : kept->second);
    }
    m_otherRuns = opened;
    m_opened->runs = request.runs;
    m_opened->files = request.files;
    std::vector<Result::Run> results;
    Job part = job;
    part.progress = [&](double fraction) {
        job.report((static_cast<double>(results.size()) + fraction) / static_cast<double>(runs.size()));
    };
    for (const auto& [own, dataset] : opened)
        results.push_back({runs[results.size()].name, std::make_shared<const Result>(run(dataset, own, part))});
    Result all = combinedRuns(std::move(results), request.minus);
    all.report.recipe = recipeText({request}, {});
    return all;
}

Result Service::run(const Dataset& dataset, const Request& request, const Job& job)
{
    return withScenery(analyse(dataset, request, m_devices, job), dataset, request, job);
}

Result Service::withScenery(Result result, const Dataset& dataset, const Request& request, const Job& job)
{
    if (m_expectsFigures && requestOption(request.analysis, "projection"))
        m_scenery.addTo(result, dataset, request,
                        [&](const Request& other) { return analyse(dataset, other, m_devices, job); });
    return result;
}

Comparison Service::compare(const Request& request, const Job& job)
{
    Comparison comparison = compareDevices(datasetFor(request), request, m_devices, job);
    comparison.result = request.runs.empty() ? withScenery(std::move(comparison.result), m_dataset, request, job)
                                             : runEach(request, job);
    comparison.result = remembered(request, std::move(comparison.result));
    return comparison;
}

Sweep Service::sweep(const Request& request, const Job& job)
{
    return sweepSizes(datasetFor(request), request, m_devices, job);
}

Names Service::deviceNames()
{
    Names names = m_devices.ids();
    names.insert(names.begin(), "auto");
    return names;
}

bool differOnlyInBackground(Request a, const Request& b)
{
    const bool differ = a != b;
    a.underlay = b.underlay;
    // Each run would need its own dataset for a new map.
    a.projection = a.runs.empty() && a.analysis == Analysis::Fmap ? b.projection : a.projection;
    return differ && a == b;
}

bool servesBoth(const Dataset& dataset, const Request& opened, const Request& other)
{
    const Request a = firstRunOf(opened);
    const Request b = firstRunOf(other);
    return dataset.geometry ? a.files == b.files && sameSideInputs(a, b) : sameInputs(a, b);
}

} // namespace halocline
