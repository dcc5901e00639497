#include "compute/service/model_offer.h"

#include "compute/analysis/linear_model/grouping_scan.h"
#include "compute/core/files.h"
#include "compute/io/tables/fsl_design.h"
#include "compute/request/overrides.h"
#include "compute/service/describe.h"

#include <algorithm>

namespace halocline {
namespace {

constexpr Index mostOfferedColumns = 200;
constexpr std::size_t mostLevelsInPairs = 6;

using OfferedColumns = std::vector<ModelOffer::Column>;

ModelOffer::Column* columnNamed(OfferedColumns& columns, const std::string& name)
{
    const auto found
        = std::ranges::find(columns, lowerCase(name), [](const auto& column) { return lowerCase(column.name); });
    return found == columns.end() ? nullptr : &*found;
}

/// A column that can be neither a slope nor a factor, for its spelling, is offered as an empty factor.
ModelOffer::Column offeredColumn(const SampleTables& tables, const std::string& name)
{
    ModelOffer::Column column{name};
    Names ignored;
    try {
        column.levels = tables.predictor({name, true}, ignored).labels;
        column.isNumeric = !tables.predictor({name}, ignored).isFactor();
    } catch (const Error&) {
        column.isNumeric = false;
    }
    return column;
}

void offerColumns(const SampleTables& tables, ModelOffer& offer)
{
    for (const JoinedTable* joined : {&tables.main(), &tables.second()}) {
        const SampleTable& table = joined->table;
        for (Index place = 0; place < std::ssize(table.headings); ++place) {
            const std::string& name = table.headings[place];
            if (joined == &tables.main() && place >= table.firstGenotype && !namesIds(name)
                && table.headings.size() > 1)
                offer.groupings.push_back(name);
            if (table.isGenotype(place) || name.empty() || place >= mostOfferedColumns
                || columnNamed(offer.columns, name))
                continue;
            // Labels that no two samples share, such as IDs, can be no term.
            ModelOffer::Column column = offeredColumn(tables, name);
            if (std::ssize(column.levels) < tables.count() || (column.isNumeric && !namesIds(name)))
                offer.columns.push_back(std::move(column));
        }
    }
}

/// The request's --model, or what its --column and --covariate stand for.
ModelFormula pickedFormula(const Request& request, const SampleTables& tables)
{
    ModelFormula formula = *request.model;
    try {
        if (const Shape groupings = tables.groupings(); groupings.size() == 1)
            formula.add({tables.main().table.headings[groupings[0]], !request.additive});
    } catch (const UsageError&) {
        formula = {};
    }
    for (const ModelFormula::Column& covariate : covariatesOf(request))
        formula.add(covariate);
    return formula;
}

void markUses(const SampleTables& tables, const Request& request, const ModelFormula& formula, OfferedColumns& columns)
{
    for (const ModelFormula::Column& used : formula.columns) {
        if (!columnNamed(columns, used.name))
            columns.push_back(offeredColumn(tables, used.name));
        ModelOffer::Column& column = *columnNamed(columns, used.name);
        column.use = column.isNumeric && !used.isFactor ? ColumnUse::Slope : ColumnUse::Factor;
    }
    if (ModelOffer::Column* subjects = columnNamed(columns, request.within))
        subjects->use = ColumnUse::Subjects;
}

/// The model of the columns in use, with the interactions that are wanted and whose columns are all there.
ModelFormula formulaOfOffer(const ModelOffer& offer)
{
    ModelFormula formula;
    for (const ModelOffer::Column& column : offer.columns)
        if (column.use == ColumnUse::Factor || column.use == ColumnUse::Slope)
            formula.add({column.name, column.use == ColumnUse::Factor && column.isNumeric});
    for (const auto& [name, isWanted] : offer.interactions) {
        ModelTerm term;
        for (const ModelFormula::Column& column : ModelFormula::parse(name).columns)
            term.push_back(formula.find(column.name));
        std::ranges::sort(term);
        if (isWanted && term[0] >= 0)
            formula.add(term);
    }
    return formula;
}

/// Those that the model has, and each that adds one column to a term of it.
std::vector<std::pair<std::string, bool>> interactionsOf(const ModelFormula& formula)
{
    std::map<std::pair<std::size_t, ModelTerm>, bool> terms;
    for (const ModelTerm& term : formula.terms) {
        terms[{term.size(), term}] = true;
        for (int column = term.back() + 1; column < std::ssize(formula.columns) && term.size() < 3; ++column) {
            ModelTerm larger = term;
            larger.push_back(column);
            terms.try_emplace({larger.size(), larger}, false);
        }
    }
    std::vector<std::pair<std::string, bool>> interactions;
    for (const auto& [term, isThere] : terms)
        if (term.first > 1)
            interactions.emplace_back(formula.nameOf(term.second), isThere);
    return interactions;
}

void offerDifferences(const ModelOffer::Column& factor, const OfferedColumns& all, std::vector<ModelOffer::Test>& tests)
{
    const auto spelt = [&](const std::string& level) {
        const auto has = [&](const ModelOffer::Column& other) {
            return other.use != ColumnUse::Unused && other.use != ColumnUse::Slope && contains(other.levels, level);
        };
        return factor.isNumeric || std::ranges::count_if(all, has) > 1 ? fmt::format("{}[{}]", factor.name, level)
                                                                       : level;
    };
    for (const std::string& a : factor.levels.size() <= mostLevelsInPairs ? factor.levels : Names())
        for (const std::string& b : factor.levels)
            if (a != b)
                tests.push_back({fmt::format("t of {} − {}", spelt(a), spelt(b)), "", spelt(a) + " - " + spelt(b)});
}

std::vector<ModelOffer::Test> testsOf(ModelOffer offer)
{
    const ModelFormula formula = formulaOfOffer(offer);
    std::vector<ModelOffer::Test> tests;
    for (const ModelTerm& term : formula.terms) {
        const ModelOffer::Column& first = *columnNamed(offer.columns, formula.columns[term[0]].name);
        if (term.size() == 1 && first.use == ColumnUse::Slope) {
            tests.push_back({"t of the slope on " + first.name, "", first.name});
            continue;
        }
        tests.push_back({"F of " + formula.nameOf(term), formula.nameOf(term)});
        if (term.size() == 1)
            offerDifferences(first, offer.columns, tests);
    }
    tests.push_back({"t of the mean", "", "mean"});
    return tests;
}

std::vector<ModelOffer::Test> testsOfFsl(const std::string& path)
{
    const Names names = FslMatrix::parse(readFile(path), path).rowNames;
    std::vector<ModelOffer::Test> tests;
    for (const std::string& name : names)
        tests.push_back({"t of contrast " + name, "", std::to_string(tests.size() + 1)});
    tests.push_back({"F of all contrasts", "all"});
    return tests;
}

void findChosenTest(const Request& request, ModelOffer& offer)
{
    const bool isUsual = request.test.empty() && request.contrast.empty();
    const auto isChosen
        = [&](const ModelOffer::Test& test) { return test.test == request.test && test.contrast == request.contrast; };
    const auto found = std::ranges::find_if(offer.tests, isChosen);
    offer.chosenTest = static_cast<int>(found - offer.tests.begin());
    if (isUsual)
        offer.chosenTest = offer.model ? 0 : -1;
    else if (found == offer.tests.end())
        offer.tests.push_back({request.test.empty() ? "t of " + request.contrast : "F of " + request.test, request.test,
                               request.contrast});
}

void summarise(const SampleTables& tables, const Request& request, ModelOffer& offer)
{
    Result remarks;
    try {
        (tables.groupings().size() > 1 ? sharedDesignOf : testDesignOf)(tables, request, "", remarks);
        offer.model = remarks.report.model;
        Names lines{offer.model ? fmt::format("{} samples.", offer.model->samples.size()) : remarks.notes.back()};
        if (offer.model && offer.model->groupLabels.size() > 1)
            lines = {Grouping{"", offer.model->groupLabels, offer.model->groupOf}.summary()};
        tables.describe(remarks);
        lines.insert(lines.end(), remarks.warnings.begin(), remarks.warnings.end());
        offer.summary = join(lines, "\n");
    } catch (const Error& error) {
        offer.summary = error.what();
    }
}

void writeModel(Request& request, const ModelOffer& offer)
{
    const auto subjects = std::ranges::find(offer.columns, ColumnUse::Subjects, &ModelOffer::Column::use);
    request.within = subjects == offer.columns.end() ? "" : subjects->name;
    request.model = formulaOfOffer(offer).text();
    request.columns.clear();
    request.covariates.clear();
    // The mean was perhaps only the test of an empty model.
    const std::vector<ModelOffer::Test> tests = testsOf(offer);
    const bool stays = offer.chosenTest >= 0 && offer.tests.size() > 1
                       && std::ranges::count(tests, offer.tests[offer.chosenTest]) > 0;
    const ModelOffer::Test& test = stays ? offer.tests[offer.chosenTest] : tests[0];
    request.test = test.test;
    request.contrast = test.contrast;
}

} // namespace

ModelOffer offerModel(const Dataset& dataset, const Request& request)
{
    const Dataset overridden = withOverrides(dataset, request);
    Quantities formulas(overridden, scopeOf(overridden, request));
    const Grid& grid = formulas.graph()[formulas.build(quantitiesOf(overridden, request)[0])].grid;
    const SampleTables tables(overridden, request, grid, Selection(overridden, axisChoices(request)));
    ModelOffer offer;
    if (request.design.empty()) {
        const ModelFormula formula = pickedFormula(request, tables);
        offerColumns(tables, offer);
        markUses(tables, request, formula, offer.columns);
        offer.interactions = interactionsOf(formula);
    }
    offer.tests = request.design.empty() ? testsOf(offer) : testsOfFsl(request.contrasts);
    summarise(tables, request, offer);
    findChosenTest(request, offer);
    return offer;
}

void setColumnUse(Request& request, const ModelOffer& offer, const std::string& column, ColumnUse use)
{
    ModelOffer changed = offer;
    for (ModelOffer::Column& each : changed.columns)
        if (each.name == column || (use == ColumnUse::Subjects && each.use == use))
            each.use = each.name == column ? use : ColumnUse::Unused;
    writeModel(request, changed);
}

void setInteraction(Request& request, const ModelOffer& offer, const std::string& term, bool isWanted)
{
    ModelOffer changed = offer;
    const std::vector<ModelFormula::Column> columns = ModelFormula::parse(term).columns;
    for (auto& [name, isThere] : changed.interactions) {
        // A higher interaction goes with any of its parts.
        const auto isIn
            = [other = ModelFormula::parse(name)](const auto& column) { return other.find(column.name) >= 0; };
        if (name == term || (!isWanted && std::ranges::all_of(columns, isIn)))
            isThere = isWanted;
    }
    writeModel(request, changed);
}

void setTest(Request& request, const ModelOffer& offer, const ModelOffer::Test& test)
{
    if (request.design.empty())
        writeModel(request, offer);
    request.test = test.test;
    request.contrast = test.contrast;
    if (test.contrast.empty())
        request.tail = {};
}

} // namespace halocline
