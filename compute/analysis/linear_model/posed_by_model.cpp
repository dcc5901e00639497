#include "compute/analysis/linear_model/posed_test.h"
#include "compute/analysis/linear_model/sample_model.h"
#include "compute/statistics/hypothesis.h"

#include <algorithm>

namespace halocline {
namespace {

Hypothesis contrastOfOneColumn(const DesignMatrix& matrix, const ModelTerm& term)
{
    Hypothesis hypothesis = hypothesisOfTerm(matrix, term);
    hypothesis.isSigned = true;
    return hypothesis;
}

/// With nothing else said, the test is of the only term: an F of groups, and a t of a slope or the mean.
Hypothesis hypothesisOf(const DesignMatrix& matrix, const Request& request)
{
    if (!request.contrast.empty())
        return parseContrast(matrix, request.contrast);
    if (!request.test.empty())
        return parseTest(matrix, request.test);
    if (request.model.isGiven() && request.model->terms.empty())
        return contrastOfOneColumn(matrix, {});
    if (request.model->terms.size() > 1) {
        Names terms;
        for (const ModelTerm& term : request.model->terms)
            terms.push_back(request.model->nameOf(term));
        throw UsageError("Say what to test, with --test or --contrast. The model's terms are: {}.", listed(terms));
    }
    return (matrix.predictors[0].isFactor() ? hypothesisOfTerm : contrastOfOneColumn)(matrix, {0});
}

void checkGroups(const Predictor& factor, const SampleTables& tables, Result& remarks)
{
    if (factor.labels.size() < 2)
        throw Error("Column '{}' of {} has one group only ({}), and a comparison needs two.", factor.name,
                    tables.main().table.name, factor.summary());
    remarks.notes.push_back(fmt::format("Group sizes of '{}': {}.", factor.name, factor.summary()));
    if (const Index least = std::ranges::min(factor.sizes()); least < smallGroup)
        addOnce(
            remarks.warnings,
            fmt::format("A group has only {} sample(s). With groups so small, p values can be far too low.", least));
}

/// The plot of a voxel has a group for each combination of the tested factors, and the first tested slope.
void chooseGroupsAndSlope(const DesignMatrix& matrix, const ModelTerm& involved, ModelReport& report)
{
    std::map<std::vector<int>, std::vector<int>> cells;
    Names factorNames;
    std::vector<const Predictor*> factors;
    for (const int place : involved) {
        const Predictor& predictor = matrix.predictors[place];
        if (predictor.isFactor())
            factorNames.push_back(factors.emplace_back(&predictor)->name);
        else if (report.slope.empty())
            std::tie(report.slopeName, report.slope) = std::pair(predictor.name, predictor.numbers);
    }
    for (const int sample : firstIndices(report.samples.size())) {
        std::vector<int> levels;
        for (const Predictor* factor : factors)
            levels.push_back(factor->groupOf[sample]);
        cells[levels].push_back(sample);
    }
    report.groupsName = join(factorNames);
    report.groupOf.resize(report.samples.size());
    for (const auto& [levels, members] : cells) {
        Names labels;
        for (const int level : levels)
            labels.push_back(factors[labels.size()]->labels[level]);
        for (const int sample : members)
            report.groupOf[sample] = static_cast<int>(report.groupLabels.size());
        report.groupLabels.push_back(join(labels));
    }
}

ModelReport reportOf(const SampleModel& model, const Hypothesis& hypothesis)
{
    const DesignMatrix& matrix = model.matrix;
    ModelReport report{.samples = model.samples, .columnNames = matrix.names, .columns = matrix.columns};
    for (std::size_t column = 0; column < matrix.columns.size(); ++column) {
        const bool isShown = std::ranges::includes(hypothesis.involved, matrix.termOf[column]);
        (isShown ? report.shown : report.takenOff).push_back(matrix.columns[column]);
        if (!isShown)
            addOnce(report.adjustedFor, matrix.formula.nameOf(matrix.termOf[column]));
    }
    chooseGroupsAndSlope(matrix, hypothesis.involved, report);
    return report;
}

std::string whyNotEstimable(const Hypothesis& hypothesis, const ModelReport& report, const Request& request)
{
    const std::string what
        = fmt::format("The {} '{}' cannot be estimated", hypothesis.isSigned ? "contrast" : "term", hypothesis.name);
    if (!request.within.empty())
        return fmt::format("{0}, if it does not vary inside subjects: their means then take it in. To test it between "
                           "subjects, give --blocks {1} --whole-blocks --permutations in place of --within {1}.",
                           what, request.within);
    if (!request.model.isGiven() && !report.adjustedFor.empty())
        return fmt::format("{}. The design is rank-deficient: the covariates ({}) already tell groups of '{}' apart.",
                           what, join(report.adjustedFor), report.groupsName + report.slopeName);
    return fmt::format(
        "{}: it is constant, it follows from the other terms, or some combination of levels has no sample.", what);
}

std::string methodOf(const Hypothesis& hypothesis, const ModelReport& report)
{
    const bool isByGroups = !hypothesis.isSigned && !hypothesis.involved.empty();
    const std::string what = hypothesis.name == "mean" ? "its mean against 0" : hypothesis.name;
    return (isByGroups ? " by " : ": ") + what
           + (report.adjustedFor.empty() ? "" : ", allowing for " + join(report.adjustedFor));
}

} // namespace

PosedTest posedByModel(const SampleTables& tables, const Request& request, Result& remarks)
{
    const Shape groupings = tables.groupings();
    const auto grouping = groupings.empty() ? std::nullopt : std::optional(tables.grouping(groupings[0]));
    if (grouping && grouping->looksMeasured())
        remarks.warnings.push_back(
            fmt::format("Column '{}' looks like a score, and each of its {} values is taken as a "
                        "group. To test it as a slope, give --model \"{}\".",
                        grouping->name, grouping->labels.size(), quotedColumn(grouping->name)));
    const SampleModel model = sampleModelOf(tables, request, grouping, remarks);
    const DesignMatrix& matrix = model.matrix;
    const Hypothesis hypothesis = hypothesisOf(matrix, request);
    for (const int place : hypothesis.involved)
        if (matrix.predictors[place].isFactor())
            checkGroups(matrix.predictors[place], tables, remarks);

    PosedTest posed{reportOf(model, hypothesis), hypothesis.weights, hypothesis.isSigned};
    posed.hasOneFactor = hypothesis.involved.size() == 1 && posed.report.slope.empty();
    const auto holdsFactor = [&](const ModelTerm& term) { return std::ranges::includes(term, hypothesis.involved); };
    posed.isOneWay
        = posed.hasOneFactor && !posed.isSigned && std::ranges::count_if(matrix.formula.terms, holdsFactor) == 1;
    posed.method = methodOf(hypothesis, posed.report);
    posed.ifNotEstimable = whyNotEstimable(hypothesis, posed.report, request);
    // The subjects' means would count as known, and not as a sample of people.
    if (!request.within.empty() && hypothesis.weights[0][0] != 0)
        throw Error("{}", posed.ifNotEstimable);
    return posed;
}

} // namespace halocline
