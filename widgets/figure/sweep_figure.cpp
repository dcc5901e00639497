#include "widgets/figure/sweep_figure.h"

#include "compute/service/timing_tables.h"

#include <algorithm>

namespace halocline {
namespace {

constexpr double megabyte = 1 << 20;

std::string verdictOf(const Sweep& sweep)
{
    if (sweep.series.size() < 2)
        return fmt::format("Only the CPU ran: {}", sweep.whyNoGpu);
    const auto where = [&](const std::vector<double>& seconds) {
        const auto bytes = sweep.overtakesAt(seconds);
        return !bytes ? "at no size here" : *bytes == sweep.bytes[0] ? "at every size" : "from " + formatBytes(*bytes);
    };
    return fmt::format("The GPU is faster {}; with transfers, {}", where(sweep.series[1].resident),
                       where(sweep.series[1].withTransfers));
}

} // namespace

Figure sweepFigure(const Sweep& sweep)
{
    FigurePanel panel{.x = {"Field data", "MiB", true}, .y = {"Time", "ms", true}};
    std::vector<double> sizes = sweep.bytes;
    std::ranges::transform(sizes, sizes.begin(), [](double bytes) { return bytes / megabyte; });
    for (int colour = 0; const Variable& variable : tableOf(sweep).variables) {
        Curve line{.label = variable.name, .x = sizes, .y = variable.values(), .colour = colour++};
        std::ranges::transform(line.y, line.y.begin(), [](double seconds) { return 1e3 * seconds; });
        panel.curves.push_back({.x = line.x, .y = line.y, .colour = line.colour, .style = Curve::Style::Points});
        panel.curves.push_back(std::move(line));
    }
    const auto [quickest, slowest] = std::ranges::minmax(panel.curves[0].y);
    for (int way = 0; way < 2 && sweep.series.size() > 1; ++way)
        if (const auto bytes = sweep.overtakesAt(way == 0 ? sweep.series[1].resident : sweep.series[1].withTransfers))
            panel.curves.push_back({.x = {*bytes / megabyte, *bytes / megabyte},
                                    .y = {quickest, slowest},
                                    .colour = way + 1,
                                    .style = Curve::Style::Faint});
    return {verdictOf(sweep), {panel}};
}

} // namespace halocline
