#include "app/process.h"

#include "compute/core/files.h"

#include <csignal>
#include <malloc.h>
#include <sys/resource.h>
#include <thread>

namespace halocline {
namespace {

/// One thread takes the signals, since a handler may not touch the file system.
void removeUnfinishedOutputsOnSignals()
{
    sigset_t stopping;
    sigemptyset(&stopping);
    for (const int each : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction inherited{};
        if (sigaction(each, nullptr, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaddset(&stopping, each);
    }
    pthread_sigmask(SIG_BLOCK, &stopping, nullptr);
    std::thread([stopping] {
        int received = 0;
        sigwait(&stopping, &received);
        OutputFile::abandonAll();
        pthread_sigmask(SIG_UNBLOCK, &stopping, nullptr);
        std::raise(received);
    }).detach();
}

} // namespace

void prepareProcess()
{
    removeUnfinishedOutputsOnSignals();
    // A write past `ulimit -f` then fails as any other does.
    std::signal(SIGXFSZ, SIG_IGN);
    // Otherwise each decompressed chunk goes back to the system, and faulting in the next costs more than decoding it.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
    if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

} // namespace halocline
