#include "app/cli/commands.h"
#include "compute/bench/device_report.h"
#include "compute/core/files.h"
#include "compute/request/request.h"
#include "embedded/version.h"

#include <nlohmann/json.hpp>

#include <iostream>

namespace halocline {
namespace {

using Json = nlohmann::ordered_json;

std::vector<BenchWorkload> chosenWorkloads(const Names& wanted)
{
    Names ids;
    std::vector<BenchWorkload> chosen;
    for (const BenchWorkload& workload : benchWorkloads()) {
        ids.emplace_back(workload.id);
        if (wanted.empty() || contains(wanted, workload.id))
            chosen.push_back(workload);
    }
    for (const std::string& id : wanted)
        if (!contains(ids, id))
            throw UsageError("--workload {} is unknown. The workloads are: {}.", id, join(ids));
    return chosen;
}

Json benchJson(const BenchWorkload& workload, const DeviceInfo& device, const Measurement& m)
{
    return {{"workload", workload.id},
            {"description", workload.description},
            {"device", device.id},
            {"device_name", device.name},
            {"median_ms", 1e3 * m.median},
            {"spread_ms", 1e3 * m.spread},
            {"whole_ms", 1e3 * m.whole},
            {"floor_ms", 1e3 * m.floor},
            {"bandwidth_gb_s", m.bandwidth / 1e9},
            {"samples", m.samples},
            {"error", m.error}};
}

void listDevices(DevicePool& devices)
{
    for (Device* device : devices.all()) {
        const DeviceInfo& info = device->info();
        std::cout << fmt::format("{:8}{}; {} of memory; {}\n", info.id, info.name,
                                 formatBytes(static_cast<double>(info.memory)), info.precision);
        for (const std::string& reason : device->missingLibraries())
            std::cout << fmt::format("{:8}{}\n", "", reason);
    }
    if (!devices.whyNoGpu().empty())
        std::cout << "No GPU: " << devices.whyNoGpu() << ".\n";
}

void printBenchHeading()
{
    std::cout << fmt::format("{:5}{:8}{:>11}{:>9}{:>10}{:>9}{:>10}{:>9}  {}\n", "id", "device", "kernels ms", "spread",
                             "floor ms", "× floor", "whole ms", "error", "work");
}

void printBenchRow(const BenchRow& row)
{
    const Measurement& m = row.measurement;
    std::cout << fmt::format("{:5}{:8}", row.workload.id, row.device.id);
    if (row.failure.empty())
        std::cout << fmt::format("{:11.3f}{:9.3f}{:10.3f}{:9.2f}{:10.3f}{:9.0e}  {}\n", 1e3 * m.median, 1e3 * m.spread,
                                 1e3 * m.floor, m.median / m.floor, 1e3 * m.whole, m.error, row.workload.description);
    else
        std::cout << "FAILED " << row.failure << '\n';
    std::cout.flush();
}

} // namespace

void devicesCommand(bool check, const std::string& reportPath)
{
    // Made first, so that a path which cannot be written is refused at once.
    const auto report = reportPath.empty() ? nullptr : std::make_unique<OutputFile>(reportPath);
    DevicePool devices;
    listDevices(devices);
    if (!check && !report)
        return;
    const std::vector<DeviceCheck> checks = checkDevices(devices);
    for (const DeviceCheck& each : checks)
        std::cout << fmt::format("{:8}{:7}{}: {}\n", each.device, each.verdict(), each.subject, each.details());
    std::vector<BenchRow> rows;
    if (report) {
        printBenchHeading();
        rows = benchDevices(devices, printBenchRow);
        report->stream([&](std::ostream& out) { out << deviceReport(HALOCLINE_VERSION, devices, checks, rows); });
        report->commit();
    }
    if (!std::ranges::all_of(checks, &DeviceCheck::passed)
        || !std::ranges::all_of(rows, &std::string::empty, &BenchRow::failure))
        throw Error("A device failed, or gave a wrong result.");
}

void benchCommand(const Names& workloads, const std::string& device, bool asJson)
{
    checkOptions({.device = device});
    const std::vector<BenchWorkload> chosen = chosenWorkloads(workloads);
    DevicePool devices;
    const bool everyDevice = DevicePool::isAuto(device);
    const std::vector<Device*> targets = everyDevice ? devices.all() : std::vector{&devices.choose(device, {})};
    if (everyDevice && !devices.whyNoGpu().empty())
        std::cerr << "note: GPU not measured: " << devices.whyNoGpu() << ".\n";
    if (!asJson)
        printBenchHeading();
    Json rows = Json::array();
    for (const BenchWorkload& workload : chosen) {
        const Trial trial = workload.prepare(1);
        for (Device* target : targets) {
            const Measurement m = measure(trial, devices, *target);
            rows.push_back(benchJson(workload, target->info(), m));
            if (!asJson)
                printBenchRow({workload, target->info(), m});
        }
    }
    if (asJson)
        std::cout << rows.dump(2) << '\n';
}

} // namespace halocline
