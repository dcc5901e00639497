#include "app/application.h"
#include "app/cli/commands.h"
#include "app/inputs.h"
#include "app/outputs.h"
#include "compute/demo/demo.h"
#include "compute/io/write/csv_writer.h"
#include "compute/io/write/netcdf_writer.h"
#include "compute/service/analyse.h"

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

Result compute(const Request& request, const Crew& crew)
{
    DevicePool devices(crew.gpus);
    TerminalProgress progress;
    return analyse(openInputs(request), request, devices,
                   {.progress = [&](double fraction) { progress.show(fraction); }, .team = crew.team});
}

void remark(const Names& notes, const Names& warnings)
{
    for (const std::string& note : notes)
        std::cerr << "note: " << note << '\n';
    for (const std::string& warning : warnings)
        std::cerr << "warning: " << warning << '\n';
}

/// Says what of the figure's settings the numbers do not follow.
Names notesOnNumbers(const Recipe& recipe, const Names& outputs)
{
    Names notes;
    const bool writesNumbers = outputs.empty() || !std::ranges::all_of(outputs, [](const std::string& path) {
                                   return isFigurePath(path) || lowerCase(path).ends_with(".json");
                               });
    if (writesNumbers && recipe.figure.contains("at"))
        notes.emplace_back(
            "--at chooses only what is drawn. For the numbers, give a list such as --select z=@-8,@-20.");
    if (recipe.figure.contains("threshold") && recipe.request.map != thresholdedMapName
        && std::ranges::any_of(outputs, isArrayPath))
        notes.emplace_back("The saved map holds every voxel. For only those that pass, give --map thresholded.");
    return notes;
}

void report(const Result& result, bool showTimings)
{
    if (!result.selections.empty())
        remark({fmt::format("Selected: {}.", join(result.selections))}, {});
    remark(result.notes, result.warnings);
    if (const Timings& t = result.timings; showTimings)
        std::cerr << fmt::format("timings on {}, in ms: read {:.3f}, upload {:.3f}, compile {:.3f}, compute {:.3f}, "
                                 "download {:.3f}, total {:.3f}\n",
                                 result.device, 1e3 * t.read, 1e3 * t.upload, 1e3 * t.compile, 1e3 * t.compute,
                                 1e3 * t.download, 1e3 * t.total);
}

} // namespace

void analysisCommand(const Recipe& recipe, const Names& outputs, bool showTimings, const std::string& peaksPath,
                     const Crew& crew)
{
    const bool writes = crew.team->rank() == 0;
    if (writes) {
        checkOutputs(peaksPath.empty() ? Names() : Names{peaksPath}, recipe.request);
        checkOutputs(outputs, recipe.request);
    }
    if (outputs.empty())
        requireNumbers(recipe.request);
    const Result result = compute(recipe.request, crew);
    if (!writes)
        return;

    report(result, showTimings);
    const bool draws = std::ranges::any_of(outputs, isFigurePath);
    const auto figure
        = draws || recipe.figure.contains("threshold") ? std::optional(figureOf(result, recipe.figure)) : std::nullopt;
    if (figure)
        remark(figure->notes, figure->warnings);
    remark(notesOnNumbers(recipe, outputs), {});
    if (outputs.empty())
        writeCsv(result, std::cout);
    const auto application = draws ? makeApplication(Display::None) : nullptr;
    writeOutputs(outputs, result, recipe, figure, peaksPath);
}

void demoCommand(const std::string& output)
{
    if (!lowerCase(output).ends_with(".nc"))
        throw UsageError("The demo is written as NetCDF, so {} should end in .nc.", output);
    OutputFile file(output);
    writeNetcdf(makeDemo(), file);
    file.commit();
}

} // namespace halocline
