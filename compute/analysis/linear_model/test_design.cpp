#include "compute/analysis/linear_model/test_design.h"

#include "compute/analysis/linear_model/posed_test.h"

#include <algorithm>

namespace halocline {
namespace {

/// Samples with the same row of the design are of one kind.
std::vector<int> kindsOf(const Vectors& columns)
{
    std::map<std::vector<double>, int> kinds;
    std::vector<int> kindOf;
    for (std::size_t sample = 0; sample < columns[0].size(); ++sample) {
        std::vector<double> row;
        for (const std::vector<double>& column : columns)
            row.push_back(column[sample]);
        kindOf.push_back(kinds.emplace(row, kinds.size()).first->second);
    }
    return kindOf;
}

/// The places of the model's samples, sorted by the tested factor. Seeds give their shuffles in this order.
std::vector<int> testingOrder(const PosedTest& posed)
{
    std::vector<int> order = firstIndices(posed.report.samples.size());
    if (posed.hasOneFactor)
        std::ranges::stable_sort(order, {}, [&](int place) { return posed.report.groupOf[place]; });
    return order;
}

std::vector<int> groupStartsOf(const PosedTest& posed)
{
    if (!posed.isOneWay)
        return {0, static_cast<int>(posed.report.samples.size())};
    std::vector<int> starts{0};
    for (const Index size : Grouping{"", posed.report.groupLabels, posed.report.groupOf}.sizes())
        starts.push_back(starts.back() + static_cast<int>(size));
    return starts;
}

void requireTestable(const TestDesign& design, const PosedTest& posed, const Request& request)
{
    if (!design.basis.isEstimable)
        throw Error("{}", posed.ifNotEstimable);
    if (design.basis.df2() < 1)
        throw Error("The model has {} parameters, which leave no degree of freedom among {} samples.{}",
                    design.basis.rows.size(), design.samples.size(),
                    request.model.isGiven() || !posed.isOneWay ? ""
                                                               : " To test a score as a slope, give it in --model.");
    if (request.welch && (!design.isOneWay() || design.basis.nuisance > 1))
        throw UsageError(
            "Welch's F is of one factor, with no contrast and no other term. Leave out --welch, or those.");
    if (*request.tail != Tail::Both && !design.isSigned)
        throw UsageError("--tail {} needs --contrast, since an F has no sign.", request.tail.text());
    if (design.leastSamples > std::ssize(design.samples))
        throw UsageError("--min-samples {} is more than the {} samples that there are.", request.minSamples.text(),
                         design.samples.size());
}

/// Shuffles leave a mean as it is, and need equal variances.
void chooseRearrangements(TestDesign& design, const Request& request)
{
    Exchangeability& scheme = design.scheme;
    scheme.flipsSigns = request.flipSigns || request.welch || !design.basis.meanIsNuisance;
    scheme.wholeBlocks = scheme.wholeBlocks || (scheme.flipsSigns && !request.within.empty());
    requireEqualBlocks(scheme, request);
}

void warnOfBlocks(const TestDesign& design, const Partition& partition, const Request& request, Names& warnings)
{
    const Exchangeability& scheme = design.scheme;
    const auto isConstant
        = [&](const std::vector<double>& column) { return isConstantInBlocks(column, scheme.blockOf); };
    if (request.blocks.empty())
        return;
    if (scheme.wholeBlocks)
        warnings.emplace_back("p and q take the samples of a block as independent. Only the p values from the "
                              "permutations allow for the blocks.");
    else if (scheme.flipsSigns)
        warnings.emplace_back("This test flips signs, and flips each sample alone. If the samples of a block depend on "
                              "each other, give --whole-blocks.");
    else if (std::ranges::all_of(partition.tested, isConstant))
        warnings.push_back(fmt::format("What is tested is constant inside each block of '{}', so shuffles there leave "
                                       "one labelling, and cannot test it. Give --whole-blocks.",
                                       request.blocks));
}

} // namespace

Index TestDesign::fixedRows() const
{
    if (scheme.flipsSigns)
        return 0;
    return scheme.wholeBlocks ? 1 : basis.constantInBlocks;
}

TestDesign testDesignOf(const SampleTables& tables, const Request& request, const std::string& quantity, Result& result)
{
    PosedTest posed
        = request.design.empty() ? posedByModel(tables, request, result) : posedByFsl(tables, request, result);
    const std::vector<int> order = testingOrder(posed);
    const Vectors columns = atSamples(posed.report.columns, order);
    const Partition partition(columns, posed.weights);
    TestDesign design{.samples = picked(posed.report.samples, order),
                      .groupStarts = groupStartsOf(posed),
                      .leastSamples = request.minSamples->of(std::ssize(order)),
                      .welch = request.welch,
                      .isSigned = posed.isSigned,
                      .tail = *request.tail};
    design.scheme = exchangeabilityOf(tables, request, design.samples);
    design.scheme.kindOf = kindsOf(columns);
    design.basis = ModelBasis(partition, design.scheme.blockOf);
    requireTestable(design, posed, request);
    chooseRearrangements(design, request);
    warnOfBlocks(design, partition, request, result.warnings);

    const std::string kind = request.welch ? "Welch's F" : posed.isSigned ? "contrast" : "F";
    result.report.method = fmt::format("{} of {}{}", kind, quantity, posed.method);
    if (design.tail != Tail::Both)
        result.report.method += fmt::format(", {} than 0", lowerCase(request.tail.text()));
    posed.report.axis = tables.axis();
    posed.report.selected = tables.count();
    for (const int sample : posed.report.samples)
        posed.report.sampleNames.push_back(tables.nameOf(sample));
    result.report.model = std::move(posed.report);
    return design;
}

} // namespace halocline
