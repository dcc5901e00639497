#include "compute/io/models/mds_meta.h"

#include "compute/core/error.h"

#include <algorithm>
#include <map>

namespace halocline {
namespace {

constexpr Index longestAxis = Index{1} << 24;
const Names surfaceFields{"EtaN", "dEtaHdt", "EtaH", "Phi_rLow"};

using Entries = std::map<std::string, Names>;

/// Each entry is `key = [ words ];` or `key = { 'words' };`, perhaps after a C comment.
Entries entriesOf(std::string_view text)
{
    Entries entries;
    for (const std::string& statement : split(text, ";")) {
        const auto equals = statement.rfind('=');
        if (equals == std::string::npos)
            continue;
        Names& words = entries[split(trimmed(statement.substr(0, equals)), " /\n").back()]
            = split(statement.substr(equals + 1), " \t\r\n,[]{}'");
        std::erase(words, "");
    }
    return entries;
}

Shape countsIn(const Names& words, std::string_view key)
{
    Shape counts;
    for (const std::string& word : words)
        if (counts.emplace_back(parseInteger(word).value_or(0)) < 1 || counts.back() > longestAxis)
            throw Error("Its {} holds '{}', and must hold counts from 1 to {}.", key, word, longestAxis);
    if (counts.empty())
        throw Error("Its header lacks {}.", key);
    return counts;
}

/// A pickup counts each level as a record, and does not say how many levels there are.
std::vector<MdsMeta::Field> fieldsOf(const Names& names, Index records, std::size_t rank)
{
    if (names.empty())
        return {{"", 0, records}};
    const auto flat
        = std::ranges::count_if(names, [](const std::string& name) { return contains(surfaceFields, name); });
    const Index deep = std::ssize(names) - flat;
    const Index levels = deep == 0 ? 1 : (records - flat) / deep;
    if (levels < 1 || flat + deep * levels != records || (rank == 3 && levels > 1))
        throw Error("Its {} records cannot be shared among its {} fields.", records, names.size());
    std::vector<MdsMeta::Field> fields;
    for (Index next = 0; const std::string& name : names)
        next += fields.emplace_back(name, next, contains(surfaceFields, name) ? 1 : levels).records;
    return fields;
}

} // namespace

MdsMeta MdsMeta::parse(std::string_view text)
{
    Entries entries = entriesOf(text);
    const Shape limits = countsIn(entries["dimList"], "dimList");
    const Index rank = countsIn(entries["nDims"], "nDims")[0];
    if (rank > 3 || std::ssize(limits) != 3 * rank)
        throw Error("Its dimList does not describe {} axes, or they are more than 3.", rank);
    MdsMeta meta;
    for (Index axis = rank; axis-- > 0;) {
        const Range range = meta.tile.emplace_back(limits[3 * axis + 1] - 1, limits[3 * axis + 2]);
        if (range.size() < 1 || range.end > meta.shape.emplace_back(limits[3 * axis]))
            throw Error("Its tile lies outside its domain.");
    }
    const std::string precision = join(entries[entries.contains("dataprec") ? "dataprec" : "format"]);
    if (precision != "float32" && precision != "float64")
        throw Error("Its precision '{}' is neither float32 nor float64.", precision);
    meta.element = {'f', precision == "float32" ? 4 : 8, true};
    meta.fields = fieldsOf(entries["fldList"], countsIn(entries["nrecords"], "nrecords")[0], meta.shape.size());
    meta.iteration = parseInteger(join(entries["timeStepNumber"]));
    if (const auto missing = parseNumber(join(entries["missingValue"])))
        meta.missing = {*missing};
    return meta;
}

} // namespace halocline
