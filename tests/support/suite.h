#pragma once

#include "compute/service/analyse.h"
#include "tests/support/test_gpu.h"

#include <QTemporaryDir>
#include <QTest>

#include <filesystem>

namespace halocline::test {

/// Lets `PROGRAM name` run a suite. The name is that of its file, less "tst_" or "bench_".
int registerSuite(const char* file, std::function<int(int, char**)> run);

#define HALOCLINE_SUITE(Suite)                                                                                         \
    [[maybe_unused]] static const int registered##Suite                                                                \
        = halocline::test::registerSuite(__FILE__, [](int argc, char** argv) {                                         \
              Suite suite;                                                                                             \
              return QTest::qExec(&suite, argc, argv);                                                                 \
          });

/// Runs on "cpu" or "cuda", with devices that the whole suite shares.
Result run(const Dataset& dataset, Request request, const std::string& device = "cpu");

Device& sharedDevice(const std::string& name);

/// For a `_data` function: a row "device" for each of them.
void addDeviceRows();
/// The columns "device" and "seed", with fewer seeds for the slow stand-in.
void addSeedRows(int onCpu, int onCuda);
std::string currentDevice();

/// The path of a real file, or empty if HALOCLINE_SAMPLE_DATA does not lead to it.
std::string samplePath(const std::string& name);

/// Marks the suite as skipped, unless HALOCLINE_REQUIRED lists what it lacks. Returns whether it may skip.
bool maySkipWithout(const std::string& need);

#define SKIP_WITHOUT(need, reason)                                                                                     \
    do {                                                                                                               \
        QVERIFY2(halocline::test::maySkipWithout(need), reason);                                                       \
        QSKIP(reason);                                                                                                 \
    } while (false)

#define REQUIRE_SAMPLE(variable, name)                                                                                 \
    const std::string variable = halocline::test::samplePath(name);                                                    \
    if ((variable).empty())                                                                                            \
    SKIP_WITHOUT("samples", "HALOCLINE_SAMPLE_DATA does not lead to the sample files")

/// Empty if all values agree within `tolerance` times the largest expected magnitude, or times `scale` if that is
/// larger, and are missing in the same places. Otherwise it describes the first that does not.
std::string firstMismatch(std::span<const double> actual, const std::vector<double>& expected, double tolerance,
                          double scale = 0);

#define VERIFY_CLOSE(...)                                                                                              \
    do {                                                                                                               \
        const std::string fault = halocline::test::firstMismatch(__VA_ARGS__);                                         \
        QVERIFY2(fault.empty(), fault.c_str());                                                                        \
    } while (false)

#define VERIFY_NEAR(actual, expected, tolerance) VERIFY_CLOSE(std::vector<double>{actual}, {expected}, tolerance)

/// The message of the Error that `action` throws, after "usage: " for a wrong call. Empty if it throws none.
std::string errorOf(const std::function<void()>& action);

#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const std::string whole{std::string_view(text)};                                                               \
        QVERIFY2(whole.find(part) != std::string::npos, ("got: " + whole).c_str());                                    \
    } while (false)

#define VERIFY_ERROR(statement, part) VERIFY_CONTAINS(halocline::test::errorOf([&] { statement; }), part)

/// A folder that goes with its owner.
class Scratch {
public:
    [[nodiscard]] std::string operator/(const std::string& name) const
    {
        return m_folder.filePath(name.c_str()).toStdString();
    }

    /// Returns the path.
    std::string write(const std::string& name, std::string_view content) const;
    [[nodiscard]] Names files() const;

private:
    QTemporaryDir m_folder;
};

/// A nameless float64 array, or one converted to float32.
Variable arrayOf(const std::string& name, const Shape& shape, const std::vector<double>& values, bool single = false);

std::string csvOf(const Dataset& result);

} // namespace halocline::test
