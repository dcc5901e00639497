#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace halocline {

/// One background thread on which the newest task wins: a new one stops the one that runs, and replaces any that
/// waits. The destructor stops the running task and waits for it.
class Worker {
public:
    /// Must not throw.
    using Task = std::function<void(const std::stop_token&)>;

    Worker();
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    ~Worker();

    void submit(Task task);
    void cancel() { submit({}); }

private:
    void serve(const std::stop_token& closing);

    std::mutex m_mutex;
    std::condition_variable_any m_wake;
    Task m_waiting;
    std::stop_source m_stop;
    std::jthread m_thread;
};

} // namespace halocline
