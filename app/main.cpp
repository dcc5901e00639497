#include "app/commands.h"
#include "compute/core/files.h"

#include <csignal>
#include <thread>

namespace {

/// Ctrl-C leaves no half-written file. One thread takes the signals, since a handler may not touch the file system.
void removeUnfinishedOutputsOnSignals()
{
    sigset_t signals;
    sigemptyset(&signals);
    for (const int each : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction inherited{};
        if (sigaction(each, nullptr, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaddset(&signals, each);
    }
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    std::thread([signals] {
        int received = 0;
        sigwait(&signals, &received);
        halocline::OutputFile::abandonAll();
        pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
        std::raise(received);
    }).detach();
}

} // namespace

int main(int argc, char** argv)
{
    removeUnfinishedOutputsOnSignals();
    return halocline::runCommandLine(argc, argv);
}
