#include "widgets/figure/stages_figure.h"

#include <algorithm>

namespace halocline {

Figure stagesFigure(const Comparison& comparison)
{
    Names runs;
    std::vector<Timings> timings;
    for (const DeviceRun& run : comparison.runs) {
        if (!run.failure.empty())
            continue;
        runs.insert(runs.end(), {run.device.name + "\nfirst run", run.device.name + "\nmedian repeat"});
        timings.insert(timings.end(), {run.first, run.repeat});
    }
    const auto count = static_cast<double>(runs.size());
    FigurePanel panel{
        .x = {.name = "Time", .units = "ms", .covers = {0}},
        .y = {.name = " ", .inverted = true, .tight = true, .covers = {-0.6, count - 0.4}, .categories = runs}};
    std::vector<double> reached(runs.size());
    for (int colour = 0; const auto& [name, stage] : {std::pair{"read", &Timings::read},
                                                      {"upload", &Timings::upload},
                                                      {"compile", &Timings::compile},
                                                      {"compute", &Timings::compute},
                                                      {"download", &Timings::download}}) {
        Curve& bars = panel.curves.emplace_back(
            Curve{.label = std::string(name), .colour = colour++, .style = Curve::Style::Bars});
        for (std::size_t row = 0; row < runs.size(); ++row) {
            const double before = reached[row];
            reached[row] += 1e3 * (timings[row].*stage);
            bars.x.insert(bars.x.end(), {before, reached[row], gap});
            bars.y.insert(bars.y.end(), 3, static_cast<double>(row));
        }
    }
    panel.x.limits = {0, 1.35 * std::ranges::max(reached)};
    return {"Time of each stage", {panel}};
}

} // namespace halocline
