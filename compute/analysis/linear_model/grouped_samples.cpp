#include "compute/analysis/linear_model/grouped_samples.h"

#include "compute/analysis/study.h"

#include <algorithm>

namespace halocline {
namespace {

/// Without --groups, the fields that run along the samples serve as the columns.
SampleTable tableOfFields(const Dataset& dataset, const Dimension& samples)
{
    SampleTable table{.name = dataset.name, .lines = indicesIn({1, samples.size + 1})};
    std::vector<const Variable*> fields;
    for (const Variable& field : dataset.variables)
        if (field.dims.size() == 1 && field.dims[0].key() == samples.key()
            && field.dims[0].interiorSize() == samples.size)
            table.headings.push_back(fields.emplace_back(&field)->name);
    if (fields.empty() || dataset.variables.size() == 1)
        throw UsageError(
            "Name a table of groups with --groups: CSV or TSV with a row for each of the {} samples, or PLINK.",
            samples.size);
    table.column = [fields](Index column) {
        const Dimension& dim = fields[column]->dims[0];
        Names cells;
        for (const double value : fields[column]->source->readDoubles({{dim.halo.low, dim.size - dim.halo.high}}))
            cells.push_back(fmt::format("{}", value));
        return cells;
    };
    return table;
}

Names splitAll(const Names& lists)
{
    Names names;
    for (const std::string& list : lists)
        std::ranges::copy(split(list, ","), std::back_inserter(names));
    return names;
}

} // namespace

GroupedSamples::GroupedSamples(const Dataset& dataset, const Request& request, const Grid& grid,
                               const Selection& selection)
{
    const Dimension& dim = sampleAxisOf(dataset, request, grid);

    m_taken = selection.on(dim);
    m_samples = {dim.size, dim.key() == "sample" ? dataset.sampleFiles : Names(), dim.key(), dim.nodes};

    m_table = joined(request.groups.empty() ? tableOfFields(dataset, dim) : readSampleTable(request.groups, dim.size),
                     request);
    if (request.groups.empty())
        m_table.note = "The groups come from the file itself.";
    chooseColumns(request);

    const JoinedTable other = request.covariateTable.empty()
                                  ? JoinedTable()
                                  : joined(readSampleTable(request.covariateTable, dim.size), request);
    const JoinedTable& details = request.covariateTable.empty() ? m_table : other;
    m_table.note += other.note.empty() ? "" : " For the covariates: " + other.note;
    std::ranges::copy(other.warnings, std::back_inserter(m_table.warnings));
    for (const std::string& name : splitAll(request.covariates))
        m_covariates.add(name, details.column(details.table.find(name)));
    m_blocks = request.blocks.empty()
                   ? std::vector<int>(count())
                   : Grouping::of(request.blocks, details.column(details.table.find(request.blocks))).groupOf;
    if (const auto lacking = std::ranges::find(m_blocks, -1); lacking != m_blocks.end())
        throw Error("{} has no block in column '{}'.", m_samples.nameOf(m_taken.at(lacking - m_blocks.begin())),
                    request.blocks);
}

JoinedTable GroupedSamples::joined(SampleTable table, const Request& request) const
{
    Names dataColumns = splitAll(request.covariates);
    dataColumns.insert(dataColumns.end(), request.columns.begin(), request.columns.end());
    JoinedTable result = joinTable(std::move(table), m_samples, dataColumns);
    const Shape rows = std::exchange(result.rowOf, {});
    for (const Index sample : m_taken.members())
        result.rowOf.push_back(rows[sample]);
    return result;
}

void GroupedSamples::chooseColumns(const Request& request)
{
    const SampleTable& table = m_table.table;
    Names others = request.covariateTable.empty() ? splitAll(request.covariates) : Names();
    others.push_back(request.blocks);
    std::vector<Index> free;
    for (Index column = std::max<Index>(table.firstGenotype, 0); column < std::ssize(table.headings); ++column) {
        const std::string& heading = table.headings[column];
        if (table.headings.size() == 1
            || (column != m_table.idColumn && !heading.empty() && !namesIds(heading)
                && std::ranges::count(others, lowerCase(heading), lowerCase) == 0))
            free.push_back(column);
    }
    for (const std::string& name : request.columns) {
        if (name.ends_with('*'))
            std::ranges::copy_if(free, std::back_inserter(m_columns), [&](Index column) {
                return table.headings[column].starts_with(name.substr(0, name.size() - 1));
            });
        else
            m_columns.push_back(table.find(name));
    }
    if (request.columns.empty() && (free.size() == 1 || table.firstGenotype >= 0))
        m_columns = free;
    if (m_columns.empty())
        throw UsageError("Say with --column which column of {} holds the groups. Its columns are: {}.", table.name,
                         listed(table.headings));
}

bool GroupedSamples::isComplete(Index sample) const
{
    return std::ranges::none_of(m_covariates.columns,
                                [&](const std::vector<double>& column) { return std::isnan(column[sample]); });
}

Grouping GroupedSamples::grouping(Index index) const
{
    Names cells = m_table.column(m_columns[index]);
    for (Index sample = 0; sample < count(); ++sample)
        if (!isComplete(sample))
            cells[sample].clear();
    return Grouping::of(groupingName(index), cells);
}

void GroupedSamples::requireIndependentCovariates(const Model& model) const
{
    if (!model.dependentCovariates.empty())
        throw Error(
            "The design is rank-deficient: covariate '{}' is constant, or follows from the covariates before it.",
            m_covariates.names[model.dependentCovariates[0]]);
}

void GroupedSamples::requireTestable(const Grouping& grouping) const
{
    const Model model(grouping.groupOf, m_covariates.columns);
    if (model.groups < 2)
        throw Error("Column '{}' of {} has {} ({}), and a comparison needs two.", grouping.name, m_table.table.name,
                    model.groups == 0 ? "no group" : "one group only", grouping.summary());
    requireIndependentCovariates(model);
    if (std::ssize(model.contrasts) < model.groups - 1)
        throw Error("The design is rank-deficient: the covariates ({}) already tell groups of '{}' apart.",
                    join(m_covariates.names), grouping.name);
    if (model.residualFreedom < 1)
        throw Error("Column '{}' has {} groups, which with {} covariates leave no degree of freedom among {} samples.",
                    grouping.name, model.groups, model.nuisance.size(), std::ranges::count(model.used, true));
}

std::string GroupedSamples::sizes() const
{
    return groupings() == 1 ? fmt::format("Group sizes of '{}': {}.", groupingName(0), grouping(0).summary())
                            : fmt::format("{} groupings of {} samples.", groupings(), count());
}

void GroupedSamples::describe(Result& result) const
{
    result.notes.push_back(m_table.note);
    std::ranges::copy(m_table.warnings, std::back_inserter(result.warnings));
    const Grouping only = groupings() == 1 ? grouping(0) : Grouping();
    Names omitted;
    for (Index sample = 0; sample < count(); ++sample)
        if (groupings() == 1 ? only.groupOf[sample] < 0 : !isComplete(sample))
            omitted.push_back(m_samples.nameOf(m_taken.at(sample)));
    if (!omitted.empty())
        result.warnings.push_back(fmt::format("Left out for a missing label or covariate: {}.", listed(omitted)));
    result.notes.push_back(sizes());
    if (!only.labels.empty() && std::ranges::min(only.sizes()) < smallGroup)
        result.warnings.push_back(
            fmt::format("A group has only {} sample(s). With groups so small, p values can be far too low.",
                        std::ranges::min(only.sizes())));
    result.report.groups = {axis(), only.labels, only.groupOf};
}

} // namespace halocline
