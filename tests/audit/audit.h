#pragma once

#include "compute/core/text.h"
#include "tests/audit/machine_code.h"

namespace halocline::test {

/// What one request asks of an H100.
struct AuditRow {
    std::string workload;
    Index launches = 0;
    Index waits = 0;
    Index allocations = 0;
    Index uploadedBytes = 0;
    Index downloadedBytes = 0;
    Index pageableBytes = 0;
    double hostSeconds = 0;
    double reads = 0; ///< How many times its passes go over the bytes that must move.
    std::map<std::string, KernelFacts> kernels; ///< Those that it launches, but for cuFFT's.

    [[nodiscard]] Index most(Index KernelFacts::* fact) const;
};

/// Each of the standard workloads at full size, repeated on resident data; and E1, which reads its fields.
std::vector<AuditRow> auditWorkloads();

/// A sentence for each count that passes its budget.
Names overruns(const AuditRow& row);

} // namespace halocline::test
