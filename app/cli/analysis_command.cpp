#include "app/application.h"
#include "app/cli/commands.h"
#include "compute/service/info.h"
#include "widgets/figure/exhibit_figure.h"
#include "widgets/plot/figure_export.h"

#include <unistd.h>

#include <iostream>

namespace halocline {
namespace {

/// A line on a terminal, once a job has lasted long enough to need one.
class TerminalProgress {
public:
    TerminalProgress() = default;
    TerminalProgress(const TerminalProgress&) = delete;
    TerminalProgress& operator=(const TerminalProgress&) = delete;

    ~TerminalProgress()
    {
        if (m_shown)
            std::cerr << "\r\033[K";
    }

    void show(double fraction)
    {
        constexpr int width = 30;
        if (Clock::now() < m_next || isatty(STDERR_FILENO) == 0)
            return;
        m_next = Clock::now() + std::chrono::milliseconds(100);
        m_shown = true;
        std::cerr << fmt::format("\r[{:<{}}] {:3.0f}%", std::string(static_cast<std::size_t>(fraction * width), '#'),
                                 width, 100 * fraction);
    }

private:
    using Clock = std::chrono::steady_clock;

    Clock::time_point m_next = Clock::now() + std::chrono::milliseconds(500);
    bool m_shown = false;
};

std::vector<Exhibit> compute(const std::vector<Recipe>& recipes, const Outputs& outputs, const Crew& crew)
{
    TerminalProgress progress;
    Service service(crew.gpus);
    if (outputs.include(OutputKind::Figure))
        service.expectFigures();
    return runAll(service, recipes,
                  {.progress = [&](double fraction) { progress.show(fraction); },
                   .team = crew.team,
                   .scratchFolder = outputs.folder()});
}

void remark(const Names& notes, const Names& warnings)
{
    for (const std::string& note : notes)
        std::cerr << "note: " << note << '\n';
    for (const std::string& warning : warnings)
        std::cerr << "warning: " << warning << '\n';
}

void report(const Result& result, bool showTimings)
{
    if (!result.report.selections.empty())
        remark({fmt::format("Selected: {}.", joinLabels(result.report.selections).plain)}, {});
    remark(result.notes, result.warnings);
    if (const Timings& t = result.report.timings; showTimings)
        std::cerr << fmt::format("timings on {}, in ms: read {:.3f}, upload {:.3f}, compile {:.3f}, compute {:.3f}, "
                                 "download {:.3f}, total {:.3f}\n",
                                 result.report.device, 1e3 * t.read, 1e3 * t.upload, 1e3 * t.compile, 1e3 * t.compute,
                                 1e3 * t.download, 1e3 * t.total);
}

void write(const Outputs& outputs, const Recipe& recipe, const Result& result, const Result& everyCurve,
           const Figure& figure, const FigureOptions& options)
{
    if (outputs.paths.empty())
        writeTable(everyCurve, std::cout, recipe.page.empty() ? recipe.figure : recipe.pageFigure);
    const auto application = outputs.include(OutputKind::Figure) ? makeApplication(Display::None) : nullptr;
    writeOutputs(
        outputs, result, recipe, [&](OutputFile& file) { exportFigure(figure, options, recipeText(recipe, {}), file); },
        &everyCurve);
}

void pageCommand(const Recipe& recipe, const Outputs& outputs, bool showTimings, const Crew& crew)
{
    const bool writes = crew.team->rank() == 0;
    if (writes)
        checkOutputs(outputs, recipe);
    const FigureOptions options = parsePageOptions(recipe.pageFigure);
    const std::vector<Exhibit> page = compute(recipe.page, outputs, crew);
    if (!writes)
        return;
    for (std::size_t panel = 0; panel < page.size(); ++panel)
        if (panel == 0 || page[panel].result != page[panel - 1].result)
            report(*page[panel].result, showTimings);
    const Figure figure = outputs.include(OutputKind::Figure) ? figureOfPage(page, recipe.pageFigure) : Figure();
    Names warnings = figure.warnings;
    for (const Exhibit& part : page)
        std::erase_if(warnings, [&](const std::string& warning) { return contains(part.result->warnings, warning); });
    remark({}, warnings);
    const bool hasTable = outputs.paths.empty() || outputs.include(OutputKind::Table);
    write(outputs, recipe, {}, hasTable ? numbersOfPage(page) : Result(), figure, options);
}

} // namespace

void analysisCommand(const Recipe& recipe, const Outputs& outputs, bool showTimings, const Crew& crew)
{
    if (!recipe.page.empty())
        return pageCommand(recipe, outputs, showTimings, crew);
    const bool writes = crew.team->rank() == 0;
    checkOptions(recipe.request);
    if (writes)
        checkOutputs(outputs, recipe);
    if (outputs.paths.empty())
        requireNumbers(recipe.request);
    const bool draws = outputs.include(OutputKind::Figure);
    // A threshold is reported on even where nothing is drawn.
    const bool needsFigure = draws || recipe.figure.contains("threshold");
    const FigureOptions options
        = needsFigure ? parseFigureOptions(recipe.figure, recipe.request.analysis) : FigureOptions();

    const Exhibit exhibit = compute({recipe}, outputs, crew)[0];
    if (!writes)
        return;
    report(*exhibit.result, showTimings);
    const Figure figure = needsFigure ? figureOf(exhibit) : Figure();
    remark(figure.notes, figure.warnings);
    remark(notesOnNumbers(outputs, recipe), {});
    write(outputs, recipe, *exhibit.result, withPins(exhibit), figure, options);
}

void infoCommand(const Request& request, bool asJson)
{
    const Dataset dataset = Service().open(request);
    std::cout << (asJson ? infoJson(dataset, request) : infoText(dataset, request));
}

} // namespace halocline
