#include "tests/support/suite.h"

#include "compute/core/files.h"
#include "compute/io/write/csv_writer.h"

#include <QDir>
#include <hwy/targets.h>

#include <iostream>
#include <sstream>

namespace halocline::test {
namespace {

std::map<std::string, std::function<int(int, char**)>>& suites()
{
    static std::map<std::string, std::function<int(int, char**)>> registry;
    return registry;
}

/// Released before the program ends, while CUDA is still loaded.
std::unique_ptr<DevicePool> sharedDevices;

/// CTest reports a suite that ends with this as skipped.
constexpr int skippedStatus = 77;
bool anySkipped = false;

/// HALOCLINE_TEST_VECTORS=avx2 or baseline runs the kernels of older processors, and leaves out the GPU's rows.
std::string narrowerVectors()
{
    return qgetenv("HALOCLINE_TEST_VECTORS").toStdString();
}

bool hasGpuRows()
{
    return HALOCLINE_CUDA && narrowerVectors().empty();
}

int runSuite(int argc, char** argv)
{
    if (argc < 2 || !suites().contains(argv[1])) {
        std::cerr << "Name a suite:";
        for (const auto& [name, run] : suites())
            std::cerr << ' ' << name;
        std::cerr << '\n';
        return 2;
    }
    // Better targets have lower bits.
    if (!narrowerVectors().empty())
        hwy::DisableTargets((narrowerVectors() == "avx2" ? HWY_AVX2 : HWY_STATIC_TARGET) - 1);
    sharedDevices = std::make_unique<DevicePool>(testGpus);
    std::cout << describeTestGpu() << std::endl; // NOLINT(performance-avoid-endl): QTest writes past this stream.
    const int status = suites().at(argv[1])(argc - 1, argv + 1);
    sharedDevices.reset();
    return status == 0 && anySkipped ? skippedStatus : status;
}

} // namespace

int registerSuite(const char* file, std::function<int(int, char**)> run)
{
    const std::string name = std::filesystem::path(file).stem().string();
    suites()[name.substr(name.find('_') + 1)] = std::move(run);
    return 0;
}

Result run(const Dataset& dataset, Request request, const std::string& device)
{
    request.device = device;
    return analyse(dataset, request, *sharedDevices);
}

Device& sharedDevice(const std::string& name)
{
    Device& device = sharedDevices->choose(name, {});
    device.start();
    return device;
}

bool maySkipWithout(const std::string& need)
{
    anySkipped = true;
    return !contains(split(qgetenv("HALOCLINE_REQUIRED").toStdString(), ","), need);
}

void addDeviceRows()
{
    QTest::addColumn<QString>("device");
    for (const char* device : {"cpu", "cuda"})
        if (hasGpuRows() || device == std::string_view("cpu"))
            QTest::newRow(device) << device;
}

void addSeedRows(int onCpu, int onCuda)
{
    QTest::addColumn<QString>("device");
    QTest::addColumn<int>("seed");
#ifdef __SANITIZE_ADDRESS__
    // Instrumented, each seed takes ten times as long, and far more where NVRTC compiles for it.
    onCpu = (onCpu + 3) / 4;
    onCuda = (onCuda + 15) / 16;
#endif
    for (const auto& [device, seeds] : {std::pair{"cpu", onCpu}, {"cuda", hasGpuRows() ? onCuda : 0}})
        for (int seed = 0; seed < seeds; ++seed)
            QTest::addRow("%s %d", device, seed) << device << seed;
}

std::string currentDevice()
{
    QFETCH(QString, device);
    return device.toStdString();
}

std::string samplePath(const std::string& name)
{
    const char* folder = std::getenv("HALOCLINE_SAMPLE_DATA");
    return folder && std::filesystem::is_directory(folder) ? (std::filesystem::path(folder) / name).string() : "";
}

std::string firstMismatch(std::span<const double> actual, const std::vector<double>& expected, double tolerance,
                          double scale)
{
    if (actual.size() != expected.size())
        return fmt::format("{} values, expected {}", actual.size(), expected.size());
    for (const double value : expected)
        scale = std::isfinite(value) ? std::max(scale, std::abs(value)) : scale;
    for (std::size_t i = 0; i < actual.size(); ++i)
        if (actual[i] != expected[i] && !(std::isnan(actual[i]) && std::isnan(expected[i]))
            && !(std::abs(actual[i] - expected[i]) <= tolerance * scale))
            return fmt::format("value {} of {} is {}, expected {} within {:.1e}", i, actual.size(), actual[i],
                               expected[i], tolerance * scale);
    return "";
}

std::string errorOf(const std::function<void()>& action)
{
    try {
        action();
        return "";
    } catch (const Error& error) {
        return (dynamic_cast<const UsageError*>(&error) ? "usage: " : "") + std::string(error.what());
    }
}

std::string Scratch::write(const std::string& name, std::string_view content) const
{
    std::filesystem::create_directories(std::filesystem::path(*this / name).parent_path());
    writeFile(*this / name, content);
    return *this / name;
}

Names Scratch::files() const
{
    Names names;
    for (const QString& name : QDir(m_folder.path()).entryList(QDir::Files | QDir::Hidden, QDir::Name))
        names.push_back(name.toStdString());
    return names;
}

Variable arrayOf(const std::string& name, const Shape& shape, const std::vector<double>& values, bool single)
{
    return makeVariable(name, single ? memorySource(std::vector<float>(values.begin(), values.end()), shape)
                                     : memorySource(values, shape));
}

std::string csvOf(const Dataset& result)
{
    std::ostringstream text;
    writeCsv(result, text);
    return text.str();
}

} // namespace halocline::test

int main(int argc, char** argv)
{
    return halocline::test::runSuite(argc, argv);
}
