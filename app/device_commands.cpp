#include "app/commands.h"
#include "compute/analysis/study.h"
#include "compute/bench/bench.h"
#include "compute/bench/compare.h"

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

Json jsonOf(const BenchWorkload& workload, const DeviceInfo& device, const Measurement& m)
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

} // namespace

void devicesCommand(bool check)
{
    DevicePool devices;
    for (const Device* device : devices.all()) {
        const DeviceInfo& info = device->info();
        std::cout << fmt::format("{:8}{}; {} of memory; {}\n", info.id, info.name,
                                 formatBytes(static_cast<double>(info.memory)), info.precision);
    }
    if (!devices.whyNoGpu().empty())
        std::cout << "No GPU: " << devices.whyNoGpu() << ".\n";
    if (!check)
        return;
    const std::vector<DeviceCheck> checks = checkDevices(devices);
    for (const DeviceCheck& each : checks)
        std::cout << fmt::format("{:8}{:7}{}: largest difference {:.1e}, allowed {:.0e}\n", each.device,
                                 each.passed() ? "ok" : "WRONG", each.subject, each.difference, each.tolerance);
    if (!std::ranges::all_of(checks, &DeviceCheck::passed))
        throw Error("A device gave a wrong result.");
}

void benchCommand(const Names& workloads, const std::string& device, bool asJson)
{
    const std::vector<BenchWorkload> chosen = chosenWorkloads(workloads);
    DevicePool devices;
    const bool everyDevice = device.empty() || device == "auto";
    const std::vector<Device*> targets = everyDevice ? devices.all() : std::vector{&devices.choose(device, {})};
    if (everyDevice && !devices.whyNoGpu().empty())
        std::cerr << "note: GPU not measured: " << devices.whyNoGpu() << ".\n";
    if (!asJson)
        std::cout << fmt::format("{:5}{:8}{:>11}{:>9}{:>10}{:>9}{:>10}{:>9}  {}\n", "id", "device", "kernels ms",
                                 "spread", "floor ms", "× floor", "whole ms", "error", "work");
    Json rows = Json::array();
    for (const BenchWorkload& workload : chosen) {
        const Trial trial = workload.prepare(1);
        for (Device* target : targets) {
            const Measurement m = measure(trial, devices, *target);
            rows.push_back(jsonOf(workload, target->info(), m));
            if (!asJson)
                std::cout << fmt::format("{:5}{:8}{:11.3f}{:9.3f}{:10.3f}{:9.2f}{:10.3f}{:9.0e}  {}\n", workload.id,
                                         target->info().id, 1e3 * m.median, 1e3 * m.spread, 1e3 * m.floor,
                                         m.median / m.floor, 1e3 * m.whole, m.error, workload.description)
                          << std::flush;
        }
    }
    if (asJson)
        std::cout << rows.dump(2) << '\n';
}

} // namespace halocline
