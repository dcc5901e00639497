#pragma once

#include "tests/support/suite.h"

#include <QProcess>

namespace halocline::test {

struct Outcome {
    int status = 0;
    std::string out, errors;
};

/// Runs a shell command in a folder, with the built program on its path, no display and no environment active.
inline Outcome shell(const std::string& command, const Scratch& folder)
{
    QProcessEnvironment environment;
    environment.insert("PATH", HALOCLINE_BUILD_DIR "/bin:/usr/bin:/bin");
    environment.insert("HOME", (folder / "").c_str());
    environment.insert("LANG", "C.UTF-8");
    QProcess process;
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory((folder / "").c_str());
    process.start("/bin/sh", {"-c", command.c_str()});
    process.waitForFinished(-1);
    return {process.exitCode(), process.readAllStandardOutput().toStdString(),
            process.readAllStandardError().toStdString()};
}

} // namespace halocline::test
