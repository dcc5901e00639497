#include "app/window/session.h"

#include "app/inputs.h"
#include "compute/core/error.h"
#include "widgets/plot/qt_text.h"

namespace halocline {

Session::Session(DevicePool::GpuFinder gpus)
    : m_devices(std::move(gpus))
{
    // What was read stays, so that a change of settings does not read and decompress it again.
    m_devices.cpu().cache().setCapacity(m_devices.cpu().info().memory / 8);
}

void Session::open(const Request& request)
{
    start([this, request](const Job&) -> std::function<void()> {
        const Dataset dataset = openInputs(request);
        m_devices.forgetFields();
        m_devices.keepGpuReady();
        const QStringList devices = QStringList{"auto"} + qt(m_devices.ids());
        return [=, this] { emit opened(request, dataset, devices); };
    });
}

void Session::run(const Dataset& dataset, const Request& request)
{
    start([=, this](const Job& job) -> std::function<void()> {
        const auto result = std::make_shared<const Result>(analyse(dataset, request, m_devices, job));
        return [=, this] { emit finished(request, result); };
    });
}

void Session::compare(const Dataset& dataset, const Request& request)
{
    start([=, this](const Job& job) -> std::function<void()> {
        const auto comparison = std::make_shared<const Comparison>(compareDevices(dataset, request, m_devices, job));
        return [=, this] {
            emit finished(request, {comparison, &comparison->result});
            emit compared(*comparison);
        };
    });
}

void Session::sweep(const Dataset& dataset, const Request& request)
{
    start([=, this](const Job& job) -> std::function<void()> {
        return [this, times = sweepSizes(dataset, request, m_devices, job)] { emit swept(times); };
    });
}

void Session::detail(const Dataset& dataset, const Request& request, std::function<void(const Result&)> show)
{
    start([=, this, show = std::move(show)](const Job& job) -> std::function<void()> {
        return std::bind_front(show, analyse(dataset, request, m_devices, job));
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
        m_devices.uploadLastFields(stop);
        post(stop, [this] { m_resting = true; });
    });
}

std::function<void()> Session::attempt(const Work& work, const Job& job)
{
    QString message;
    try {
        return work(job);
    } catch (const DeviceError& error) {
        m_devices.noteFailure(error);
        message = qt(error.what()) + " The CPU remains available.";
    } catch (const std::exception& error) {
        message = qt(messageOf(error));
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
