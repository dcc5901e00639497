#include "compute/service/timing_tables.h"

namespace halocline {

Dataset tableOf(const Comparison& comparison)
{
    const DeviceRun& cpu = comparison.runs.front();
    const std::string unit = cpu.first.flops > 0 ? "gflop_s" : "gb_s";
    const Names headings{"read_s",          "upload_s",      "compile_s", "compute_s", "download_s",
                         "total_s",         "spread_s",      "runs",      unit,        "limit_" + unit,
                         "speedup_compute", "speedup_total", "difference"};
    std::vector<Values> columns(headings.size());
    Dimension rows{.name = "run"};
    for (const DeviceRun& run : comparison.runs) {
        for (const bool first : run.failure.empty() ? std::vector{true, false} : std::vector<bool>()) {
            const Timings& t = first ? run.first : run.repeat;
            const Timings& reference = first ? cpu.first : cpu.repeat;
            const std::array cells{t.read,
                                   t.upload,
                                   t.compile,
                                   t.compute,
                                   t.download,
                                   t.total,
                                   first ? gap : run.spread,
                                   first ? 1.0 : run.repeats,
                                   rateOf(t) / 1e9,
                                   run.limit / 1e9,
                                   reference.compute / t.compute,
                                   reference.total / t.total,
                                   run.difference};
            for (std::size_t i = 0; i < cells.size(); ++i)
                columns[i].push_back(cells[i]);

            rows.labels.push_back(run.device.name + (first ? ": first run" : ": median repeat"));
        }
    }
    rows.size = std::ssize(rows.labels);
    Dataset table;
    for (std::size_t i = 0; i < columns.size(); ++i)
        table.variables.push_back(variableOf(headings[i], {rows}, columns[i]));
    return table;
}

Dataset tableOf(const Sweep& sweep)
{
    const Dimension sizes{.name = "bytes", .size = std::ssize(sweep.bytes), .nodes = sweep.bytes};
    Dataset table;
    const auto add = [&](const std::string& name, const Values& seconds) {
        table.variables.emplace_back(variableOf(name, {sizes}, seconds)).units = "s";
    };
    for (const SweepSeries& series : sweep.series) {
        add(series.device.name, series.resident);
        if (!series.device.isHost)
            add(series.device.name + " with transfers", series.withTransfers);
    }
    return table;
}

} // namespace halocline
