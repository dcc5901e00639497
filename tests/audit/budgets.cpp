#include "tests/audit/audit.h"

#include <cmath>
#include <fmt/format.h>

namespace halocline::test {
namespace {

/// The most that a request may ask.
struct Budget {
    Index launches, waits, allocations, uploadedBytes, downloadedBytes;
    Index reads = 0; ///< Of its input. 0 leaves that unchecked.
};

/// A main loop has at least this many loads in flight, and at most this many float64 instructions for each load.
struct LoopBudget {
    Index loadsInFlight;
    double float64PerLoad;
    Index productsAheadOfUse = 0;
};

const std::map<std::string, Budget> budgets{
    {"P1", {2, 1, 2, 0, 4'096}},
    {"P2", {2, 1, 2, 0, 50'000}},
    {"P3", {2, 1, 2, 0, 40'000}},
    {"P4", {2, 1, 2, 0, 4'096}},
    {"S1", {1, 1, 2, 0, 27'262'976}},
    {"S2x", {2, 1, 3, 0, 1'100'000}},
    {"S2y", {2, 1, 3, 0, 1'100'000}},
    {"S3", {70, 1, 5, 0, 1'600'000}},
    {"S3-384", {40, 1, 5, 0, 1'200'000}},
    {"S3-500", {160, 1, 7, 0, 1'600'000}},
    {"F1", {1, 1, 4, 2'000, 3'700'000}},
    {"F2", {5, 2, 14, 3'100'000, 3'750'000}},
    {"F3", {5, 2, 14, 3'100'000, 3'750'000}},
    {"T1", {10, 11, 35, 1'100'000, 155'000'000}},
    {"V1", {8, 3, 10, 2'048, 4'096, 1}},
    {"V2", {6, 2, 8, 2'048, 4'096, 1}},
    {"M1", {4, 2, 5, 32'000, 22'300'000, 2}},
    {"E1", {24, 12, 85, 1'151'000'000, 140'000}},
};

/// The loads of the sample kernels are an index and a value for each sample. The loop of fitVoxels with the most loads
/// is the one that allows for a gap, whose steps depend on each other.
const std::map<std::string, LoopBudget> loopBudgets{
    {"reduce", {8, 5.5}},       {"merge", {8, 1}},         {"power", {32, 0}},
    {"fold", {2, 2}},           {"rows", {24, 0}},         {"columns", {12, 0.05}},
    {"addPlanes", {16, 2}},     {"fit", {8, 5}},           {"pack", {8, 4}},
    {"addRings", {4, 6}},       {"addTotals", {4, 1}},     {"groupStatistics", {20, 2.1}},
    {"packResiduals", {16, 2}}, {"packDesigns", {8, 0.5}}, {"screen", {8, 0, 64}},
    {"recheck", {16, 1.5}},     {"fitVoxels", {3, 1}},     {"multiplyColumns", {8, 15}},
    {"weighRefits", {16, 3}},
};

/// Those that differ by workload. The outcome of a stage is float64, so half as many loads keep as many bytes in
/// flight.
const std::map<std::string, LoopBudget> ownLoopBudgets{
    {"V1 alongColumns", {6, 5.5}}, {"V1 reduce", {4, 5.5}},       {"V2 alongColumns", {8, 2.5}},
    {"V2 reduce", {4, 1}},         {"M1 alongColumns", {8, 1.1}}, {"M1 makeRows", {8, 4}},
    {"M1 multiplyTiles", {8, 4}},  {"M1 addTiles", {8, 1}},       {"T1 groupStatistics", {20, 2.5}},
};

/// Only small tables may come from memory that is not pinned.
constexpr Index mostPageableBytes = 32'768;

class Overruns {
public:
    Overruns(std::string subject, Names& found)
        : m_subject(std::move(subject))
        , m_found(found)
    {
    }

    void atMost(const char* what, Index count, Index most) const
    {
        if (count > most)
            m_found.push_back(fmt::format("{} has {} {}, and may have {}.", m_subject, count, what, most));
    }

    void atLeast(const char* what, Index count, Index least) const
    {
        if (count < least)
            m_found.push_back(fmt::format("{} has {} {}, and needs {}.", m_subject, count, what, least));
    }

private:
    std::string m_subject;
    Names& m_found;
};

} // namespace

Names overruns(const AuditRow& row)
{
    if (!budgets.contains(row.workload))
        return {row.workload + " has no budget."};
    Names found;
    const Overruns request(row.workload, found);
    const Budget& budget = budgets.at(row.workload);
    request.atLeast("launches", row.launches, 1);
    request.atMost("launches", row.launches, budget.launches);
    request.atMost("waits", row.waits, budget.waits);
    request.atMost("allocations", row.allocations, budget.allocations);
    request.atMost("bytes uploaded", row.uploadedBytes, budget.uploadedBytes);
    request.atMost("bytes downloaded", row.downloadedBytes, budget.downloadedBytes);
    request.atMost("bytes copied from pageable memory", row.pageableBytes, mostPageableBytes);
    if (budget.reads > 0)
        request.atMost("thousandths of its input read", std::llround(1000 * row.reads), 1000 * budget.reads);
    for (const auto& [name, facts] : row.kernels) {
        const auto own = ownLoopBudgets.find(row.workload + " " + name);
        if (own == ownLoopBudgets.end() && !loopBudgets.contains(name))
            return {name + " has no budget."};
        const Overruns kernel(fmt::format("In {}, {}", row.workload, name), found);
        const LoopBudget& loop = own == ownLoopBudgets.end() ? loopBudgets.at(name) : own->second;
        kernel.atLeast("registers", facts.registers, 1);
        kernel.atMost("bytes spilled", facts.spilledBytes, 0);
        kernel.atLeast("loads in flight", facts.loadsInFlight, loop.loadsInFlight);
        kernel.atMost("float64 instructions", facts.float64,
                      static_cast<Index>(loop.float64PerLoad * static_cast<double>(facts.loads)));
        kernel.atLeast("products between a load and its use", facts.productsAheadOfUse, loop.productsAheadOfUse);
    }
    return found;
}

} // namespace halocline::test
