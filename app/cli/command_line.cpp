#include "app/cli/commands.h"
#include "app/cli/completion.h"
#include "app/recipe_files.h"
#include "compute/analysis/analyses.h"
#include "embedded/version.h"
#include "widgets/figure/figure.h"

#include <CLI/CLI.hpp>

#include <QCoreApplication>
#include <iostream>

namespace halocline {
namespace {

std::string examples(std::string_view lines)
{
    return "Examples:\n  " + join(split(lines, "\n"), "\n  ");
}

/// What can follow an option's flag.
Names valuesOf(const std::string& name)
{
    const auto valuesIn = [&](const auto& options) {
        const auto option = std::ranges::find(options, name, &Option::name);
        return option == options.end() ? Names() : option->choices;
    };
    if (name == "device" || name == "window")
        return name == "device" ? Names{"auto", "cpu", "cuda"} : split(TaperName::usualOnes, "|");
    return valuesIn(requestOptions()).empty() ? valuesIn(figureOptions()) : valuesIn(requestOptions());
}

std::vector<CommandWords> wordsOf(const CLI::App& program)
{
    std::vector<CommandWords> commands;
    for (const CLI::App* command : program.get_subcommands({})) {
        CommandWords& words = commands.emplace_back(command->get_name(), command->get_description());
        for (const CLI::Option* option : command->get_options())
            for (const std::string& name : option->get_lnames())
                words.flags.push_back({name, join(option->get_snames()), option->get_description(),
                                       option->get_expected_min() > 0,
                                       option->get_type_name().find("FILE") != std::string::npos, valuesOf(name)});
    }
    return commands;
}

class CommandLine {
public:
    explicit CommandLine(Crew crew)
        : m_crew(std::move(crew))
    {
        QCoreApplication::setApplicationVersion(HALOCLINE_VERSION);
        m_app.set_version_flag("--version", "Halocline " HALOCLINE_VERSION);
        m_app.require_subcommand(0, 1);
        m_app.get_formatter()->enable_footer_formatting(false);
        m_app.add_option("FILE", m_windowFiles, "Opens the window on these files or this recipe, or on the demo")
            ->type_name("");
        m_app.footer(examples(
            "halocline\nhalocline les.jld2\nhalocline profile les.jld2 -v T -v \"w'T'\"\nhalocline profile --help"));
        addInfo();
        for (const AnalysisEntry& entry : analyses())
            addAnalysis(entry);
        addRun();
        addTools();
    }

    int run(int argc, char** argv)
    {
        try {
            m_app.parse(argc, argv);
        } catch (const CLI::ParseError& error) {
            return m_app.exit(error) == 0 ? 0 : 2;
        }
        const bool analysing
            = !m_app.get_subcommands().empty() && m_app.get_subcommands()[0]->get_option_no_throw("--timings");
        if (m_crew.team != &Team::alone() && !analysing)
            throw UsageError("Over MPI, give an analysis or 'run'. Everything else is for 'halocline'.");
        if (!m_app.get_subcommands().empty()) {
            if (!m_windowFiles.empty())
                throw UsageError("'{}' was not expected. See 'halocline --help'.", m_windowFiles[0]);
            m_actions.at(m_app.get_subcommands()[0])();
            return 0;
        }
        refuseMistypedCommand();
        return windowCommand(m_windowFiles);
    }

private:
    CLI::App& command(const std::string& name, const std::string& summary, std::string_view usage,
                      std::function<void()> action)
    {
        CLI::App* added = m_app.add_subcommand(name, summary)->footer(examples(usage));
        m_actions[added] = std::move(action);
        return *added;
    }

    static CLI::Option* addOption(CLI::App& to, const Option& option, const std::function<void(const Names&)>& store)
    {
        const std::string flags = option.letter != 0 ? fmt::format("-{},--{}", option.letter, option.name)
                                                     : fmt::format("--{}", option.name);
        if (option.form == Option::Form::Flag)
            return to.add_flag_function(
                flags, [store](std::int64_t count) { store({count > 0 ? "on" : ""}); }, option.explanation());
        CLI::Option* added
            = option.form == Option::Form::List
                  ? to.add_option_function<Names>(flags, store, option.explanation())
                  : to.add_option_function<std::string>(
                        flags, [store](const std::string& text) { store({text}); }, option.explanation());
        return added->type_name(std::string(option.valueName))->allow_extra_args(false);
    }

    void addOption(CLI::App& to, const OptionOf<Request>& option)
    {
        addOption(to, option, [this, &option](const Names& texts) { option.assign(m_recipe.request, texts); });
    }

    void addInputs(CLI::App& to)
    {
        CLI::Option* files = to.add_option("FILE", m_recipe.request.files, "The data")->type_name("");
        to.add_flag("--demo", m_demo, "Takes the built-in demo in place of a file")->excludes(files);
    }

    void addOutputs(CLI::App& to)
    {
        to.add_option("-o,--output", m_outputs,
                      "By extension: .csv .nc .npy .nii .nii.gz, .png .svg .pdf, or .json for the recipe (default: CSV "
                      "on standard output)")
            ->type_name("FILE")
            ->allow_extra_args(false);
        to.add_flag("--timings", m_timings, "Prints the time of each stage");
    }

    void addTables(CLI::App& to)
    {
        to.add_option("--peaks", m_peaks, "Writes an F map's peaks that pass the threshold, or each grouping's, as CSV")
            ->type_name("FILE.csv");
        to.add_option("--clusters", m_clusters, "Writes an F map's clusters as CSV")->type_name("FILE.csv");
    }

    const Request& requestWithInputs() const
    {
        if (m_demo && !m_recipe.request.runs.empty())
            throw UsageError("--demo takes the place of every file, so it cannot go with --run.");
        if (m_recipe.request.files.empty() && m_recipe.request.runs.empty() && !m_demo)
            throw UsageError("Name a file, or give --demo.");
        return m_recipe.request;
    }

    void addInfo()
    {
        CLI::App& info = command("info", "Lists the fields, and what was chosen for each axis and why",
                                 "halocline info les.jld2\nhalocline info cube.npy --halo 3 --json",
                                 [this] { infoCommand(requestWithInputs(), m_json); });
        addInputs(info);
        for (const OptionOf<Request>& option : requestOptions())
            if (option.describesFiles)
                addOption(info, option);
        info.add_flag("--json", m_json, "Prints JSON");
    }

    void addAnalysis(const AnalysisEntry& entry)
    {
        CLI::App& analysis
            = command(std::string(entry.name), std::string(entry.summary), entry.examples, [this, &entry] {
                  m_recipe.request.analysis = entry.analysis;
                  analysisCommand({requestWithInputs(), m_recipe.figure}, {m_outputs, m_peaks, m_clusters}, m_timings,
                                  m_crew);
              });
        addInputs(analysis);
        for (const OptionOf<Request>& option : requestOptions())
            if (option.serves(entry.analysis))
                addOption(analysis, option);
        addOutputs(analysis);
        if (entry.analysis == Analysis::Fmap)
            addTables(analysis);
        for (const Option& option : figureOptions()) {
            const auto store
                = [this, &option](const Names& texts) { m_recipe.figure[std::string(option.name)] = texts[0]; };
            if (option.serves(entry.analysis))
                addOption(analysis, option, store)->group("FIGURE");
        }
    }

    void addRun()
    {
        CLI::App& run = command("run", "Replays a recipe",
                                "halocline run flux.json\nhalocline run flux.json --device cpu -o flux.pdf", [this] {
                                    Recipe recipe = recipeInFile(m_path);
                                    for (Request* request : requestsIn(recipe))
                                        request->device = m_device.empty() ? request->device : m_device;
                                    analysisCommand(recipe, {m_outputs, m_peaks, m_clusters}, m_timings, m_crew);
                                });
        run.add_option("RECIPE", m_path, "A file saved with -o NAME.json, or a PNG or NetCDF output")
            ->required()
            ->type_name("");
        run.add_option("--device", m_device, "auto, cpu, cuda or cuda:N")->type_name("DEVICE");
        addOutputs(run);
        addTables(run);
    }

    void addTools()
    {
        CLI::App& devices = command("devices", "Lists the devices",
                                    "halocline devices --check\nhalocline devices --check --report report.md",
                                    [this] { devicesCommand(m_check, m_path); });
        devices.add_flag("--check", m_check, "Checks their results against a known answer and each other");
        devices.add_option("--report", m_path, "Also runs the benchmarks, and writes it all as one page of Markdown")
            ->type_name("FILE");
        CLI::App& bench = command("bench", "Times the standard workloads",
                                  "halocline bench\nhalocline bench --workload P2 --device cpu --json",
                                  [this] { benchCommand(m_workloads, m_device, m_json); });
        bench.add_option("--workload", m_workloads, "Such as P1 (default: all)")->type_name("ID")->delimiter(',');
        bench.add_option("--device", m_device, "cpu, cuda or cuda:N (default: all)")->type_name("DEVICE");
        bench.add_flag("--json", m_json, "Prints JSON");
        command("demo", "Writes the synthetic demo as NetCDF", "halocline demo -o demo.nc",
                [this] { writeDemo(m_path); })
            .add_option("-o,--output", m_path, "The file to write")
            ->type_name("FILE")
            ->required();
        command("completion", "Prints a script that makes a shell complete these commands",
                "source <(halocline completion bash)",
                [this] { std::cout << completionScript(m_shell, wordsOf(m_app)); })
            .add_option("SHELL", m_shell, "bash, zsh or fish")
            ->type_name("")
            ->required();
    }

    void refuseMistypedCommand()
    {
        std::error_code absent;
        if (m_windowFiles.empty() || m_windowFiles[0].find_first_of("./") != std::string::npos
            || std::filesystem::exists(m_windowFiles[0], absent))
            return;
        Names commands;
        for (const CLI::App* each : m_app.get_subcommands({}))
            commands.push_back(each->get_name());
        throw UsageError("'{}' is neither a file nor a command.{} The commands are: {}.", m_windowFiles[0],
                         suggestion(m_windowFiles[0], commands), join(commands));
    }

    CLI::App m_app{"Halocline: profiles, spectra and F maps of 3D fields, on the GPU or the CPU", "halocline"};
    std::map<const CLI::App*, std::function<void()>> m_actions;
    Crew m_crew;
    Recipe m_recipe;
    Names m_windowFiles, m_outputs, m_workloads;
    std::string m_path, m_device, m_peaks, m_clusters, m_shell;
    bool m_demo = false, m_json = false, m_timings = false, m_check = false;
};

} // namespace

int runCommandLine(int argc, char** argv, const Crew& crew)
{
    try {
        const int status = CommandLine(crew).run(argc, argv);
        if (!std::cout.flush())
            throw Error("Standard output cannot be written.");
        return status;
    } catch (const std::exception& error) {
        std::cerr << "halocline: " << messageOf(error) << '\n';
        return dynamic_cast<const UsageError*>(&error) ? 2 : 1;
    }
}

} // namespace halocline
