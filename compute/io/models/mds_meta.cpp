#include "compute/io/models/mds_meta.h"

#include "compute/core/error.h"

#include <algorithm>
#include <map>

namespace halocline {
namespace {

constexpr Index longestAxis = Index{1} << 24;

/// The fields of pickups that have one record.
const Names surfaceFields{"EtaN",     "dEtaHdt", "EtaH",    "Phi_rLow", "dPhiNH",   "EtaNm1",   "R_Shelfi", "SHI_mass",
                          "AddMass2", "PhiRLow", "siAREA",  "siHEFF",   "siHSNOW",  "siHSALT",  "siTICE",   "siUICE",
                          "siVICE",   "siYNEG",  "siSigm1", "siSigm2",  "siSigm12", "siUicNm1", "siVicNm1"};

bool isFlat(const std::string& name)
{
    return contains(surfaceFields, name) || name.starts_with("siTrac");
}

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

/// A diagnostic with a repeat cycle holds all of its fields for each phase in turn.
std::vector<MdsMeta::Field> phasesOf(const Names& names, Index records)
{
    std::vector<MdsMeta::Field> fields;
    for (const std::string& name : names)
        fields.push_back({name, std::ssize(fields), records / std::ssize(names), std::ssize(names), false});
    return fields;
}

/// A pickup counts each level as a record, and does not say how many levels there are.
std::vector<MdsMeta::Field> fieldsOf(const Names& names, Index records, bool isDiagnostic)
{
    if (names.empty())
        return {{"", 0, records}};
    if (isDiagnostic && records % std::ssize(names) == 0)
        return phasesOf(names, records);
    const auto flat = std::ranges::count_if(names, isFlat);
    const Index deep = std::ssize(names) - flat;
    const Index levels = deep == 0 ? 1 : (records - flat) / deep;
    if (levels < 1 || flat + deep * levels != records || isDiagnostic)
        throw Error("Its {} records cannot be shared among its {} fields.", records, names.size());
    std::vector<MdsMeta::Field> fields;
    for (Index next = 0; const std::string& name : names)
        next += fields.emplace_back(name, next, isFlat(name) ? 1 : levels, 1, !name.starts_with("si")).records;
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
    meta.fields = fieldsOf(entries["fldList"], countsIn(entries["nrecords"], "nrecords")[0],
                           rank == 3 || entries.contains("missingValue"));
    meta.iteration = parseInteger(join(entries["timeStepNumber"]));
    if (const auto missing = parseNumber(join(entries["missingValue"])))
        meta.missing = {*missing};
    return meta;
}

} // namespace halocline
