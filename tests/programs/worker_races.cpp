// The worker alone under ThreadSanitizer, which reports false races inside oneTBB and Qt.
#include "compute/service/worker.h"

#include <atomic>
#include <cstdio>
#include <future>
#include <vector>

namespace {

/// Two threads submit and cancel tasks that share state without a lock, as a session's devices are shared.
bool newestTaskWins(bool closeWhileBusy)
{
    std::vector<int> ran;
    std::promise<void> last;
    halocline::Worker worker;
    const auto pester = [&] {
        for (int task = 0; task < 200; ++task) {
            worker.submit([&ran, task](const std::stop_token& stop) {
                for (ran.push_back(task); task % 3 == 0 && !stop.stop_requested();)
                    std::this_thread::yield();
            });
            if (task % 7 == 0)
                worker.cancel();
            std::this_thread::yield();
        }
    };
    {
        const std::jthread other(pester);
        pester();
    }
    worker.submit([&](const std::stop_token& stop) {
        ran.push_back(-1);
        last.set_value();
        while (closeWhileBusy && !stop.stop_requested())
            std::this_thread::yield();
    });
    last.get_future().wait();
    return ran.back() == -1;
}

} // namespace

int main()
{
    for (int round = 0; round < 40; ++round)
        if (!newestTaskWins(round % 2 == 0))
            return 1;
    std::puts("The newest task won every round.");
}
