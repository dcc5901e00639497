#include "compute/service/worker.h"

#include <utility>

namespace halocline {

Worker::Worker()
    : m_thread(std::bind_front(&Worker::serve, this))
{
}

Worker::~Worker()
{
    cancel();
}

void Worker::submit(Task task)
{
    const std::scoped_lock lock(m_mutex);
    std::exchange(m_stop, {}).request_stop();
    m_waiting = std::move(task);
    m_wake.notify_one();
}

void Worker::serve(const std::stop_token& closing)
{
    while (true) {
        std::unique_lock lock(m_mutex);
        if (!m_wake.wait(lock, closing, [this] { return m_waiting != nullptr; }))
            return;
        const Task task = std::exchange(m_waiting, {});
        const std::stop_token stop = m_stop.get_token();
        lock.unlock();
        task(stop);
    }
}

} // namespace halocline
