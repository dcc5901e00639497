#include "compute/bench/device_report.h"

#include <fmt/chrono.h>

namespace halocline {
namespace {

/// A message may hold anything, such as a compiler's output.
std::string cell(const std::string& text)
{
    return join(split(join(split(text, "\n"), " "), "|"), "\\|");
}

std::string devicesSection(DevicePool& devices)
{
    std::string text = "## Devices\n\n| Device | Name | Memory | Details |\n|---|---|--:|---|\n";
    for (Device* device : devices.all()) {
        const DeviceInfo& info = device->info();
        text += fmt::format("| {} | {} | {} | {} |\n", info.id, cell(info.name),
                            formatBytes(static_cast<double>(info.memory)),
                            cell(trimmed(info.details + ". " + join(device->missingLibraries(), " "))));
    }
    if (!devices.whyNoGpu().empty())
        text += fmt::format("\nNo GPU was measured: {}.\n", devices.whyNoGpu());
    return text;
}

std::string checksSection(const std::vector<DeviceCheck>& checks)
{
    std::string text = "## Checks\n\n| Device | Check | Verdict | Details |\n|---|---|---|---|\n";
    for (const DeviceCheck& check : checks)
        text += fmt::format("| {} | {} | {} | {} |\n", check.device, check.subject, check.verdict(),
                            cell(check.details()));
    return text;
}

std::string benchSection(const std::vector<BenchRow>& rows)
{
    std::string text
        = "## Benchmarks\n\n"
          "Times are medians in milliseconds, with the data already on the device. The floor is the bytes\n"
          "that must move, over the bandwidth measured just before.\n\n"
          "| Id | Work | Device | Whole | Kernels | Spread | Floor | GB/s | Runs | Error |\n"
          "|---|---|---|--:|--:|--:|--:|--:|--:|--:|\n";
    for (const auto& [workload, device, m, failure] : rows) {
        text += fmt::format("| {} | {} | {} | ", workload.id, workload.description, device.id);
        if (failure.empty())
            text += fmt::format("{:.3f} | {:.3f} | {:.3f} | {:.3f} | {:.0f} | {} | {:.0e} |\n", 1e3 * m.whole,
                                1e3 * m.median, 1e3 * m.spread, 1e3 * m.floor, m.bandwidth / 1e9, m.samples, m.error);
        else
            text += fmt::format("FAILED: {} | | | | | | |\n", cell(failure));
    }
    return text;
}

} // namespace

std::vector<BenchRow> benchDevices(DevicePool& devices, const std::function<void(const BenchRow&)>& progress,
                                   Index shrink)
{
    std::vector<BenchRow> rows;
    for (const BenchWorkload& workload : benchWorkloads()) {
        const Trial trial = workload.prepare(shrink);
        for (Device* device : devices.all()) {
            BenchRow& row = rows.emplace_back(workload, device->info());
            try {
                row.measurement = measure(trial, devices, *device);
            } catch (const Error& error) {
                row.failure = error.what();
            }
            progress(row);
        }
    }
    return rows;
}

std::string deviceReport(const std::string& version, DevicePool& devices, const std::vector<DeviceCheck>& checks,
                         const std::vector<BenchRow>& rows)
{
    return fmt::format("# Halocline {} on this machine, {:%F}\n\n{}\n{}\n{}", version, std::chrono::system_clock::now(),
                       devicesSection(devices), checksSection(checks), benchSection(rows));
}

} // namespace halocline
