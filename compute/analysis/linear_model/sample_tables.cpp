#include "compute/analysis/linear_model/sample_tables.h"

#include "compute/io/tables/plink.h"
#include "compute/statistics/cells.h"

#include <algorithm>

namespace halocline {
namespace {

struct OwnColumn {
    std::string name;
    std::function<Names()> read;
};

std::vector<OwnColumn> fieldsAlong(const Dataset& dataset, const Dimension& samples)
{
    std::vector<OwnColumn> columns;
    for (const Variable& field : dataset.variables) {
        if (dataset.variables.size() == 1 || field.dims.size() != 1 || field.dims[0].key() != samples.key()
            || field.dims[0].interiorSize() != samples.size)
            continue;
        const Range interior{field.dims[0].halo.low, field.dims[0].size - field.dims[0].halo.high};
        columns.emplace_back(field.name, [interior, source = field.source] {
            Names cells;
            for (const double value : source->readDoubles({interior}))
                cells.push_back(fmt::format("{}", value));
            return cells;
        });
    }
    return columns;
}

std::vector<OwnColumn> textsAlong(const Dataset& dataset, const Dimension& samples)
{
    std::vector<OwnColumn> columns;
    for (const LabelledTexts& texts : dataset.texts) {
        if (texts.dimension != samples.name)
            continue;
        columns.emplace_back(texts.path.substr(texts.path.rfind('/') + 1), [texts, count = samples.size] {
            Names cells = texts.read();
            if (std::ssize(cells) != count)
                throw Error("{} has {} texts, and there are {} samples.", texts.path, cells.size(), count);
            std::ranges::transform(cells, cells.begin(), composed);
            return cells;
        });
    }
    return columns;
}

/// Without --groups, the fields and the texts that run along the samples serve as the columns.
JoinedTable tableOfOwn(const std::string& name, const std::vector<OwnColumn>& columns, const Indices& taken, Index rows)
{
    SampleTable table{.name = name, .lines = indicesIn({1, rows + 1})};
    for (const OwnColumn& column : columns)
        table.headings.push_back(column.name);
    table.column = [columns](Index column) { return columns[column].read(); };
    return {.table = std::move(table), .rowOf = taken.members()};
}

Names namesOfColumns(const std::vector<ModelFormula::Column>& columns)
{
    Names names;
    for (const ModelFormula::Column& column : columns)
        names.push_back(column.name);
    return names;
}

Predictor alleleCounts(std::string name, const Names& cells)
{
    Predictor counts{{std::move(name)}};
    for (const std::string& cell : cells) {
        counts.numbers.push_back(numberIn(alleleCountIn(cell)).value_or(gap));
        if (std::isnan(counts.numbers.back()) && !isMissing(cell))
            throw Error("--additive takes counts or dosages, and column '{}' has '{}'.", counts.name, cell);
    }
    return counts;
}

Predictor genotypeGroups(std::string name, const Names& cells)
{
    const auto isDosage = [](const std::string& cell) { return std::fmod(numberIn(cell).value_or(0), 1) != 0; };
    if (const auto dosage = std::ranges::find_if(cells, isDosage); dosage != cells.end())
        throw UsageError("SNP {} has dosages, such as {}, which are no groups. Give --additive.", name, *dosage);
    return Predictor::factor(std::move(name), cells);
}

} // namespace

SampleTables::SampleTables(const Dataset& dataset, const Request& request, const Grid& grid, const Selection& selection)
    : m_request(request)
{
    const Dimension& dim = sampleAxisOf(dataset, request, grid);
    m_taken = selection.on(dim);
    m_samples = {dim.size, dim.key() == "sample" ? dataset.sampleFiles : Names(), dim.key(), dim.nodes, dim.labels};
    if (request.groups.empty()) {
        std::vector<OwnColumn> columns = fieldsAlong(dataset, dim);
        m_firstText = std::ssize(columns);
        std::ranges::copy(textsAlong(dataset, dim), std::back_inserter(columns));
        m_main = tableOfOwn(dataset.name, columns, m_taken, dim.size);
    } else {
        m_main = joined(readSampleTable(request.groups, dim.size));
    }
    if (!request.covariateTable.empty())
        m_second = joined(readSampleTable(request.covariateTable, dim.size));
}

JoinedTable SampleTables::joined(SampleTable table) const
{
    Names dataColumns = m_request.columns;
    std::ranges::copy(namesOfColumns(covariatesOf(m_request)), std::back_inserter(dataColumns));
    std::ranges::copy(namesOfColumns(m_request.model->columns), std::back_inserter(dataColumns));
    JoinedTable result = joinTable(std::move(table), m_samples, dataColumns);
    const Shape rows = std::exchange(result.rowOf, {});
    for (const Index sample : m_taken.members())
        result.rowOf.push_back(rows[sample]);
    return result;
}

/// Those that neither name the samples nor have another use.
Shape SampleTables::freeColumns() const
{
    const SampleTable& table = m_main.table;
    Names others = m_request.covariateTable.empty() ? namesOfColumns(covariatesOf(m_request)) : Names();
    others.insert(others.end(), {m_request.blocks, m_request.within, ""});
    const Index idColumn = m_main.idColumns.empty() ? -1 : m_main.idColumns[0];
    Shape free = indicesIn({std::max<Index>(table.firstGenotype, 0), std::ssize(table.headings)});
    std::erase_if(free, [&](Index column) {
        const std::string& heading = table.headings[column];
        const bool isTaken = std::ranges::count(others, lowerCase(heading), lowerCase) > 0;
        return table.headings.size() > 1 && (column == idColumn || namesIds(heading) || isTaken);
    });
    return free;
}

Shape SampleTables::groupings() const
{
    if (m_request.model.isGiven() || !m_request.design.empty() || testsOnlyTheMean(m_request))
        return {};
    const SampleTable& table = holderOf("").table;
    Shape free = freeColumns();
    Shape chosen;
    for (const std::string& name : m_request.columns) {
        const auto fits
            = [&](Index column) { return table.headings[column].starts_with(name.substr(0, name.size() - 1)); };
        if (name.ends_with('*'))
            std::ranges::copy_if(free, std::back_inserter(chosen), fits);
        else
            chosen.push_back(table.find(name));
    }
    // A file's texts are the default only where it has no field of groups.
    if (!free.empty() && free[0] < m_firstText)
        std::erase_if(free, [&](Index column) { return column >= m_firstText; });
    if (m_request.columns.empty() && (free.size() == 1 || table.firstGenotype >= 0))
        chosen = free;
    if (chosen.empty())
        throw UsageError("Say with --column which column of {} holds the groups, or give --model. Its columns are: {}.",
                         table.name, listed(table.headings));
    return chosen;
}

Predictor SampleTables::grouping(Index column) const
{
    const std::string& name = m_main.table.headings[column];
    if (m_request.additive)
        return alleleCounts(name, m_main.column(column));
    return (m_main.table.isGenotype(column) ? genotypeGroups : Predictor::factor)(name, m_main.column(column));
}

const JoinedTable& SampleTables::holderOf(const std::string& name) const
{
    const bool hasSecond = !m_request.covariateTable.empty() && !name.empty();
    if (hasSecond && (m_second.table.placeOf(name) >= 0 || m_main.table.placeOf(name) < 0))
        return m_second;
    if (m_main.table.headings.empty())
        throw UsageError("Name a table of groups with --groups: CSV or TSV with a row for each of the {} samples, or "
                         "PLINK. A test of the mean needs none: give --model 1.",
                         m_samples.count);
    return m_main;
}

bool SampleTables::isGenotype(const std::string& name) const
{
    const SampleTable& table = holderOf(name).table;
    return table.isGenotype(table.placeOf(name));
}

Predictor SampleTables::predictor(const ModelFormula::Column& column, Names& warnings) const
{
    const JoinedTable& holder = holderOf(column.name);
    const Index place = holder.table.find(column.name);
    const std::string& heading = holder.table.headings[place];
    if (holder.table.isGenotype(place))
        return (m_request.additive && !column.isFactor ? alleleCounts : genotypeGroups)(heading, holder.column(place));
    if (column.isFactor)
        return Predictor::factor(heading, holder.column(place));
    return Predictor::of(heading, holder.column(place), warnings);
}

void SampleTables::describe(Result& result) const
{
    const bool usesOwn = m_request.groups.empty() && !m_main.table.headings.empty() && m_request.design.empty()
                         && (!m_request.model->columns.empty() || !groupings().empty());
    Names sentences{usesOwn ? "The groups come from the file itself." : m_main.note,
                    m_second.note.empty() ? "" : "For the covariates: " + m_second.note};
    std::erase(sentences, "");
    if (!sentences.empty())
        result.notes.push_back(join(sentences, " "));
    for (const JoinedTable* table : {&m_main, &m_second})
        std::ranges::copy(table->warnings, std::back_inserter(result.warnings));
}

std::vector<ModelFormula::Column> covariatesOf(const Request& request)
{
    constexpr std::string_view opening = "factor(";
    std::vector<ModelFormula::Column> columns;
    for (const std::string& list : request.covariates) {
        for (const std::string& name : split(list, ",")) {
            const bool isFactor = name.starts_with(opening) && name.ends_with(')');
            columns.push_back(
                {isFactor ? trimmed(name.substr(opening.size(), name.size() - opening.size() - 1)) : name, isFactor});
        }
    }
    return columns;
}

bool testsOnlyTheMean(const Request& request)
{
    return request.columns.empty() && (request.test == "mean" || request.contrast == "mean");
}

} // namespace halocline
