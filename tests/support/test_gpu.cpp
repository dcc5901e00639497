#include "tests/support/test_gpu.h"

#include "tests/stand_in/stand_in.h"

#include <QDir>

namespace halocline::test {
namespace {

bool usesStandIn()
{
    return HALOCLINE_CUDA && (qgetenv("HALOCLINE_TEST_GPU") == "stand-in" || !hasNvidiaCard());
}

QByteArray firstLine(const QString& path)
{
    QFile file(path);
    return file.open(QFile::ReadOnly) ? file.readLine().trimmed() : "";
}

} // namespace

bool hasNvidiaCard(const std::filesystem::path& root)
{
    const QDir bus(root / "sys/bus/pci/devices");
    const auto isCard = [&](const QString& slot) {
        return firstLine(bus.filePath(slot + "/vendor")) == "0x10de"
               && firstLine(bus.filePath(slot + "/class")).startsWith("0x03");
    };
    // Containers hide the bus, and WSL has neither that nor the device files.
    return std::ranges::any_of(bus.entryList(QDir::Dirs), isCard)
           || !QDir(root / "dev").entryList({"nvidia[0-9]*"}, QDir::System | QDir::Files).isEmpty()
           || std::filesystem::exists(root / "usr/lib/wsl/lib/libcuda.so.1");
}

Gpus testGpus()
{
#if HALOCLINE_CUDA
    if (usesStandIn())
        return standInGpus()();
#endif
    return findGpus();
}

std::string describeTestGpu()
{
    if (usesStandIn())
        return "The GPU of these tests is the stand-in, not a card.";
    try {
        return fmt::format("The GPU of these tests is a real {}.", findGpus().front()->properties().name);
    } catch (const DeviceError& error) {
        return fmt::format("These tests have no GPU: {}.", error.what());
    }
}

} // namespace halocline::test
