#include "compute/formats/join_files.h"

#include "compute/core/error.h"
#include "compute/field/dates.h"
#include "compute/field/units.h"
#include "compute/formats/pieces.h"
#include "compute/formats/sources.h"
#include "compute/formats/stack.h"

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

/// Files of one nameless array each are the fields u, v and T if they are named u.npy, v.npy and T_0100.npy.
void nameBareArrays(std::vector<Dataset>& files)
{
    Names names;
    for (const Dataset& file : files) {
        const std::string stem = std::filesystem::path(file.name).stem().string();
        if (file.variables.size() != 1 || file.variables[0].name != "data")
            return;
        names.push_back(stem.substr(0, stem.find_last_not_of("0123456789._- ") + 1));
    }
    if (std::ranges::count(names, names[0]) < std::ssize(names))
        for (std::size_t i = 0; i < files.size(); ++i)
            files[i].variables[0].name = files[i].variables[0].path = names[i].empty() ? "data" : names[i];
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
    field.source = stackedSource({{field.columnMajor ? transposedSource(field.source) : field.source, {}}});
    field.columnMajor = false;
}

/// A part's times in the units of the first part.
std::vector<double> timesOf(const Part& part, const Part& first)
{
    const Dimension& own = part.field.dims[timeAxisOf(part.field)];
    const Dimension& common = first.field.dims[timeAxisOf(first.field)];
    const auto from = TimeUnits::parse(own.units);
    const auto to = TimeUnits::parse(common.units);
    if (own.nodes.empty() != common.nodes.empty() || (own.units != common.units && !(from && to)))
        throw Error("The times of {} are in '{}', and those of {} in '{}', so they cannot be put in order.",
                    part.file->name, own.units, first.file->name, common.units);
    std::vector<double> times = own.nodes;
    for (double& time : times) {
        time = own.units == common.units ? time
                                         : (from->epoch - to->epoch + time * from->secondsPerUnit) / to->secondsPerUnit;
        if (!std::isfinite(time))
            throw Error("A time of {} is missing, so the file may be cut short.", part.file->name);
    }
    return times;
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
        const std::vector<double> times = timesOf(parts[i], parts[0]);
        const Dimension& first = parts[0].field.dims[timeAxisOf(parts[0].field)];
        for (Index index = 0; index < parts[i].field.dims[timeAxisOf(parts[i].field)].size; ++index) {
            const double time = times.empty() ? static_cast<double>(records.size()) : times[index];
            if (!records.insert_or_assign(time, Record{i, index}).second)
                repeated.insert(formatCoordinate(time, first.units));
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

void addRemarks(const Names& remarks, Names& all)
{
    for (const std::string& remark : remarks)
        if (!contains(all, remark))
            all.push_back(remark);
}

} // namespace

Dataset joinFiles(std::vector<Dataset> files)
{
    if (files.size() == 1)
        return files[0];
    nameBareArrays(files);
    Dataset whole{.name = fmt::format("{} and {} more", files[0].name, files.size() - 1),
                  .format = files[0].format,
                  .fastestFirst = files[0].fastestFirst};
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
    std::set<std::string> repeated;
    for (const std::string& name : names) {
        const std::vector<Part>& own = parts[name];
        whole.variables.push_back(own.size() == 1 || isFixed(own[0]) ? own[0].field : alongTime(own, repeated));
    }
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
