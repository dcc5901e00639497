#pragma once

#include "compute/service/compare.h"
#include "compute/service/scenery_maker.h"
#include "compute/service/sweep.h"

namespace halocline {

/// Opens datasets and runs requests, for every front end. It owns the devices, and the dataset of the last request.
/// For one thread at a time. A job brings cancellation and progress. Calls throw Error and Cancelled.
class Service {
public:
    explicit Service(DevicePool::GpuFinder gpus = findGpus);

    /// For many requests on the same fields: what was read stays in memory, and the GPU starts in the background.
    void expectManyRequests();

    /// Results then bring their scenery, such as the places of their cells on a map.
    void expectFigures() { m_expectsFigures = true; }

    /// Reads the description of the request's files afresh, or makes the demo if it names none. Of several runs, it
    /// gives the first. Reads no field.
    Dataset open(const Request& request);

    /// The dataset that is open, in a form that a front end may keep without keeping its files open.
    Dataset lend();

    // These open the request's files, unless they are open.
    Result run(const Request& request, const Job& job = {});
    Comparison compare(const Request& request, const Job& job = {});
    Sweep sweep(const Request& request, const Job& job = {});

    /// On a dataset in place of files, such as the result of another request.
    Result run(const Dataset& dataset, const Request& request, const Job& job = {});

    /// Closes the files, and gives back the memory that the devices keep. What a GPU has compiled stays.
    void release();

    /// As `--device` takes them.
    Names deviceNames();

    /// For idle time: copies the fields of the last request to the GPU.
    void prepareForNext(const std::stop_token& stop) { m_devices.uploadLastFields(stop); }

    /// Call it when a request has met a fault of the GPU.
    void noteFailure(const DeviceError& error) { m_devices.noteFailure(error); }

private:
    const Dataset& datasetFor(const Request& request);
    /// Returns whether a result still has one of its arrays.
    bool close();
    Result runEach(const Request& request, const Job& job);
    Result withScenery(Result result, const Dataset& dataset, const Request& request, const Job& job);
    Result remembered(const Request& request, Result result);

    DevicePool m_devices;
    SceneryMaker m_scenery;
    bool m_expectsMany = false;
    bool m_expectsFigures = false;
    std::optional<Request> m_opened;
    Dataset m_dataset;
    std::shared_ptr<const Dataset> m_lent;
    std::vector<std::pair<Request, Dataset>> m_otherRuns;
    std::optional<std::pair<Request, Result>> m_lastMap;
};

/// In their underlay or their projection. A service that expects many requests gives the second of two such F maps
/// without testing again.
bool differOnlyInBackground(Request a, const Request& b);

/// Whether a dataset that one request opened serves another. Several files are joined for most analyses, and are
/// samples for an F map. Images are always samples.
bool servesBoth(const Dataset& dataset, const Request& opened, const Request& other);

} // namespace halocline
