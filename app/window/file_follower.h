#pragma once

#include "compute/core/text.h"

#include <QFutureWatcher>
#include <QTimer>

namespace halocline {

/// Tells when files that a running model writes have changed, and have then been left alone for a moment. It looks
/// every second, because the file systems of clusters announce nothing that another machine writes.
class FileFollower : public QObject {
    Q_OBJECT

public:
    FileFollower();

    /// Files or folders. With none, it rests.
    void follow(const Names& paths);

signals:
    void changed();

private:
    void compare();

    Names m_paths;
    QTimer m_timer;
    QFutureWatcher<std::size_t> m_looking;
    std::optional<std::size_t> m_reported;
    std::size_t m_seen = 0;
};

} // namespace halocline
