#include "compute/analysis/analyses.h"
#include "tests/app/program.h"
#include "tests/app/window_driver.h"

using namespace halocline;
using namespace halocline::test;

/// An entry in a list of options is all that an option needs.
class OptionsWindow : public WindowSuite {
    Q_OBJECT

private slots:
    void eachOptionHasAFlag()
    {
        const Scratch scratch;
        for (const AnalysisEntry& entry : analyses()) {
            const Names words = split(shell(fmt::format("halocline {} --help", entry.name), scratch).out, " ,\n");
            const auto isOffered = [&](const Option& option) {
                return contains(words, fmt::format("--{}", option.name)) || !option.serves(entry.analysis);
            };
            QVERIFY(std::ranges::all_of(requestOptions(), isOffered)
                    && std::ranges::all_of(figureOptions(), isOffered));
        }
    }

    void eachOptionHasAControlOnItsPages()
    {
        WindowDriver driver;
        driver.open({});
        for (const AnalysisEntry& entry : analyses()) {
            driver.showTab(entry.analysis);
            AnalysisPage& page = driver.window.page();
            const auto textFor
                = [](const Option& option) { return option.choices.empty() ? "on" : option.choices.back(); };
            Request wanted{.analysis = entry.analysis};
            for (const OptionOf<Request>& option : requestOptions())
                if (option.serves(entry.analysis) && option.place == Option::Place::Page)
                    option.assign(wanted, {textFor(option)});
            page.options()->show(wanted);
            Request filled{.analysis = entry.analysis};
            page.fill(filled);
            QVERIFY(filled == wanted);
            page.options()->show({});

            FigureSettings settings;
            for (const Option& option : figureOptions())
                if (option.serves(entry.analysis))
                    settings[std::string(option.name)] = textFor(option);
            page.setFigureSettings(settings);
            QVERIFY(page.figureSettings() == settings);
        }
    }
};

HALOCLINE_SUITE(OptionsWindow)
#include "tst_options_window.moc"
