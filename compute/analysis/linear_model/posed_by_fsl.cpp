#include "compute/analysis/linear_model/posed_test.h"
#include "compute/core/files.h"
#include "compute/io/tables/fsl_design.h"
#include "compute/statistics/model_basis.h"

#include <algorithm>

namespace halocline {
namespace {

int contrastNamed(const FslMatrix& contrasts, const std::string& text, const std::string& file)
{
    const Names& names = contrasts.rowNames;
    if (const auto number = parseInteger(text); number >= 1 && number <= std::ssize(names))
        return static_cast<int>(*number - 1);
    const auto found = std::ranges::find(names, lowerCase(text), lowerCase);
    if (found == names.end())
        throw UsageError("{} has no contrast '{}'. Give a number from 1 to {}, or one of: {}.", file, text,
                         names.size(), listed(names));
    return static_cast<int>(found - names.begin());
}

std::vector<int> chosenContrasts(const FslMatrix& contrasts, const Request& request, Result& remarks)
{
    if (request.test == "all")
        return firstIndices(contrasts.rows.size());
    if (request.test.empty() && request.contrast.empty() && contrasts.rows.size() > 1)
        remarks.warnings.push_back(fmt::format("{} has {} contrasts ({}), and this is the first. --contrast chooses "
                                               "another, and --test all gives their F.",
                                               request.contrasts, contrasts.rows.size(), listed(contrasts.rowNames)));
    const Names texts
        = request.test.empty() ? Names{request.contrast.empty() ? "1" : request.contrast} : split(request.test, ",");
    std::vector<int> chosen;
    for (const std::string& text : texts) {
        chosen.push_back(contrastNamed(contrasts, text, request.contrasts));
        if (std::ranges::all_of(contrasts.rows[chosen.back()], std::logical_not()))
            throw Error("Contrast {} of {} is all zeros.", text, request.contrasts);
    }
    return chosen;
}

/// The plot of a voxel is against the first tested combination of the columns.
void choosePlot(PosedTest& posed, Result& remarks)
{
    ModelReport& report = posed.report;
    const Partition partition(report.columns, posed.weights);
    if (partition.tested.empty())
        throw Error("Every contrast is all zeros.");
    const ModelBasis basis(partition);
    const Index kept = basis.meanIsNuisance ? 1 : 0;
    report.shown = partition.tested;
    report.shown.insert(report.shown.end(), basis.rows.begin(), basis.rows.begin() + kept);
    report.takenOff.assign(basis.rows.begin() + kept, basis.rows.begin() + basis.nuisance);
    report.adjustedFor = report.takenOff.empty() ? Names() : Names{"the rest of the design"};
    report.groupLabels = {""};
    report.groupOf.resize(report.samples.size());
    if (!isConstantInBlocks(partition.tested[0], report.groupOf))
        std::tie(report.slopeName, report.slope) = std::pair("tested regressor", partition.tested[0]);
    if (!extension(report.columns, {std::vector<double>(report.samples.size(), 1)}).empty())
        remarks.warnings.emplace_back("The design has no mean, so the data are taken to vary about 0. If they do not, "
                                      "add a column of ones.");
}

} // namespace

PosedTest posedByFsl(const SampleTables& tables, const Request& request, Result& remarks)
{
    const FslMatrix design = FslMatrix::parse(readFile(request.design), request.design);
    const FslMatrix contrasts = FslMatrix::parse(readFile(request.contrasts), request.contrasts);
    const std::size_t width = design.rows[0].size();
    if (std::ssize(design.rows) != tables.count())
        throw Error("{} has {} rows, and there are {} samples.", request.design, design.rows.size(), tables.count());
    if (contrasts.rows[0].size() != width)
        throw Error("{} has {} columns, and {} has {}.", request.contrasts, contrasts.rows[0].size(), request.design,
                    width);
    const std::vector<int> chosen = chosenContrasts(contrasts, request, remarks);
    const std::string names = join(picked(contrasts.rowNames, chosen));
    PosedTest posed{.report = {.samples = firstIndices(design.rows.size()), .columns = Vectors(width)},
                    .weights = picked(contrasts.rows, chosen),
                    .isSigned = request.test.empty(),
                    .method = fmt::format(": {} of the design", names)};
    for (std::size_t column = 0; column < width; ++column) {
        posed.report.columnNames.push_back(fmt::format("EV{}", column + 1));
        for (const std::vector<double>& row : design.rows)
            posed.report.columns[column].push_back(row[column]);
    }
    posed.ifNotEstimable = fmt::format("The contrast '{}' of {} cannot be estimated: the columns of {} depend on each "
                                       "other, and leave its value open.",
                                       names, request.contrasts, request.design);
    remarks.notes.push_back(
        fmt::format("The rows of {} follow the samples in order: the first is {}.", request.design, tables.nameOf(0)));
    choosePlot(posed, remarks);
    return posed;
}

} // namespace halocline
