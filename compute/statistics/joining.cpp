#include "compute/statistics/joining.h"

#include "compute/core/error.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <set>
#include <span>

namespace halocline {
namespace {

/// Without folder and extensions, in lower case. Spreadsheets drop the zeros of 007, so a number counts as its value.
std::string canonical(const std::string& name)
{
    static const Names extensions{".gz", ".nii", ".hdr", ".img", ".npy", ".nc", ".mat", ".h5", ".hdf5", ".jld2"};
    std::filesystem::path stem = std::filesystem::path(lowerCase(composed(name))).filename();
    while (contains(extensions, stem.extension().string()))
        stem = stem.stem();
    const auto number = parseNumber(stem.string());
    return number && std::abs(*number) < 1e15 ? fmt::format("{}", *number) : stem.string();
}

/// The IDs that a sample answers to, the most exact first.
Names idsOf(const Samples& samples, Index sample)
{
    if (!samples.labels.empty())
        return {canonical(samples.labels[sample])};
    if (samples.files.empty())
        return samples.coordinates.empty() ? Names() : Names{canonical(fmt::format("{}", samples.coordinates[sample]))};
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

/// A way to join: the key of each row, and of each sample. An empty key matches nothing.
struct JoinKeys {
    Shape columns;
    Names ofRow;
    Names ofSample;
    bool isDoubtful = false;

    [[nodiscard]] Index distinct() const
    {
        std::set<std::string> keys(ofSample.begin(), ofSample.end());
        keys.erase("");
        return std::ssize(keys);
    }

    /// Whether each sample has a key of its own, which one row has.
    [[nodiscard]] bool isOneToOne() const
    {
        const std::multiset<std::string> rows(ofRow.begin(), ofRow.end());
        return distinct() == std::ssize(ofSample)
               && std::ranges::all_of(ofSample, [&](const std::string& key) { return rows.count(key) == 1; });
    }

    void append(const JoinKeys& other)
    {
        const auto both = [](const std::string& a, const std::string& b) { return a.empty() ? a : a + "\n" + b; };
        columns.push_back(other.columns[0]);
        std::ranges::transform(ofRow, other.ofRow, ofRow.begin(), both);
        std::ranges::transform(ofSample, other.ofSample, ofSample.begin(), both);
        isDoubtful = isDoubtful || other.isDoubtful;
    }
};

class KeyFinder {
public:
    KeyFinder(const SampleTable& table, const Samples& samples, const Names& dataColumns)
        : m_table(table)
        , m_samples(samples)
        , m_dataColumns(dataColumns)
        , m_candidates(table.headings.size() == 1
                           ? Shape()
                           : indicesIn({0, table.firstGenotype >= 0 ? 2 : std::ssize(table.headings)}))
    {
    }

    /// It has no columns if nothing matches.
    [[nodiscard]] JoinKeys best() const
    {
        JoinKeys whole = byWholeNames();
        if (m_samples.files.empty() || (!whole.columns.empty() && whole.isOneToOne()))
            return whole;
        JoinKeys inside = insidePaths();
        const bool isBetter = inside.distinct() > whole.distinct() || (!inside.columns.empty() && inside.isOneToOne());
        return isBetter ? inside : whole;
    }

private:
    [[nodiscard]] bool holdsData(Index column) const
    {
        return std::ranges::count(m_dataColumns, lowerCase(m_table.headings[column]), lowerCase) > 0;
    }

    [[nodiscard]] JoinKeys keysOfNames(Index column, const std::vector<Names>& ids) const
    {
        JoinKeys keys{{column}, m_table.column(column)};
        std::ranges::transform(keys.ofRow, keys.ofRow.begin(), canonical);
        const std::set<std::string> known(keys.ofRow.begin(), keys.ofRow.end());
        for (const Names& own : ids) {
            const auto found
                = std::ranges::find_if(own, [&](const std::string& id) { return !id.empty() && known.contains(id); });
            keys.ofSample.push_back(found == own.end() ? "" : *found);
        }
        return keys;
    }

    [[nodiscard]] JoinKeys byWholeNames() const
    {
        std::vector<Names> ids;
        for (Index sample = 0; sample < m_samples.count; ++sample)
            ids.push_back(idsOf(m_samples, sample));
        JoinKeys best;
        for (const Index column : m_candidates) {
            const std::string& heading = m_table.headings[column];
            if (holdsData(column) || (m_samples.files.empty() && lowerCase(heading) != lowerCase(m_samples.axis)))
                continue;
            JoinKeys keys = keysOfNames(column, ids);
            // A few chance matches, such as ages against numbered files, do not make a column one of IDs.
            if (namesIds(heading) ? keys.distinct() >= std::max<Index>(best.distinct(), 1)
                                  : keys.distinct() > std::max(best.distinct(), m_samples.count / 2))
                best = std::move(keys);
        }
        return best;
    }

    [[nodiscard]] JoinKeys keysInPaths(Index column) const
    {
        JoinKeys keys{{column}, m_table.column(column)};
        const IdMatch match = findIds(m_table.headings[column], keys.ofRow, m_samples.files);
        for (std::string& cell : keys.ofRow)
            cell = join(wordsOf(cell), " ");
        for (const Names& id : match.ofPath)
            keys.ofSample.push_back(join(id, " "));
        keys.isDoubtful = match.isDoubtful;
        return keys;
    }

    /// Adds the columns, such as a session, that every path holds and that tell more of them apart.
    [[nodiscard]] JoinKeys completed(JoinKeys keys, const std::vector<JoinKeys>& others) const
    {
        for (const JoinKeys& other : others) {
            if (keys.isOneToOne() || contains(other.ofSample, ""))
                continue;
            JoinKeys both = keys;
            both.append(other);
            if (both.distinct() > keys.distinct() || both.isOneToOne())
                keys = std::move(both);
        }
        return keys;
    }

    /// Numbers match file names by chance, so they are IDs only under a heading that says so. Labels that repeat may be
    /// folders of groups, so they are IDs only if they lead to a row for every file.
    [[nodiscard]] bool areIds(const JoinKeys& alone, const JoinKeys& all) const
    {
        const Index column = alone.columns[0];
        const bool isNumeric
            = std::ranges::any_of(alone.ofRow, [](const std::string& id) { return parseNumber(id).has_value(); });
        const bool isShared = alone.distinct() == 1 && (isNumeric || !contains(alone.ofSample, ""));
        if (alone.distinct() == 0 || isShared)
            return false;
        if (mayNameIds(m_table.headings[column]))
            return true;
        const bool isUnique = std::set(alone.ofRow.begin(), alone.ofRow.end()).size() == alone.ofRow.size();
        return !isNumeric && (all.isOneToOne() || (isUnique && !holdsData(column)));
    }

    [[nodiscard]] JoinKeys insidePaths() const
    {
        std::vector<JoinKeys> singles;
        for (const Index column : m_candidates)
            singles.push_back(keysInPaths(column));
        // Where labels and numbers would both do, the labels are the surer.
        std::ranges::stable_sort(singles, {}, &JoinKeys::isDoubtful);
        JoinKeys best;
        Index mostAlone = 0;
        for (const JoinKeys& alone : singles) {
            JoinKeys all = completed(alone, singles);
            if (areIds(alone, all)
                && std::pair(all.distinct(), alone.distinct()) > std::pair(best.distinct(), mostAlone)) {
                best = std::move(all);
                mostAlone = alone.distinct();
            }
        }
        return best;
    }

    const SampleTable& m_table;
    const Samples& m_samples;
    const Names& m_dataColumns;
    Shape m_candidates;
};

/// For messages: the cells of each row in the columns of the IDs.
Names idsAsWritten(const SampleTable& table, const Shape& columns)
{
    Names ids = table.column(columns[0]);
    for (const Index column : std::span(columns).subspan(1))
        std::ranges::transform(ids, table.column(column), ids.begin(),
                               [](const std::string& a, const std::string& b) { return join({a, b}, " "); });
    return ids;
}

void joinByKeys(JoinedTable& joined, const JoinKeys& keys, const Samples& samples)
{
    const SampleTable& table = joined.table;
    const Names ids = idsAsWritten(table, keys.columns);
    Names headings;
    for (const Index column : keys.columns)
        headings.push_back(table.headings[column]);
    const std::string heading = join(headings, "' with '");
    if (keys.isDoubtful)
        throw Error("Column '{}' of {} fits more than one part of the files' names. Add a column of file names.",
                    heading, table.name);
    std::map<std::string, Index> rowOfKey;
    for (Index row = 0; row < table.rows(); ++row)
        if (const auto [first, isNew] = rowOfKey.emplace(keys.ofRow[row], row); !isNew && !keys.ofRow[row].empty())
            throw Error("The ID '{}' is on both line {} and line {} of {}.", ids[row], table.lines[first->second],
                        table.lines[row], table.name);
    rowOfKey.erase("");
    std::map<Index, Index> sampleOf;
    Names unmatched;
    Names unused;
    for (Index sample = 0; sample < samples.count; ++sample) {
        const auto found = rowOfKey.find(keys.ofSample[sample]);
        const Index row = joined.rowOf.emplace_back(found == rowOfKey.end() ? -1 : found->second);
        if (row < 0)
            unmatched.push_back(samples.nameOf(sample));
        else if (const auto [first, isNew] = sampleOf.emplace(row, sample); !isNew)
            throw Error("The ID '{}' on line {} of {} matches both {} and {}.", ids[row], table.lines[row], table.name,
                        samples.nameOf(first->second), samples.nameOf(sample));
    }
    for (Index row = 0; row < table.rows(); ++row)
        if (!sampleOf.contains(row))
            unused.push_back(fmt::format("{} (line {})", ids[row], table.lines[row]));
    if (!unmatched.empty())
        throw Error("Column '{}' of {} has no ID for: {}.{}", heading, table.name, listed(unmatched),
                    unused.empty() ? "" : fmt::format(" Its unmatched IDs are: {}.", listed(unused)));
    if (!unused.empty())
        joined.warnings.push_back(
            fmt::format("These rows of {} match no sample, and are not used: {}.", table.name, listed(unused)));
    joined.idColumns = keys.columns;
    joined.note = fmt::format("Rows are joined to samples by column '{}'.", heading);
}

void joinByPosition(JoinedTable& joined, const Samples& samples, const Names& dataColumns)
{
    const SampleTable& table = joined.table;
    const auto namesAxis = [&](const std::string& heading) {
        return lowerCase(heading) == lowerCase(samples.axis) && !contains(dataColumns, heading);
    };
    if (samples.files.empty() && table.headings.size() > 1 && std::ranges::any_of(table.headings, namesAxis))
        throw Error("Column '{}' of {} is named after the axis of the samples, but does not hold its coordinates. Use "
                    "those, or put the rows in the order of the samples and remove the column.",
                    samples.axis, table.name);
    if (table.rows() != samples.count)
        throw Error("{} has {} rows under its header, and there are {} samples. No column matches their names, so each "
                    "sample needs one row, in order. "
                    "Write NA for a missing label, since empty lines are skipped.",
                    table.name, table.rows(), samples.count);
    joined.rowOf = indicesIn({0, samples.count});
    joined.note
        = fmt::format("Rows are joined to samples by position: line {} is {}.", table.lines[0], samples.nameOf(0));
    // A shell lists sub-10 before sub-2.
    const auto fallsBack
        = [](const std::string& a, const std::string& b) { return a < b && strverscmp(a.c_str(), b.c_str()) > 0; };
    if (const auto first = std::ranges::adjacent_find(samples.files, fallsBack); first != samples.files.end())
        joined.warnings.push_back(fmt::format("{} comes before {}, and the rows of {} are taken in that order. Add a "
                                              "column of IDs to be sure.",
                                              *first, *std::next(first), table.name));
    const auto looksLikeIds = [&](const std::string& heading) {
        return namesIds(heading) && (!samples.files.empty() || !contains(dataColumns, heading));
    };
    if (std::ranges::any_of(table.headings, looksLikeIds))
        joined.warnings.push_back(fmt::format(
            "No ID in {} matches a sample's name. Check that its rows are in the order of the samples.", table.name));
}

} // namespace

std::string Samples::nameOf(Index sample) const
{
    if (!files.empty())
        return files[sample];
    if (!labels.empty())
        return fmt::format("{} {}", axis, labels[sample]);
    return fmt::format("{} {}", axis, coordinates.empty() ? static_cast<double>(sample) : coordinates[sample]);
}

Names JoinedTable::column(Index index) const
{
    const Names cells = table.column(index);
    Names ordered;
    for (const Index row : rowOf)
        ordered.push_back(cells[row]);
    return ordered;
}

JoinedTable joinTable(SampleTable table, const Samples& samples, const Names& dataColumns)
{
    JoinedTable joined{std::move(table)};
    const JoinKeys keys = KeyFinder(joined.table, samples, dataColumns).best();
    if (keys.columns.empty())
        joinByPosition(joined, samples, dataColumns);
    else
        joinByKeys(joined, keys, samples);
    return joined;
}

} // namespace halocline
