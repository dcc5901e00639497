#include "widgets/figure/stages_figure.h"

#include <algorithm>

namespace halocline {

Figure stagesFigure(const Result& table)
{
    Names runs = table.columns[0].axes[0].labels;
    for (std::string& run : runs)
        run.replace(run.rfind(": "), 2, "\n");
    const auto count = static_cast<double>(runs.size());
    FigurePanel panel{
        .x = {.name = "Time", .units = "ms", .covers = {0}},
        .y = {.name = " ", .inverted = true, .tight = true, .covers = {-0.6, count - 0.4}, .categories = runs}};
    std::vector<double> reached(runs.size());
    for (int colour = 0; const std::string stage : {"read", "upload", "compile", "compute", "download"}) {
        Curve& bars = panel.curves.emplace_back(Curve{.label = stage, .colour = colour++, .style = Curve::Style::Bars});
        for (std::size_t row = 0; row < runs.size(); ++row) {
            const double before = reached[row];
            reached[row] += 1e3 * table.column(stage + "_s").values[row];
            bars.x.insert(bars.x.end(), {before, reached[row], gap});
            bars.y.insert(bars.y.end(), 3, static_cast<double>(row));
        }
    }
    panel.x.limits = {0, 1.35 * std::ranges::max(reached)};
    return {"Time of each stage", {panel}};
}

} // namespace halocline
