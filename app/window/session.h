#pragma once

#include "compute/service/describe.h"
#include "compute/service/exhibit.h"
#include "compute/service/worker.h"

#include <QObject>
#include <atomic>

namespace halocline {

/// All that a window needs of newly opened files.
struct Opened {
    Request request;
    std::optional<Recipe> recipe; ///< If the request is from one, whose pins and page have been run.
    std::vector<Exhibit> pins, page;
    Dataset dataset;
    Names devices;
    std::vector<Definition> readyMade;
    DatasetOffer offer;
};

/// Runs a Service on a worker thread, and reports on the thread that owns it. The newest call wins: an older one is
/// stopped, and never reports.
class Session : public QObject {
    Q_OBJECT

public:
    explicit Session(DevicePool::GpuFinder gpus);

    void open(const Request& request, const std::optional<Recipe>& recipe);
    void run(const Request& request);
    void compare(const Request& request);
    void sweep(const Request& request);

    /// A small request on the dataset of a result that is shown, such as for the values at a voxel.
    void detail(const Dataset& dataset, const Request& request, std::function<void(const Result&)> show);

    void cancel();

    [[nodiscard]] bool isBusy() const { return m_busy; }

    /// Whether the worker is at a task, even one that has been cancelled.
    [[nodiscard]] bool isWorking() const { return m_working; }

    /// Whether it has nothing left to do, not even a GPU to start or fields to upload ahead.
    [[nodiscard]] bool isResting() const { return m_resting; }

signals:
    void opened(const Opened& opened);
    void finished(const Request& request, const std::shared_ptr<const Result>& result);
    void compared(const Comparison& comparison);
    void swept(const Sweep& sweep);
    void failed(const std::string& message);
    void progressed(double fraction);
    void busyChanged(bool busy);

private:
    /// Runs on the worker, and returns what to do on this object's thread.
    using Work = std::function<std::function<void()>(const Job&)>;

    void start(Work work);
    std::function<void()> attempt(const Work& work, const Job& job);
    void post(const std::stop_token& stop, std::function<void()> action);
    void setBusy(bool busy);

    Service m_service; ///< Touched only on the worker.
    bool m_busy = false;
    bool m_resting = true;
    std::atomic<bool> m_working = false;
    Worker m_worker; ///< Last, so that it stops before the rest goes.
};

} // namespace halocline
