#include "compute/grid/conventions.h"

#include "compute/field/units.h"
#include "compute/formula/tokens.h"
#include "compute/grid/facts.h"
#include "compute/grid/level_formulas.h"

#include <algorithm>
#include <numeric>

namespace halocline {
namespace {

using Terms = std::map<std::string, std::string>;

/// The n + 1 faces in an array of n pairs, whichever way round each pair is.
Values facesOfPairs(const Values& pairs)
{
    double forward = 0;
    double backward = 0;
    for (std::size_t i = 2; i < pairs.size(); i += 2) {
        forward += std::abs(pairs[i] - pairs[i - 1]);
        backward += std::abs(pairs[i + 1] - pairs[i - 2]);
    }
    const std::size_t start = forward <= backward ? 0 : 1;
    Values faces{pairs[start]};
    for (std::size_t i = 1 - start; i < pairs.size(); i += 2)
        faces.push_back(pairs[i]);
    return faces;
}

/// Whether n + 1 faces would lie nearer to n centres if they were reversed.
bool runsAgainst(const Values& faces, const Values& centres)
{
    double forward = 0;
    double backward = 0;
    for (std::size_t i = 0; i < centres.size(); ++i) {
        const double middle = (faces[i] + faces[i + 1]) / 2;
        forward += std::abs(middle - centres[i]);
        backward += std::abs(middle - centres[centres.size() - 1 - i]);
    }
    return backward < forward / 2;
}

/// A coordinate whose formula terms give heights or pressures.
class ParametricLevels {
public:
    ParametricLevels(Dataset& dataset, std::string name, Attributes attributes, Dimension levels)
        : m_dataset(dataset)
        , m_name(std::move(name))
        , m_attributes(std::move(attributes))
        , m_levels(std::move(levels))
    {
        if (const Variable* bounds = dataset.find(m_attributes.text("bounds")))
            m_boundTerms = bounds->attributes.terms("formula_terms");
    }

    void describe()
    {
        const auto formula = LevelFormula::named(m_attributes.text("standard_name"));
        for (const auto& [term, source] : m_attributes.terms("formula_terms"))
            readTerm(term, source);
        // A free surface that was not saved moves the levels by little.
        const bool lacksOnlySurface
            = m_lackingTerms == Names{"eta"} && formula && formula->gives == GridQuantity::Height;
        if (!formula || m_centres.empty() || (!m_lacking.empty() && !lacksOnlySurface))
            return giveUp(formula.has_value());
        if (formula->pattern.find("{level}") != std::string::npos) {
            Values numbers(m_levels.size);
            std::iota(numbers.begin(), numbers.end(), 1);
            m_centres["level"] = addInternal(m_dataset, m_levels, std::move(numbers));
            m_hasFaces = false;
        }
        GridFact fact{formula->gives, Provenance::Derived, formula->with(m_centres), "the formula terms of " + m_name};
        if (lacksOnlySurface) {
            fact.known = Provenance::Assumed;
            fact.remark
                = fmt::format("The free surface {} is not at hand, so heights take it to be at 0.", m_lacking[0]);
        }
        m_dataset.facts.push_back(fact);
        fact.formula = formula->with(m_faces);
        if (m_hasFaces && m_levels.location == Location::Centre && m_levels.size > 1)
            m_dataset.facts.push_back(fact);
    }

private:
    void giveUp(bool isKnown)
    {
        const std::string cause
            = isKnown && !m_lacking.empty()
                  ? fmt::format("The heights of {} need {}, which is not at hand", m_name, join(m_lacking))
                  : fmt::format("The file does not say how thick the levels of {} are", m_name);
        assume(m_dataset, GridQuantity::Dz,
               cause
                   + ", so its own steps stand for their thickness. Give a file that has what is missing with --grid.");
    }

    void readTerm(const std::string& term, const std::string& source)
    {
        const Variable* field = realField(m_dataset, source);
        if (!field && source == m_levels.name && m_levels.hasCoordinates()) {
            const double scale = Units(m_levels.units).inMetres().value_or(1);
            m_centres[term] = alongLevels(m_levels, m_levels.nodes, scale);
            addFaces(term, facesOf(term, m_levels.nodes, m_attributes.text("bounds"), ""), scale);
        } else if (field && field->shape() == Shape{m_levels.size} && !field->dims[0].isHorizontal()
                   && field->dims[0].role != Role::Time) {
            // CDO keeps the coefficients along an axis of their own.
            const Variable own = *field;
            const Values centres = own.values();
            m_centres[term] = alongLevels(m_levels, centres, scaleOf(own.units));
            addFaces(term, facesOf(term, centres, own.attributes.text("bounds"), source), scaleOf(own.units));
        } else if (field) {
            m_hasFaces = m_hasFaces && !field->axis(Role::Z);
            m_centres[term] = m_faces[term] = inSiUnits(*field);
        } else if (const auto number
                   = m_dataset.scalars.contains(source) ? numberIn(m_dataset, source) : std::nullopt) {
            const double scale = scaleOf(m_dataset.scalars.at(source).attributes.text("units"));
            m_centres[term] = m_faces[term] = fmt::format("{}", *number * scale);
        } else {
            m_lacking.push_back(source);
            m_lackingTerms.push_back(term);
        }
    }

    static double scaleOf(const std::string& units)
    {
        return Units(units).inMetres().value_or(Units(units).inPascals().value_or(1));
    }

    std::string alongLevels(const Dimension& dim, Values values, double scale)
    {
        return fmt::format("{}*{}", addInternal(m_dataset, dim, std::move(values)), scale);
    }

    /// From the terms of the coordinate's bounds, from the term's own bounds, or from hyai beside hyam. Else empty.
    Values facesOf(const std::string& term, const Values& centres, const std::string& ownBounds,
                   const std::string& source)
    {
        const std::string interfaces = source.ends_with('m') ? source.substr(0, source.size() - 1) + 'i' : "";
        for (const std::string& name :
             {m_boundTerms.contains(term) ? m_boundTerms.at(term) : "", ownBounds, interfaces}) {
            const Variable* field = realField(m_dataset, name);
            if (field && field->shape() == Shape{m_levels.size, 2})
                return facesOfPairs(field->values());
            if (!field || field->shape() != Shape{m_levels.size + 1})
                continue;
            if (Values faces = field->values(); !runsAgainst(faces, centres))
                return faces;
            addOnce(m_dataset.warnings, oppositeFacesWarning(m_levels.name, field->dims[0].name));
        }
        return {};
    }

    void addFaces(const std::string& term, Values values, double scale)
    {
        m_hasFaces = m_hasFaces && !values.empty() && m_levels.halo == Halo();
        if (!m_hasFaces)
            return;
        // With no coordinates, they fit whatever faces a quantity has.
        const Dimension faces{.name = m_levels.name,
                              .role = Role::Z,
                              .location = Location::Face,
                              .size = m_levels.size + 1,
                              .first = m_levels.first};
        m_faces[term] = alongLevels(faces, std::move(values), scale);
    }

    Dataset& m_dataset;
    std::string m_name;
    Attributes m_attributes;
    Dimension m_levels;
    Terms m_boundTerms, m_centres, m_faces;
    Names m_lacking, m_lackingTerms;
    bool m_hasFaces = true;
};

bool countsLevels(const Attributes& attributes)
{
    const std::string name = attributes.text("standard_name");
    return attributes.contains("formula_terms") || LevelFormula::named(name) || name == "model_level_number";
}

/// Such as GOTM's z(time, z, lat, lon). A height on levels of pressure is a field, and no coordinate.
void describeHeightFields(Dataset& dataset)
{
    Names coordinates;
    for (const Variable& field : dataset.variables)
        for (const std::string& name : field.attributes.words("coordinates"))
            addOnce(coordinates, name);
    for (const Variable& field : dataset.variables) {
        const Dimension* z = field.axis(Role::Z);
        if (!z || field.dims.size() < 2 || !Units(field.units).inMetres() || !realField(dataset, field.name))
            continue;
        const std::string standardName = field.attributes.text("standard_name");
        const std::string positive = lowerCase(field.attributes.text("positive"));
        const bool isVertical
            = !positive.empty() || lowerCase(field.attributes.text("axis")) == "z"
              || contains({"height", "altitude", "depth", "height_above_mean_sea_level"}, standardName);
        const bool isDepth = positive.empty() ? standardName == "depth" || field.name == "depth" : positive == "down";
        if (field.name == z->name
            || (isVertical && (contains(coordinates, field.name) || field.attributes.contains("axis"))))
            dataset.facts.push_back(
                {GridQuantity::Height, Provenance::Stated, (isDepth ? "-" : "") + inSiUnits(field), field.name});
    }
}

} // namespace

void describeVertical(Dataset& dataset)
{
    if (knows(dataset, GridQuantity::Height))
        return;
    describeHeightFields(dataset);
    std::map<std::string, std::pair<Attributes, Dimension>> coordinates;
    for (const auto& [name, attributes] : dataset.axisAttributes)
        if (const auto dim = dimensionNamed(dataset, name); dim && dim->role == Role::Z && countsLevels(attributes))
            coordinates[name] = {attributes, *dim};
    for (const Variable& field : dataset.variables)
        if (field.axis(Role::Z) && field.attributes.contains("formula_terms")
            && (field.dims.back().role != Role::Other || field.dims.back().isMesh))
            coordinates[field.name] = {field.attributes, *field.axis(Role::Z)};
    for (const auto& [name, coordinate] : coordinates)
        if (coordinate.second.size > 0)
            ParametricLevels(dataset, name, coordinate.first, coordinate.second).describe();
}

} // namespace halocline
