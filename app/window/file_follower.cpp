#include "app/window/file_follower.h"

#include "widgets/plot/qt_text.h"

#include <QDateTime>
#include <QDirListing>

namespace halocline {
namespace {

/// Of the sizes and times of the files, and of what lies in the folders down to a Zarr store's arrays.
std::size_t stampOf(const Names& paths)
{
    std::size_t stamp = 0;
    const auto add
        = [&](const QFileInfo& file) { stamp += qHashMulti(0, file.filePath(), file.size(), file.lastModified()); };
    for (const std::string& path : paths) {
        add(QFileInfo(qt(path)));
        for (const QDirListing::DirEntry& entry : QDirListing(qt(path))) {
            add(entry.fileInfo());
            for (const char* description : {"/zarr.json", "/.zarray"})
                add(QFileInfo(entry.filePath() + description));
        }
    }
    return stamp;
}

} // namespace

FileFollower::FileFollower()
{
    m_timer.setInterval(std::chrono::seconds(1));
    connect(&m_looking, &QFutureWatcherBase::finished, this, &FileFollower::compare);
    connect(&m_timer, &QTimer::timeout, this, [this] {
        if (!m_looking.isRunning())
            m_looking.setFuture(QtFuture::makeReadyValueFuture(m_paths).then(QtFuture::Launch::Async, stampOf));
    });
}

void FileFollower::follow(const Names& paths)
{
    if (std::exchange(m_paths, paths) == paths)
        return;
    m_reported.reset();
    m_looking.setFuture({});
    if (paths.empty())
        m_timer.stop();
    else
        m_timer.start();
}

void FileFollower::compare()
{
    if (m_looking.isCanceled() || m_paths.empty())
        return;
    const bool isAtRest = std::exchange(m_seen, m_looking.result()) == m_looking.result();
    // The first look reports too, since the files may have changed before it.
    if (isAtRest && std::exchange(m_reported, m_seen) != m_seen)
        emit changed();
}

} // namespace halocline
