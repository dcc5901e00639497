#pragma once

#include "compute/field/box.h"

#include <chrono>
#include <deque>
#include <memory>
#include <optional>

namespace halocline::test {

using StreamWork = std::function<void()>;
using WorkGraph = std::vector<StreamWork>;

/// Runs nothing until it must.
struct Stream {
    int device = 0;
    bool runsKernels = false;
    std::optional<WorkGraph> capture;
    std::deque<StreamWork> queue;
    Index done = 0;

    [[nodiscard]] Index submitted() const { return done + std::ssize(queue); }

    void submit(StreamWork work) { capture ? capture->push_back(std::move(work)) : queue.push_back(std::move(work)); }

    void runUntil(Index position)
    {
        while (done < position) {
            const StreamWork work = std::move(queue.front());
            queue.pop_front();
            ++done;
            work();
        }
    }
};

/// A place in a stream.
struct Event {
    using Time = std::optional<std::chrono::steady_clock::time_point>;

    std::weak_ptr<Stream> stream;
    Index position = 0;
    std::shared_ptr<Time> time = std::make_shared<Time>();

    void record(const std::shared_ptr<Stream>& on)
    {
        time = std::make_shared<Time>();
        on->submit([reached = time] { *reached = std::chrono::steady_clock::now(); });
        stream = on;
        position = on->submitted();
    }

    void reach() const
    {
        if (const auto alive = stream.lock())
            alive->runUntil(position);
    }
};

} // namespace halocline::test
