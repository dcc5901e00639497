#include "compute/analysis/linear_model/sample_model.h"

#include "compute/statistics/model_basis.h"

#include <algorithm>
#include <set>

namespace halocline {
namespace {

const std::string& blockColumnOf(const Request& request)
{
    return request.within.empty() ? request.blocks : request.within;
}

ModelFormula formulaOf(const Request& request, const std::optional<Predictor>& grouping)
{
    ModelFormula formula = *request.model;
    if (grouping)
        formula.add({grouping->name, grouping->isFactor()});
    for (const ModelFormula::Column& covariate : covariatesOf(request))
        formula.add(covariate);
    if (!request.within.empty() || formula.find(request.blocks) >= 0)
        formula.add({blockColumnOf(request), true});
    return formula;
}

std::vector<int> completeSamples(const SampleTables& tables, const std::vector<Predictor>& predictors, Result& remarks)
{
    std::vector<int> samples;
    Names omitted;
    for (int sample = 0; sample < tables.count(); ++sample) {
        if (std::ranges::all_of(predictors, [&](const Predictor& predictor) { return predictor.has(sample); }))
            samples.push_back(sample);
        else
            omitted.push_back(tables.nameOf(sample));
    }
    for (const Predictor& predictor : samples.empty() ? predictors : std::vector<Predictor>())
        if (predictor.isFactor() && predictor.labels.empty())
            throw Error("Column '{}' has no group: all of its cells are missing.", predictor.name);
    if (samples.empty())
        throw Error("No sample has a value in every column of the model.");
    if (!omitted.empty())
        remarks.warnings.push_back(fmt::format("Left out for a missing label or covariate: {}.", listed(omitted)));
    return samples;
}

void warnOfCodes(const SampleTables& tables, const Request& request, const Predictor& predictor, Result& remarks)
{
    const bool isCount
        = request.additive && (contains(request.columns, predictor.name) || tables.isGenotype(predictor.name));
    if (!predictor.isFactor() && !isCount && predictor.looksCoded())
        remarks.warnings.push_back(fmt::format("{0} holds whole numbers that look like codes, and is taken as a slope. "
                                               "If they name subjects, sites or groups, write factor({1}).",
                                               predictor.name, quotedColumn(predictor.name)));
}

/// Files that were told apart by a second column come several to a subject.
void warnOfRepeats(const SampleTables& tables, const Request& request, const ModelFormula& formula, Result& remarks)
{
    const JoinedTable& joined = tables.main();
    if (joined.idColumns.size() < 2 || !blockColumnOf(request).empty())
        return;
    const std::string& subjects = joined.table.headings[joined.idColumns[0]];
    const Names cells = joined.column(joined.idColumns[0]);
    if (mayNameIds(subjects) && formula.find(subjects) < 0
        && std::set(cells.begin(), cells.end()).size() < cells.size())
        remarks.warnings.push_back(fmt::format("Some samples share their {0}, and all are taken as independent. For "
                                               "repeated measures, give --within {0}.",
                                               subjects));
}

/// A subject's mean takes in whatever is constant for that subject, such as sex, which is no fault.
void checkRank(const SampleModel& model, const Request& request, std::size_t firstCovariate, Result& remarks)
{
    const DesignMatrix& matrix = model.matrix;
    const bool isStrict = !request.model.isGiven();
    Vectors columns;
    Names termNames;
    for (std::size_t column = 0; column < matrix.columns.size(); ++column) {
        const ModelTerm& term = matrix.termOf[column];
        if (term.empty() || (term[0] != model.subjects && std::cmp_greater_equal(term[0], firstCovariate))) {
            columns.push_back(matrix.columns[column]);
            termNames.push_back(matrix.formula.nameOf(term));
        }
    }
    std::vector<std::size_t> dependent;
    extension({}, columns, &dependent);
    if (!dependent.empty() && isStrict)
        throw Error(
            "The design is rank-deficient: covariate '{}' is constant, or follows from the covariates before it.",
            termNames[dependent[0]]);
    for (const std::size_t column : dependent)
        addOnce(remarks.warnings,
                fmt::format("The term {} is constant, or follows at least in part from those before it.",
                            termNames[column]));
}

} // namespace

SampleModel sampleModelOf(const SampleTables& tables, const Request& request, std::optional<Predictor> grouping,
                          Result& remarks)
{
    ModelFormula formula = formulaOf(request, grouping);
    const std::size_t firstCovariate = grouping ? 1 : 0;
    std::vector<Predictor> predictors;
    if (grouping)
        predictors.push_back(std::move(*grouping));
    for (const ModelFormula::Column& column : std::span(formula.columns).subspan(firstCovariate))
        predictors.push_back(tables.predictor(column, remarks.warnings));
    std::vector<int> samples = completeSamples(tables, predictors, remarks);
    Names descriptions;
    for (Predictor& predictor : predictors) {
        predictor = predictor.at(samples);
        descriptions.push_back(predictor.description());
        warnOfCodes(tables, request, predictor, remarks);
    }
    if (predictors.size() > firstCovariate || request.additive)
        remarks.notes.push_back(fmt::format("In the model {}: {}.", formula.text(), join(descriptions, "; ")));
    warnOfRepeats(tables, request, formula, remarks);
    const int subjects = formula.find(blockColumnOf(request));
    const Index count = std::ssize(samples);
    SampleModel model{std::move(samples), {std::move(formula), std::move(predictors), count}, subjects};
    checkRank(model, request, firstCovariate, remarks);
    return model;
}

Exchangeability exchangeabilityOf(const SampleTables& tables, const Request& request, std::span<const int> samples)
{
    Exchangeability scheme{.blockOf = std::vector<int>(samples.size()), .wholeBlocks = request.wholeBlocks};
    if (blockColumnOf(request).empty())
        return scheme;
    Names unused;
    scheme.blockOf = tables.predictor({blockColumnOf(request), true}, unused).at(samples).groupOf;
    if (const auto lacking = std::ranges::find(scheme.blockOf, -1); lacking != scheme.blockOf.end())
        throw Error("{} has no block in column '{}'.", tables.nameOf(samples[lacking - scheme.blockOf.begin()]),
                    blockColumnOf(request));
    return scheme;
}

void requireEqualBlocks(const Exchangeability& scheme, const Request& request)
{
    const Grouping blocks{"", Names(std::ranges::max(scheme.blockOf) + 1), scheme.blockOf};
    const auto [least, most] = std::ranges::minmax(blocks.sizes());
    if (scheme.wholeBlocks && !scheme.flipsSigns && least != most)
        throw Error("Whole blocks can trade places only if they are of one size, and those of '{}' have {} to {} "
                    "samples. --flip-signs takes blocks of any size.",
                    request.blocks, least, most);
}

} // namespace halocline
