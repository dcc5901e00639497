#include "compute/service/exhibit.h"

namespace halocline {
namespace {

void addAsRuns(Result& all, const std::string& name, const std::shared_ptr<const Result>& result)
{
    if (result->runs.empty())
        all.runs.push_back({name, result});
    for (const Result::Run& run : result->runs)
        all.runs.push_back({name + ", " + run.name, run.result});
    all.report.mixesRequests = true;
}

class RecipeRunner {
public:
    RecipeRunner(Service& service, const Job& job)
        : m_service(service)
        , m_job(job)
    {
    }

    Exhibit alone(const Recipe& recipe)
    {
        const auto done = std::ranges::find(m_done, recipe.request, &Exhibit::request);
        const auto result = done != m_done.end() ? done->result
                                                 : std::make_shared<const Result>(m_service.run(recipe.request, m_job));
        return m_done.emplace_back(Exhibit{recipe.request, recipe.figure, result, {}, recipe.panel});
    }

private:
    Service& m_service;
    const Job& m_job;
    std::vector<Exhibit> m_done;
};

} // namespace

Recipe recipeOf(const Exhibit& exhibit)
{
    Recipe recipe{.request = exhibit.request, .figure = exhibit.figure, .panel = exhibit.panel};
    for (const Exhibit& pin : exhibit.pins)
        recipe.pins.push_back({pin.request, pin.figure});
    return recipe;
}

std::vector<Recipe> recipesOf(const std::vector<Exhibit>& exhibits)
{
    std::vector<Recipe> recipes(exhibits.size());
    std::ranges::transform(exhibits, recipes.begin(), recipeOf);
    return recipes;
}

std::vector<Exhibit> runAll(Service& service, const std::vector<Recipe>& recipes, const Job& job)
{
    RecipeRunner runner(service, job);
    std::vector<Exhibit> exhibits;
    for (const Recipe& recipe : recipes) {
        Exhibit& exhibit = exhibits.emplace_back(runner.alone(recipe));
        for (const Recipe& pin : recipe.pins)
            exhibit.pins.push_back(runner.alone(pin));
    }
    return exhibits;
}

Label nameOfPin(const Exhibit& exhibit, std::size_t pin)
{
    const Result& pinned = *exhibit.pins[pin].result;
    Labels parts{exhibit.pins.size() > 1 ? fmt::format("pin {}", pin + 1) : "pinned"};
    if (pinned.name != exhibit.result->name)
        parts.emplace_back(std::filesystem::path(pinned.name).filename().string());
    parts.insert(parts.end(), pinned.report.selections.begin(), pinned.report.selections.end());
    return joinLabels(parts);
}

std::string letterOfPanel(std::size_t panel)
{
    return fmt::format("({})", static_cast<char>('a' + panel % 26));
}

Result withPins(const Exhibit& exhibit)
{
    Result all = *exhibit.result;
    if (exhibit.pins.empty())
        return all;
    all.runs.clear();
    addAsRuns(all, "current", exhibit.result);
    for (std::size_t pin = 0; pin < exhibit.pins.size(); ++pin)
        addAsRuns(all, nameOfPin(exhibit, pin).plain, exhibit.pins[pin].result);
    return all;
}

Result numbersOfPage(const std::vector<Exhibit>& page)
{
    Result all;
    for (std::size_t panel = 0; panel < page.size(); ++panel)
        if (page[panel].request.analysis != Analysis::Field)
            addAsRuns(all, letterOfPanel(panel), std::make_shared<const Result>(withPins(page[panel])));
    if (all.runs.empty())
        throw UsageError("The page holds only field views, which are for drawing, so it has no table.");
    return all;
}

} // namespace halocline
