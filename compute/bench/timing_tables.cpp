#include "compute/bench/timing_tables.h"

namespace halocline {

Result tableOf(const Comparison& comparison)
{
    const DeviceRun& cpu = comparison.runs.front();
    const std::string unit = cpu.first.flops > 0 ? "gflop_s" : "gb_s";
    Result table;
    for (const std::string& name :
         Names{"read_s", "upload_s", "compile_s", "compute_s", "download_s", "total_s", "spread_s", "runs", unit,
               "limit_" + unit, "speedup_compute", "speedup_total", "difference"})
        table.columns.push_back({.name = name});
    ResultAxis rows{.name = "run"};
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
                table.columns[i].values.push_back(cells[i]);
            rows.values.push_back(static_cast<double>(rows.size()));
            rows.labels.push_back(run.device.name + (first ? ": first run" : ": median repeat"));
        }
    }
    for (Column& column : table.columns)
        column.axes = {rows};
    return table;
}

Result tableOf(const Sweep& sweep)
{
    const ResultAxis sizes{.name = "bytes", .values = sweep.bytes, .hasCoordinates = true};
    Result table;
    for (const SweepSeries& series : sweep.series) {
        const std::string& name = series.device.name;
        table.columns.push_back({.name = name, .units = "s", .axes = {sizes}, .values = series.resident});
        if (!series.device.isHost)
            table.columns.push_back(
                {.name = name + " with transfers", .units = "s", .axes = {sizes}, .values = series.withTransfers});
    }
    return table;
}

} // namespace halocline
