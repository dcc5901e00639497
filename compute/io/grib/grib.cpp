#include "compute/core/error.h"
#include "compute/core/modules.h"
#include "compute/field/dates.h"
#include "compute/grid/level_formulas.h"
#include "compute/io/arrays/pieces.h"
#include "compute/io/formats/format.h"
#include "compute/io/grib/grib_grid.h"

#include <algorithm>
#include <set>

namespace halocline {
namespace {

const Names gribTexts{"shortName",   "cfVarName", "name",           "units",
                      "typeOfLevel", "gridType",  "md5GridSection", "stepType"};
const Names gribNumbers{"paramId",
                        "discipline",
                        "parameterCategory",
                        "parameterNumber",
                        "indicatorOfParameter",
                        "level",
                        "bottomLevel",
                        "number",
                        "dataDate",
                        "dataTime",
                        "validityDate",
                        "validityTime",
                        "Ni",
                        "Nj",
                        "numberOfPoints",
                        "radius",
                        "jPointsAreConsecutive",
                        "alternativeRowScanning",
                        "directionNumber",
                        "frequencyNumber"};

/// The axes that a message has one place along, slowest first.
enum GribAxis { Member, Start, Time, Direction, Frequency, Level, GribAxisCount };

using GribPlace = std::array<double, GribAxisCount>;

std::string textOf(const GribMessage& message, const std::string& key)
{
    return message.texts.contains(key) ? message.texts.at(key) : "";
}

double gribNumber(const GribMessage& message, const std::string& key)
{
    return message.numbers.contains(key) ? message.numbers.at(key) : 0;
}

double hoursSince1970(const GribMessage& message, const std::string& prefix)
{
    const auto date = static_cast<long>(gribNumber(message, prefix + "Date"));
    const auto time = static_cast<long>(gribNumber(message, prefix + "Time"));
    const auto moment = Moment::parse(fmt::format("{:04}-{:02}-{:02} {:02}:{:02}", date / 10000, date / 100 % 100,
                                                  date % 100, time / 100, time % 100));
    return moment ? moment->start(Calendar::ProlepticGregorian).value_or(0) / 3600 : 0;
}

GribPlace placeOf(const GribMessage& message)
{
    const double scale = textOf(message, "typeOfLevel") == "isobaricInPa" ? 0.01 : 1;
    return {gribNumber(message, "number"),          hoursSince1970(message, "data"),
            hoursSince1970(message, "validity"),    gribNumber(message, "directionNumber"),
            gribNumber(message, "frequencyNumber"), scale * gribNumber(message, "level")};
}

std::string levelKindOf(const GribMessage& message)
{
    const std::string kind = textOf(message, "typeOfLevel");
    return kind == "isobaricInPa" ? "isobaricInhPa" : kind;
}

/// As cfgrib names it, so that t2m needs no quotes.
std::string parameterOf(const GribMessage& message)
{
    for (const char* key : {"cfVarName", "shortName"})
        if (const std::string name = textOf(message, key); !contains({"", "unknown", "~"}, name))
            return name;
    if (message.numbers.contains("parameterNumber"))
        return fmt::format("param_{}_{}_{}", gribNumber(message, "discipline"),
                           gribNumber(message, "parameterCategory"), gribNumber(message, "parameterNumber"));
    return fmt::format("param_{}", gribNumber(message, "indicatorOfParameter"));
}

std::map<std::string, std::string> levelAttributes(const std::string& kind)
{
    if (kind == "isobaricInhPa")
        return {{"axis", "Z"}, {"units", "hPa"}, {"positive", "down"}};
    if (kind.starts_with("heightAbove") || kind == "depthBelowSea")
        return {{"axis", "Z"}, {"units", "m"}, {"positive", kind.starts_with("depth") ? "down" : "up"}};
    if (kind == "theta")
        return {{"axis", "Z"}, {"units", "K"}};
    return {{"axis", "Z"}, {"standard_name", "model_level_number"}, {"positive", "down"}};
}

/// The messages of one parameter, on one kind of level and one grid.
struct GribField {
    std::vector<GribMessage> messages;
    std::array<std::set<double>, GribAxisCount> axes;
};

class GribReader {
public:
    explicit GribReader(const std::filesystem::path& path)
        : m_path(std::filesystem::absolute(path).string())
    {
    }

    Dataset read()
    {
        std::vector<GribMessage> messages;
        HALOCLINE_FROM_MODULE("grib", haloclineScanGrib)(m_path, gribTexts, gribNumbers, messages);
        std::map<Names, GribField> fields;
        for (GribMessage& message : messages) {
            if (textOf(message, "gridType") == "sh")
                addOnce(
                    m_warnings,
                    parameterOf(message)
                        + " is stored as spherical harmonics, which Halocline does not transform, and is left out.");
            else
                fields[{parameterOf(message), levelKindOf(message), textOf(message, "stepType"),
                        textOf(message, "md5GridSection")}]
                    .messages.push_back(std::move(message));
        }
        if (fields.empty() && !m_warnings.empty())
            throw Error("{} Transform it onto a grid first, as cdo sp2gp does.", m_warnings[0]);
        for (auto& [key, field] : fields)
            addField(nameAmong(fields, key), field);
        addHybridPressures(fields);
        Dataset dataset = interpret(m_file);
        std::ranges::copy(m_warnings, std::back_inserter(dataset.warnings));
        return dataset;
    }

private:
    /// Where a parameter comes in several kinds, its name gains what tells them apart.
    std::string nameAmong(const std::map<Names, GribField>& fields, const Names& key) const
    {
        std::string name = key[0];
        for (const std::size_t part : {1, 2}) {
            const auto differsHere = [&](const auto& other) {
                return std::equal(key.begin(), key.begin() + static_cast<Index>(part), other.first.begin())
                       && other.first[part] != key[part];
            };
            name += std::ranges::any_of(fields, differsHere) ? "_" + key[part] : "";
        }
        const std::string stem = name;
        for (int number = 2; m_file.find(name); ++number)
            name = fmt::format("{}_{}", stem, number);
        return name;
    }

    /// Hybrid levels have pressures where the file has that of the surface. Level n lies between faces n - 1 and n.
    void addHybridPressures(const std::map<Names, GribField>& fields)
    {
        const auto onLevels
            = std::ranges::find_if(fields, [](const auto& entry) { return entry.first[1] == "hybrid"; });
        const bool isLogarithm = !m_file.find("sp") && m_file.find("lnsp");
        if (onLevels == fields.end() || (!m_file.find("sp") && !isLogarithm))
            return;
        GribGrid grid;
        HALOCLINE_FROM_MODULE("grib", haloclineReadGribGrid)(m_path, onLevels->second.messages[0], grid);
        const auto faces = std::ssize(grid.levelCoefficients) / 2;
        for (const auto& [levels, name] : m_axes["hybrid"]) {
            const auto first = static_cast<Index>(*levels.begin());
            if (first < 1 || *levels.rbegin() >= static_cast<double>(faces))
                continue;
            for (const auto& [term, start] : {std::pair{"_am", Index{0}}, {"_bm", faces}}) {
                const auto face = grid.levelCoefficients.begin() + start;
                Values centres;
                for (const double level : levels)
                    centres.push_back((face[static_cast<Index>(level) - 1] + face[static_cast<Index>(level)]) / 2);
                addVector(m_file, name + term, std::move(centres), {}, name);
                if (static_cast<Index>(*levels.rbegin()) - first + 1 == std::ssize(levels))
                    addVector(m_file, name + term[0] + term[1] + 'i',
                              {face + first - 1, face + first + std::ssize(levels)}, {}, "faces_of_" + name);
            }
            Attributes& attributes = std::ranges::find(m_file.arrays, name, &LabelledArray::path)->attributes;
            attributes["standard_name"].text
                = isLogarithm ? ecmwfHybridLevels : "atmosphere_hybrid_sigma_pressure_coordinate";
            attributes["formula_terms"].text
                = fmt::format("ap: {0}_am b: {0}_bm ps: {1}", name, isLogarithm ? "lnsp" : "sp");
        }
    }

    /// Fields share an axis only if they have the same places along it.
    std::string axisFor(const std::string& stem, const std::set<double>& places,
                        const std::map<std::string, std::string>& attributes)
    {
        auto& variants = m_axes[stem];
        const auto [entry, isNew]
            = variants.try_emplace(places, variants.empty() ? stem : fmt::format("{}_{}", stem, variants.size() + 1));
        if (isNew)
            addVector(m_file, entry->second, {places.begin(), places.end()}, attributes);
        return entry->second;
    }

    /// The start of a forecast is an axis only where several forecasts are valid at one time.
    static std::vector<GribAxis> axesOf(GribField& field)
    {
        std::map<double, std::set<double>> startsAt;
        for (const GribMessage& message : field.messages) {
            const GribPlace place = placeOf(message);
            startsAt[place[Time]].insert(place[Start]);
            for (std::size_t axis = 0; axis < place.size(); ++axis)
                field.axes[axis].insert(place[axis]);
        }
        const bool overlap = std::ranges::any_of(startsAt, [](const auto& entry) { return entry.second.size() > 1; });
        const std::string kind = levelKindOf(field.messages[0]);
        std::vector<GribAxis> axes;
        for (const GribAxis axis : {Member, Start, Time, Direction, Frequency, Level}) {
            const bool isStated = axis == Time
                                  || (axis == Level && (kind == "isobaricInhPa" || kind == "hybrid")
                                      && parameterOf(field.messages[0]) != "lnsp");
            if (isStated || (axis == Start ? overlap : field.axes[axis].size() > 1))
                axes.push_back(axis);
        }
        return axes;
    }

    std::string dimensionFor(GribAxis axis, const GribField& field)
    {
        const std::map<std::string, std::string> dates{{"units", "hours since 1970-01-01"},
                                                       {"calendar", "proleptic_gregorian"}};
        const std::string kind = levelKindOf(field.messages[0]);
        switch (axis) {
        case Time: return axisFor("time", field.axes[axis], dates);
        case Start:
            return axisFor("run", field.axes[axis], {{"long_name", "start of the forecast, in hours since 1970"}});
        case Level: return axisFor(kind, field.axes[axis], levelAttributes(kind));
        default:
            return axisFor(axis == Member      ? "number"
                           : axis == Direction ? "direction"
                                               : "frequency",
                           field.axes[axis], {});
        }
    }

    void addField(const std::string& name, GribField& field)
    {
        const GribMessage first = field.messages[0];
        const std::string gridKey = textOf(first, "md5GridSection");
        if (!m_planes.contains(gridKey))
            m_planes.emplace(gridKey, addGribPlane(m_file, m_path, first,
                                                   m_planes.empty() ? "" : fmt::format("_{}", m_planes.size() + 1)));
        const GribPlane& plane = m_planes.at(gridKey);
        const std::vector<GribAxis> axes = axesOf(field);
        LabelledArray array{.path = name, .attributes = plane.attributes};
        Shape shape;
        for (const GribAxis axis : axes) {
            array.dimensions.push_back(dimensionFor(axis, field));
            shape.push_back(std::ssize(field.axes[axis]));
        }
        std::ranges::copy(plane.dimensions, std::back_inserter(array.dimensions));
        array.attributes["units"].text = textOf(first, "units") == "unknown" ? "" : textOf(first, "units");
        array.attributes["long_name"].text = textOf(first, "name");
        array.source = sourceOf(messagesByIndex(name, field, axes), shape, plane);
        m_file.arrays.push_back(std::move(array));
    }

    std::map<Shape, GribMessage> messagesByIndex(const std::string& name, const GribField& field,
                                                 const std::vector<GribAxis>& axes)
    {
        std::array<Values, GribAxisCount> sorted;
        std::ranges::transform(field.axes, sorted.begin(),
                               [](const std::set<double>& places) { return Values(places.begin(), places.end()); });
        std::map<Shape, GribMessage> byIndex;
        for (const GribMessage& message : field.messages) {
            const GribPlace place = placeOf(message);
            Shape index;
            for (const GribAxis axis : axes)
                index.push_back(std::ranges::lower_bound(sorted[axis], place[axis]) - sorted[axis].begin());
            if (!byIndex.insert_or_assign(index, GribMessage{message.offset, message.part}).second)
                addOnce(m_warnings,
                        fmt::format("Several messages of {} have one member, time and level, and the last is "
                                    "kept. Separate them first, as grib_copy does.",
                                    name));
        }
        return byIndex;
    }

    /// Each message is a chunk, which is decoded when it is read. A missing one is a gap.
    [[nodiscard]] SourcePtr sourceOf(std::map<Shape, GribMessage> messages, Shape shape, const GribPlane& plane) const
    {
        Shape chunk(shape.size(), 1);
        for (Shape* extents : {&shape, &chunk})
            extents->insert(extents->end(), plane.shape.begin(), plane.shape.end());
        const auto fetch = [path = m_path, messages = std::move(messages), chunk,
                            rank = shape.size() - plane.shape.size(), alternates = plane.alternatesRows](Shape index) {
            index.resize(rank);
            if (!messages.contains(index))
                return constantSource(Scalar::Float64, chunk, gap);
            Values values;
            try {
                HALOCLINE_FROM_MODULE("grib", haloclineReadGrib)(path, messages.at(index), values);
            } catch (const std::runtime_error& error) {
                throw Error("{} cannot be read. {}", path, error.what());
            }
            if (std::ssize(values) != product(chunk))
                throw Error("{} cannot be read. A message has {} values for {} points.", path, values.size(),
                            product(chunk));
            for (Index start = chunk.back(); alternates && start < std::ssize(values); start += 2 * chunk.back())
                std::reverse(values.begin() + start, values.begin() + start + chunk.back());
            return memorySource(std::move(values), chunk);
        };
        return chunkedSource({Scalar::Float64, shape, chunk, true, fetch});
    }

    std::string m_path;
    LabelledFile m_file{.format = "GRIB"};
    std::map<std::string, GribPlane> m_planes;
    std::map<std::string, std::map<std::set<double>, std::string>> m_axes;
    Names m_warnings;
};

/// A bulletin may have a header before its first message.
bool isGrib(const std::filesystem::path&, std::string_view head)
{
    const auto at = head.find("GRIB");
    return at != std::string_view::npos && at + 7 < head.size() && (head[at + 7] == 1 || head[at + 7] == 2);
}

} // namespace

Format gribFormat()
{
    return {"GRIB", isGrib, [](const std::filesystem::path& path) { return GribReader(path).read(); }};
}

} // namespace halocline
