#include "compute/statistics/joining.h"

#include "compute/core/error.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace halocline {
namespace {

/// Without folder and extensions, in lower case. Spreadsheets drop the zeros of 007, so a number counts as its value.
std::string canonical(const std::string& name)
{
    static const Names extensions{".gz", ".nii", ".hdr", ".img", ".npy", ".nc", ".mat", ".h5", ".hdf5", ".jld2"};
    std::filesystem::path stem = std::filesystem::path(lowerCase(name)).filename();
    while (contains(extensions, stem.extension().string()))
        stem = stem.stem();
    const auto number = parseNumber(stem.string());
    return number && std::abs(*number) < 1e15 ? fmt::format("{}", *number) : stem.string();
}

/// The IDs that a sample answers to, the most exact first.
Names idsOf(const Samples& samples, Index sample)
{
    if (samples.files.empty())
        return {canonical(fmt::format("{}", samples.coordinates[sample]))};
    const std::string& file = samples.files[sample];
    const std::string stem = canonical(file);
    Names ids{stem};
    for (const std::string& part : split(lowerCase(file), "/_."))
        if (part.starts_with("sub-"))
            ids.insert(ids.end(), {part, canonical(part.substr(4))});
    for (auto end = stem.rfind('_'); end != std::string::npos && end > 0; end = stem.rfind('_', end - 1))
        ids.push_back(canonical(stem.substr(0, end)));
    ids.push_back(canonical(std::filesystem::path(file).parent_path().string()));
    return ids;
}

/// The row of each sample, or -1.
std::vector<Index> matchRows(const Names& cells, const std::vector<Names>& ids)
{
    std::map<std::string, Index> rows;
    for (Index row = 0; row < std::ssize(cells); ++row)
        if (!cells[row].empty())
            rows.emplace(canonical(cells[row]), row);
    std::vector<Index> rowOf;
    for (const Names& candidates : ids) {
        const auto found = std::ranges::find_if(candidates, [&](const std::string& id) { return rows.contains(id); });
        rowOf.push_back(found == candidates.end() ? -1 : rows.at(*found));
    }
    return rowOf;
}

void chooseIdColumn(JoinedTable& joined, const Samples& samples, const Names& dataColumns)
{
    const SampleTable& table = joined.table;
    std::vector<Names> ids;
    for (Index sample = 0; sample < samples.count && !(samples.files.empty() && samples.coordinates.empty()); ++sample)
        ids.push_back(idsOf(samples, sample));
    std::size_t mostRows = 0;
    for (Index column = 0;
         column < (table.firstGenotype >= 0 ? 2 : std::ssize(table.headings)) && table.headings.size() > 1; ++column) {
        const std::string& heading = table.headings[column];
        if (std::ranges::count(dataColumns, lowerCase(heading), lowerCase) > 0
            || (samples.files.empty() && lowerCase(heading) != lowerCase(samples.axis)))
            continue;
        std::vector<Index> rowOf = matchRows(table.column(column), ids);
        std::set<Index> rows(rowOf.begin(), rowOf.end());
        rows.erase(-1);
        // A few chance matches, such as ages against numbered files, do not make a column one of IDs.
        if (rows.size() >= std::max<std::size_t>(mostRows + (namesIds(heading) ? 0 : 1), 1)
            && (namesIds(heading) || 2 * std::ssize(rows) > samples.count)) {
            mostRows = rows.size();
            joined.idColumn = column;
            joined.rowOf = std::move(rowOf);
        }
    }
}

void checkIds(JoinedTable& joined, const Samples& samples)
{
    const SampleTable& table = joined.table;
    const Names cells = table.column(joined.idColumn);
    std::map<std::string, Index> firstRows;
    std::map<Index, Index> sampleOf;
    Names unmatched;
    Names unused;
    for (Index row = 0; row < table.rows(); ++row)
        if (const auto [first, isNew] = firstRows.emplace(canonical(cells[row]), row); !isNew && !cells[row].empty())
            throw Error("The ID '{}' is on both line {} and line {} of {}.", cells[row], table.lines[first->second],
                        table.lines[row], table.name);
    for (Index sample = 0; sample < samples.count; ++sample) {
        const Index row = joined.rowOf[sample];
        if (row < 0)
            unmatched.push_back(samples.nameOf(sample));
        else if (const auto [first, isNew] = sampleOf.emplace(row, sample); !isNew)
            throw Error("The ID '{}' on line {} of {} matches both {} and {}.", cells[row], table.lines[row],
                        table.name, samples.nameOf(first->second), samples.nameOf(sample));
    }
    for (Index row = 0; row < table.rows(); ++row)
        if (!sampleOf.contains(row))
            unused.push_back(fmt::format("{} (line {})", cells[row], table.lines[row]));
    if (!unmatched.empty())
        throw Error("Column '{}' of {} has no ID for: {}. Its unmatched IDs are: {}.", table.headings[joined.idColumn],
                    table.name, listed(unmatched), listed(unused));
    if (!unused.empty())
        joined.warnings.push_back(
            fmt::format("These rows of {} match no sample, and are not used: {}.", table.name, listed(unused)));
    joined.note = fmt::format("Rows are joined to samples by column '{}'.", table.headings[joined.idColumn]);
}

} // namespace

std::string Samples::nameOf(Index sample) const
{
    return files.empty()
               ? fmt::format("{} {}", axis, coordinates.empty() ? static_cast<double>(sample) : coordinates[sample])
               : files[sample];
}

Names JoinedTable::column(Index index) const
{
    const Names cells = table.column(index);
    Names ordered;
    for (const Index row : rowOf)
        ordered.push_back(cells[row]);
    return ordered;
}

bool namesIds(const std::string& heading)
{
    const std::string name = lowerCase(heading);
    return contains({"id", "iid", "subject", "participant", "sample", "file", "filename", "image", "name"}, name)
           || name.ends_with("_id") || name.ends_with(" id");
}

JoinedTable joinTable(SampleTable table, const Samples& samples, const Names& dataColumns)
{
    JoinedTable joined{std::move(table)};
    chooseIdColumn(joined, samples, dataColumns);
    if (joined.idColumn >= 0) {
        checkIds(joined, samples);
        return joined;
    }
    const auto namesAxis = [&](const std::string& heading) {
        return lowerCase(heading) == lowerCase(samples.axis) && !contains(dataColumns, heading);
    };
    if (samples.files.empty() && joined.table.headings.size() > 1
        && std::ranges::any_of(joined.table.headings, namesAxis))
        throw Error("Column '{}' of {} is named after the axis of the samples, but does not hold its coordinates, of "
                    "which only numbers are read. "
                    "Use those, or put the rows in the order of the samples and remove the column.",
                    samples.axis, joined.table.name);
    if (joined.table.rows() != samples.count)
        throw Error("{} has {} rows under its header, and there are {} samples. No column matches their names, so each "
                    "sample needs one row, in order. "
                    "Write NA for a missing label, since empty lines are skipped.",
                    joined.table.name, joined.table.rows(), samples.count);
    joined.rowOf.resize(samples.count);
    std::iota(joined.rowOf.begin(), joined.rowOf.end(), 0);
    joined.note = fmt::format("Rows are joined to samples by position: line {} is {}.", joined.table.lines[0],
                              samples.nameOf(0));
    if (std::ranges::any_of(joined.table.headings, namesIds))
        joined.warnings.push_back(
            fmt::format("No ID in {} matches a sample's name. Check that its rows are in the order of the samples.",
                        joined.table.name));
    return joined;
}

} // namespace halocline
