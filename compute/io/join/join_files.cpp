#include "compute/io/join/join_files.h"

#include "compute/core/error.h"
#include "compute/field/dates.h"
#include "compute/field/units.h"
#include "compute/io/arrays/pieces.h"
#include "compute/io/arrays/sources.h"
#include "compute/io/join/stack.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <ranges>
#include <set>

namespace halocline {
namespace {

constexpr auto digits = "0123456789";

/// A field in one of the files.
struct Part {
    const Dataset* file;
    Variable field;
};

struct Record {
    std::size_t part;
    Index index;
};

std::size_t timeAxisOf(const Variable& field)
{
    return std::ranges::find(field.dims, Role::Time, &Dimension::role) - field.dims.begin();
}

bool hasTime(const Variable& field)
{
    return timeAxisOf(field) < field.dims.size();
}

/// A file of one instant gets a time axis, with the time that it states, if it does.
void addTimeAxis(Part& part)
{
    const std::vector<Dimension> axes = part.file->axes();
    const auto stated = std::ranges::find(axes, Role::Time, &Dimension::role);
    Variable& field = part.field;
    field.dims.insert(field.dims.begin(),
                      stated != axes.end()
                          ? *stated
                          : Dimension{.name = "time", .role = Role::Time, .why = {.role = "one for each file"}});
    field.source = stackedSource({{field.columnMajor ? transposedSource(field.source) : field.source}});
    field.columnMajor = false;
}

/// Files of one nameless array each are the fields u, v and T if they are named u.npy, v.npy and T_0100.npy. Returns
/// the rest of each file's name, such as "0100".
std::map<std::string, std::string> nameBareArrays(std::vector<Dataset>& files)
{
    Names names;
    std::map<std::string, std::string> counters;
    for (const Dataset& file : files) {
        const std::string stem = std::filesystem::path(file.name).stem().string();
        if (file.variables.size() != 1 || file.variables[0].name != "data")
            return {};
        const std::string& name = names.emplace_back(stem.substr(0, stem.find_last_not_of("0123456789._- ") + 1));
        counters[file.name] = stem.substr(std::min(stem.find_first_of(digits, name.size()), stem.size()));
    }
    if (std::ranges::count(names, names[0]) < std::ssize(names))
        for (std::size_t i = 0; i < files.size(); ++i)
            files[i].variables[0].name = files[i].variables[0].path = names[i].empty() ? "data" : names[i];
    return counters;
}

/// The numbers in the files' names are their times, so that 0.25 comes before 0.5, and u_2 meets v_2. The digits of
/// a date make one number.
void takeTimesFromNames(std::vector<Part>& parts, const std::map<std::string, std::string>& counters)
{
    std::vector<double> times;
    for (const Part& part : parts) {
        std::string text
            = counters.contains(part.file->name) && !hasTime(part.field) ? counters.at(part.file->name) : "";
        if (!parseNumber(text))
            std::erase_if(text, [](char letter) { return letter < '0' || letter > '9'; });
        if (text.empty() || std::ranges::count(times, *parseNumber(text)) > 0)
            return;
        times.push_back(*parseNumber(text));
    }
    for (std::size_t i = 0; i < parts.size(); ++i) {
        addTimeAxis(parts[i]);
        parts[i].field.dims[0].nodes = {times[i]};
        parts[i].field.dims[0].why.role = "the number in each file's name";
    }
}

void convertTimes(Dimension& axis, const std::string& file, const Dimension& common, const std::string& commonFile)
{
    if (!std::ranges::all_of(axis.nodes, [](double time) { return std::isfinite(time); }))
        throw Error("A time of {} is missing, so the file may be cut short.", file);
    if (!shareDays(axis.calendar, common.calendar))
        throw Error(
            "The times of {} are on the {} calendar, and those of {} on the {} one, so they cannot be put in order.",
            file, nameOf(axis.calendar), commonFile, nameOf(common.calendar));
    const auto from = TimeUnits::parse(axis.units, axis.calendar);
    const auto to = TimeUnits::parse(common.units, common.calendar);
    const bool countsAlike = from || to ? axis.units == common.units && axis.calendar == common.calendar
                                        : Units(axis.units) == Units(common.units) || axis.units == common.units;
    if (!countsAlike && (!from || !to))
        throw Error("The times of {} are in '{}', and those of {} in '{}', so they cannot be put in order.", file,
                    axis.units, commonFile, common.units);
    axis.units = common.units;
    axis.calendar = common.calendar;
    if (!countsAlike)
        for (std::vector<double>* times : {&axis.nodes, &axis.edges})
            for (double& time : *times)
                time = to->converted(time, *from);
}

/// Puts the times of every file into the units of the one that starts first, since equal numbers in other units or
/// since another date are other times.
void unifyTimes(std::vector<Dataset>& files)
{
    std::vector<std::pair<const Dataset*, Dimension*>> axes;
    for (Dataset& file : files)
        for (Variable& field : file.variables)
            if (hasTime(field) && !field.dims[timeAxisOf(field)].nodes.empty())
                axes.emplace_back(&file, &field.dims[timeAxisOf(field)]);
    if (axes.empty())
        return;
    const auto [origin, earliest] = std::ranges::min(axes, {}, [](const auto& entry) {
        const Dimension& axis = *entry.second;
        const auto time = TimeUnits::parse(axis.units, axis.calendar);
        return time ? time->secondsSince1970(axis.nodes[0]) : axis.nodes[0];
    });
    const Dimension common = *earliest;
    for (const auto& [file, axis] : axes)
        convertTimes(*axis, file->name, common, origin->name);
}

void requireSamePlaces(const Part& first, const Part& other)
{
    const auto withoutTime = [](Variable field) {
        for (Dimension& dim : field.dims)
            dim.size = dim.role == Role::Time ? 1 : dim.size;
        return field;
    };
    requireSameGrid(*first.file, withoutTime(first.field), *other.file, withoutTime(other.field));
    if (Units(first.field.units) != Units(other.field.units))
        throw Error("'{}' is in {} in {}, and in {} in {}.", first.field.name, first.field.units, first.file->name,
                    other.field.units, other.file->name);
}

/// Neighbouring records of one file make one piece.
SourcePtr sourceOf(const Variable& whole, const std::vector<Part>& parts, const std::map<double, Record>& records)
{
    Shape shape = whole.shape();
    if (whole.columnMajor)
        std::ranges::reverse(shape);
    const std::size_t axis = whole.storageAxis(timeAxisOf(whole));
    std::vector<Piece> pieces;
    std::optional<Record> last;
    for (Index position = 0; const auto& [time, record] : records) {
        if (!last || last->part != record.part || last->index + 1 != record.index) {
            const Variable& field = parts[record.part].field;
            const SourcePtr source
                = field.columnMajor == whole.columnMajor ? field.source : transposedSource(field.source);
            pieces.push_back({source, wholeBox(shape), Shape(shape.size())});
            pieces.back().place[axis].begin = position;
            pieces.back().corner[axis] = record.index;
        }
        pieces.back().place[axis].end = ++position;
        last = record;
    }
    return mosaicSource(shape, std::move(pieces));
}

/// Adds the times that several records have to `repeated`.
Variable alongTime(std::vector<Part> parts, std::set<std::string>& repeated)
{
    std::map<double, Record> records;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (!hasTime(parts[i].field))
            addTimeAxis(parts[i]);
        requireSamePlaces(parts[0], parts[i]);
        const std::vector<double>& times = parts[i].field.dims[timeAxisOf(parts[i].field)].nodes;
        const Dimension& first = parts[0].field.dims[timeAxisOf(parts[0].field)];
        if (times.empty() != first.nodes.empty())
            throw Error("Only one of {} and {} has times, so they cannot be put in order.", parts[0].file->name,
                        parts[i].file->name);
        for (Index index = 0; index < parts[i].field.dims[timeAxisOf(parts[i].field)].size; ++index) {
            const double time = times.empty() ? static_cast<double>(records.size()) : times[index];
            if (!records.insert_or_assign(time, Record{i, index}).second && !parts[i].field.auxiliary)
                repeated.insert(first.format(time));
        }
    }
    Variable whole = parts[0].field;
    if (records.empty())
        return whole;
    Dimension& time = whole.dims[timeAxisOf(whole)];
    const auto times = records | std::views::keys;
    if (!time.nodes.empty() || time.size == 0)
        time.nodes.assign(times.begin(), times.end());
    time.size = std::ssize(records);
    time.edges.clear();
    time.labels.clear();
    time.ordered = true;
    whole.source = sourceOf(whole, parts, records);
    return whole;
}

/// Beside fields that run along time, one that does not is part of the grid.
bool isFixed(const Part& part)
{
    return !hasTime(part.field)
           && (part.field.auxiliary || std::ranges::any_of(part.file->variables, [](const Variable& other) {
                   return hasTime(other) && (!other.auxiliary || other.dims[timeAxisOf(other)].size > 1);
               }));
}

Variable fixedField(const std::vector<Part>& parts)
{
    std::vector<std::pair<std::string, SourcePtr>> copies;
    for (const Part& part : parts)
        copies.emplace_back(part.file->name, part.field.source);
    Variable field = parts[0].field;
    field.source = agreedSource(field.name, std::move(copies));
    return field;
}

/// A restart begins later than the run that it continues.
std::optional<std::string> warningOfRuns(const std::vector<Part>& parts)
{
    std::map<double, const Dataset*> starts;
    for (const auto& [file, field] : parts) {
        const std::vector<Dimension> axes = hasTime(field) ? field.dims : file->axes();
        const auto time = std::ranges::find(axes, Role::Time, &Dimension::role);
        if (field.auxiliary || time == axes.end() || time->nodes.empty())
            continue;
        if (const auto [earlier, isNew] = starts.try_emplace(time->nodes[0], file); !isNew)
            return fmt::format("{} and {} start at the same time with the same fields, so they are probably different "
                               "runs, and this result blends them. To keep them apart, give each with --run NAME=FILE.",
                               earlier->second->name, file->name);
    }
    return std::nullopt;
}

/// Where files disagree on an attribute, the first counts. A scalar must agree in all of them if it is used.
void joinDescriptions(const std::vector<Dataset>& files, Dataset& whole)
{
    std::map<std::string, std::vector<std::pair<std::string, SourcePtr>>> copies;
    for (const Dataset& file : files) {
        whole.attributes.insert(file.attributes.begin(), file.attributes.end());
        whole.axisAttributes.insert(file.axisAttributes.begin(), file.axisAttributes.end());
        whole.velocity.insert(file.velocity.begin(), file.velocity.end());
        whole.scalars.insert(file.scalars.begin(), file.scalars.end());
        for (const auto& [name, scalar] : file.scalars)
            copies[name].emplace_back(file.name, scalar.source);
        if (whole.facts.empty())
            whole.facts = file.facts;
    }
    for (auto& [name, scalar] : whole.scalars)
        scalar.source = agreedSource(name, std::move(copies[name]));
}

void addRemarks(const Names& remarks, Names& all)
{
    for (const std::string& remark : remarks)
        addOnce(all, remark);
}

} // namespace

Dataset joinFiles(std::vector<Dataset> files)
{
    if (files.size() == 1)
        return files[0];
    unifyTimes(files);
    const std::map<std::string, std::string> counters = nameBareArrays(files);
    Dataset whole{
        .name = andMore(files[0].name, files.size()), .format = files[0].format, .fastestFirst = files[0].fastestFirst};
    Names names;
    std::map<std::string, std::vector<Part>> parts;
    for (const Dataset& file : files) {
        addRemarks(file.notes, whole.notes);
        addRemarks(file.warnings, whole.warnings);
        for (const Variable& field : file.variables) {
            if (!parts.contains(field.name))
                names.push_back(field.name);
            parts[field.name].push_back({&file, field});
        }
    }
    joinDescriptions(files, whole);
    std::set<std::string> repeated;
    std::optional<std::string> ofRuns;
    for (const std::string& name : names) {
        std::vector<Part>& own = parts[name];
        if (own.size() > 1)
            takeTimesFromNames(own, counters);
        ofRuns = ofRuns || isFixed(own[0]) ? ofRuns : warningOfRuns(own);
        whole.variables.push_back(own.size() == 1   ? own[0].field
                                  : isFixed(own[0]) ? fixedField(own)
                                                    : alongTime(own, repeated));
    }
    if (ofRuns)
        whole.warnings.push_back(*ofRuns);
    if (!repeated.empty())
        whole.warnings.push_back(fmt::format("Times repeat, and the later record of each is kept: {}.",
                                             listed({repeated.begin(), repeated.end()}, 4)));
    return whole;
}

bool naturallyBefore(const std::string& a, const std::string& b)
{
    // Each run of digits is padded, so that text order is number order.
    const auto padded = [](const std::string& name) {
        std::string key;
        for (std::size_t begin = 0, end = 0; begin < name.size(); begin = end) {
            end = std::max(std::min(name.find_first_not_of(digits, begin), name.size()), begin + 1);
            const bool number = name.find_first_of(digits, begin) == begin;
            key += number ? fmt::format("{:0>24}", name.substr(begin, end - begin)) : name.substr(begin, 1);
        }
        return key;
    };
    return padded(a) < padded(b);
}

} // namespace halocline
