// Counts what each standard workload asks of a GPU, with no GPU. Fails if a count passes its budget.

#include "tests/audit/audit.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <iostream>

using namespace halocline;
using namespace halocline::test;

namespace {

using Json = nlohmann::ordered_json;

Json jsonOf(const AuditRow& row)
{
    Json kernels = Json::object();
    for (const auto& [name, facts] : row.kernels)
        kernels[name] = {{"registers", facts.registers},
                         {"spilled_bytes", facts.spilledBytes},
                         {"instructions", facts.instructions},
                         {"loads", facts.loads},
                         {"loads_in_flight", facts.loadsInFlight},
                         {"float64", facts.float64},
                         {"products_ahead_of_use", facts.productsAheadOfUse}};
    return {{"workload", row.workload},
            {"launches", row.launches},
            {"waits", row.waits},
            {"allocations", row.allocations},
            {"uploaded_bytes", row.uploadedBytes},
            {"downloaded_bytes", row.downloadedBytes},
            {"pageable_bytes", row.pageableBytes},
            {"registers", row.most(&KernelFacts::registers)},
            {"spilled_bytes", row.most(&KernelFacts::spilledBytes)},
            {"reads", row.reads},
            {"host_ms", 1e3 * row.hostSeconds},
            {"kernels", kernels}};
}

void print(const AuditRow& row)
{
    std::cout << fmt::format("{}: {} launches, {} waits, {} allocations, {} bytes up, {} down, {:.2f} ms on the host\n",
                             row.workload, row.launches, row.waits, row.allocations, row.uploadedBytes,
                             row.downloadedBytes, 1e3 * row.hostSeconds);
    for (const auto& [name, facts] : row.kernels)
        std::cout << fmt::format(
            "  {:16}{:4} registers, {} bytes spilled; main loop of {}, {} in float64; {} loads, {} in "
            "flight, {} products ahead\n",
            name, facts.registers, facts.spilledBytes, facts.instructions, facts.float64, facts.loads,
            facts.loadsInFlight, facts.productsAheadOfUse);
}

int report(bool asJson)
{
    Json rows = Json::array();
    Names faults;
    for (const AuditRow& row : auditWorkloads()) {
        rows.push_back(jsonOf(row));
        std::ranges::copy(overruns(row), std::back_inserter(faults));
        if (!asJson)
            print(row);
    }
    if (asJson)
        std::cout << rows.dump(2) << '\n';
    for (const std::string& fault : faults)
        std::cerr << fault << '\n';
    return faults.empty() ? 0 : 1;
}

} // namespace

int main(int argc, char** argv)
{
    try {
        const Names arguments(argv + 1, argv + argc);
        if (arguments.empty() || arguments == Names{"--json"})
            return report(!arguments.empty());
        std::cerr << "Usage: gpu_audit [--json]\n";
        return 2;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
