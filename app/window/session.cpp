#include "app/window/session.h"

namespace halocline {

Session::Session(DevicePool::GpuFinder gpus)
    : m_service(std::move(gpus))
{
    m_service.expectManyRequests();
    m_service.expectFigures();
}

void Session::open(const Request& request, const std::optional<Recipe>& recipe)
{
    start([=, this](const Job& job) -> std::function<void()> {
        Opened all{request, recipe};
        if (recipe) {
            all.pins = runAll(m_service, recipe->pins, job);
            all.page = runAll(m_service, recipe->page, job);
        }
        m_service.open(request);
        all.dataset = m_service.lend();
        all.devices = m_service.deviceNames();
        all.readyMade = offeredQuantities(all.dataset, request);
        all.offer = offerFor(all.dataset, all.readyMade);
        return [this, all = std::move(all)] { emit opened(all); };
    });
}

void Session::run(const Request& request)
{
    start([=, this](const Job& job) -> std::function<void()> {
        const auto result = std::make_shared<const Result>(m_service.run(request, job));
        return [=, this] { emit finished(request, result); };
    });
}

void Session::compare(const Request& request)
{
    start([=, this](const Job& job) -> std::function<void()> {
        const auto comparison = std::make_shared<const Comparison>(m_service.compare(request, job));
        return [=, this] {
            emit finished(request, {comparison, &comparison->result});
            emit compared(*comparison);
        };
    });
}

void Session::sweep(const Request& request)
{
    start([=, this](const Job& job) -> std::function<void()> {
        return [this, times = m_service.sweep(request, job)] { emit swept(times); };
    });
}

void Session::detail(const Dataset& dataset, const Request& request, std::function<void(const Result&)> show)
{
    start([=, this, show = std::move(show)](const Job& job) -> std::function<void()> {
        return std::bind_front(show, m_service.run(dataset, request, job));
    });
}

void Session::cancel()
{
    m_worker.cancel();
    m_resting = true;
    setBusy(false);
}

void Session::start(Work work)
{
    setBusy(true);
    m_resting = false;
    m_worker.submit([this, work = std::move(work)](const std::stop_token& stop) {
        m_working = true;
        const Job job{.stop = stop, .progress = [this, stop](double fraction) {
                          post(stop, [this, fraction] { emit progressed(fraction); });
                      }};
        post(stop, [this, outcome = attempt(work, job)] {
            setBusy(false);
            outcome();
        });
        m_working = false;
        m_service.prepareForNext(stop);
        post(stop, [this] { m_resting = true; });
    });
}

std::function<void()> Session::attempt(const Work& work, const Job& job)
{
    std::string message;
    try {
        return work(job);
    } catch (const DeviceError& error) {
        m_service.noteFailure(error);
        message = std::string(error.what()) + " The CPU remains available.";
    } catch (const std::exception& error) {
        message = messageOf(error);
    }
    return [this, message] { emit failed(message); };
}

void Session::post(const std::stop_token& stop, std::function<void()> action)
{
    // Checked on arrival, because a newer call may start while this one's report waits in the queue.
    QMetaObject::invokeMethod(
        this,
        [stop, action = std::move(action)] {
            if (!stop.stop_requested())
                action();
        },
        Qt::QueuedConnection);
}

void Session::setBusy(bool busy)
{
    m_busy = busy;
    emit busyChanged(busy);
}

} // namespace halocline
